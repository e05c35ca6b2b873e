"""Backups through the commands. tests/live/test_backups.py does the same into PostgreSQL."""

import json
import sqlite3
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.contents import everything
from tests.support.office import read_csv
from tests.support.stack import Seatwise

# Synthetic backups that every later version must open. Add one for each release that changes the schema.
RELEASED = sorted(Path(__file__).with_name("backups").glob("*.seatwise"))


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    seatwise = Seatwise(tmp_path_factory.mktemp("home"))
    seatwise.run("restore", RELEASED[0])
    return seatwise


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_a_released_backup_opens_whole(path, tmp_path):
    seatwise = Seatwise(tmp_path)
    seatwise.run("restore", path)
    expected = read_csv(path.with_suffix(".csv").read_text())
    assert read_csv(seatwise.run("export", "rankings", "--year", 2026).stdout)[list(expected)].equals(expected)
    with closing(sqlite3.connect(zipfile.ZipFile(path).extract("seatwise.sqlite3", tmp_path / "old"))) as old:
        for table, rows in everything(seatwise).items():
            if old.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
                assert len(rows) >= old.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    assert len(read_csv(seatwise.run("export", "forecast", "--year", 2026).stdout)) > 10


def test_a_backup_restores_to_the_same_data(restored, tmp_path):
    restored.run("backup", tmp_path / "again")
    assert (tmp_path / "again").stat().st_mode & 0o077 == 0
    copy = Seatwise(tmp_path / "copy")
    copy.run("restore", tmp_path / "again")
    assert everything(copy) == everything(restored)


def test_restore_refuses_a_home_with_data_and_a_bad_file_changes_nothing(restored, tmp_path):
    before, good = everything(restored), RELEASED[0].read_bytes()
    assert "--replace" in restored.run("restore", RELEASED[0], check=False).stderr
    database = zipfile.ZipFile(RELEASED[0]).extract("seatwise.sqlite3", tmp_path)

    def altered(sql):
        with closing(sqlite3.connect(database)) as connection, connection:
            connection.execute(sql)
        with zipfile.ZipFile(tmp_path / "altered", "w") as archive:
            archive.write(database, "seatwise.sqlite3")
        return (tmp_path / "altered").read_bytes()

    for content, message in [
        (good[:-500], "damaged"),
        (good[:9000] + bytes([good[9000] ^ 1]) + good[9001:], "damaged"),
        (altered("DELETE FROM admissions_department"), "damaged"),
        (
            altered(
                "INSERT INTO django_migrations (app, name, applied) VALUES ('admissions', '9999_future', '2099-01-01')"
            ),
            "newer version",
        ),
    ]:
        (tmp_path / "bad").write_bytes(content)
        done = restored.run("restore", tmp_path / "bad", "--replace", check=False)
        assert (done.returncode, message in done.stderr) == (1, True)
    assert everything(restored) == before


@contextmanager
def restored_into(seatwise, backup, tmp_path):
    """The backup's database, to be changed before it is restored at the end of the block."""
    database = zipfile.ZipFile(backup).extract("seatwise.sqlite3", tmp_path)
    with closing(sqlite3.connect(database)) as connection, connection:
        yield connection
    with zipfile.ZipFile(tmp_path / "backup", "w") as archive:
        archive.write(database, "seatwise.sqlite3")
    seatwise.run("restore", tmp_path / "backup")


def test_what_the_first_release_stored_and_the_schema_now_forbids_is_mended(tmp_path):
    seatwise = Seatwise(tmp_path / "home")
    with restored_into(seatwise, RELEASED[0], tmp_path) as connection:
        ids = [row[0] for row in connection.execute("SELECT id FROM admissions_choice WHERE NOT enrolled LIMIT 2")]
        connection.executemany(
            "UPDATE admissions_choice SET decision = 'rejected', offered = 1, corrected = ? WHERE id = ?",
            zip(["", "offered"], ids, strict=True),
        )
        connection.execute("UPDATE admissions_upload SET options = ?", [json.dumps({"headers": {"a\0\ud800b": ""}})])
    assert seatwise.evaluate("print(Upload.objects.first().options.headers)") == "{'ab': ''}"
    mended = f"print([Choice.objects.values_list('decision', 'offered').get(id=each) for each in {ids}])"
    assert seatwise.evaluate(mended) == "[('rejected', None), ('', True)]"


def test_an_upload_that_only_the_log_knew_as_undone_is_marked_so(tmp_path):
    seatwise = Seatwise(tmp_path / "home")
    with restored_into(seatwise, RELEASED[1], tmp_path) as connection:
        connection.execute("UPDATE admissions_auditentry SET action = 'undid', year = 2025, upload_id = 1 WHERE id = 1")
    assert seatwise.evaluate("print(Upload.objects.get(id=1).undone_years)") == "[2025]"


def test_a_plan_of_the_first_release_opens_with_its_order_and_its_lengths(restored):
    shown = """
from admissions.runs.scope import Scope
from admissions.seats.planner import Planner
plan = Plan.objects.get()
rows = Planner(Scope.of(User.objects.get(role="admin"), plan.department_id, plan.year)).lists(plan)[0].rows()
in_order = list(plan.entries.order_by("place").values_list("applicant__number", flat=True))
accepted = [row.number for row in rows if row.decision == "accepted"]
print(len(in_order), accepted == in_order[:9], plan.regular_cut.waitlisted, plan.by_committee)
"""
    assert restored.evaluate(shown) == "58 True 1000 False"
