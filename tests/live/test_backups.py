from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2
import pytest

from tests.support.contents import everything
from tests.support.stack import Seatwise, wait_for
from tests.test_backups import RELEASED

pytestmark = pytest.mark.live


def test_moving_up_to_postgresql_and_back_keeps_everything(embedded, campus, tmp_path):
    embedded.run("restore", RELEASED[-1])
    embedded.run("backup", tmp_path / "up")
    campus.run("invite", "somebody@example.edu", "--role", "admin")
    campus.run("restore", tmp_path / "up", "--replace")
    assert everything(campus) == everything(embedded)
    campus.run("train", "--year", 2026, "--method", "paper")  # new rows get ids of their own
    campus.run("backup", tmp_path / "down")
    embedded.run("restore", tmp_path / "down", "--replace")
    assert everything(embedded) == everything(campus)


@pytest.mark.parametrize("where", ["campus", "embedded"])
def test_a_database_of_the_first_release_is_migrated_in_place_by_any_command(request, where):
    seatwise = request.getfixturevalue(where)
    seatwise.run("restore", RELEASED[0])
    before = everything(seatwise)
    seatwise.run("migrate", "admissions", "0001")
    seatwise.run("export", "rankings", "--year", 2026)
    after = everything(seatwise)
    assert after["admissions_auditentry"].pop()[3:5] == ["downloaded", "rankings"]
    assert after == before


@pytest.mark.parametrize("where", ["campus", "embedded"])
def test_a_backup_is_of_one_moment_while_people_work(request, where, files, tmp_path):
    seatwise = request.getfixturevalue(where)
    seatwise.run("load", files)
    busy = f"""
from django.db import transaction
from itertools import count
for i in count():
    with transaction.atomic():
        Choice.objects.create(year=2000, applicant=Applicant.objects.create(year=2000, number=i), department=Department.objects.first())
        AuditEntry.objects.create(action="corrected", year=2000)
    open({str(tmp_path / "busy")!r}, "w").close()
"""
    with seatwise.started("shell", "-c", busy):
        wait_for((tmp_path / "busy").exists)
        seatwise.run("backup", tmp_path / "backup")
    copy = Seatwise(tmp_path / "copy")
    copy.run("restore", tmp_path / "backup")
    counts = "print(*(m.objects.filter(year=2000).count() for m in (Applicant, Choice, AuditEntry)))"
    [copied] = set(copy.evaluate(counts).split())
    assert 0 < int(copied) < int(seatwise.evaluate(counts).split()[0])


@pytest.mark.parametrize("obstacle", ["deadlock", "lock timeout"])
def test_a_restore_that_meets_a_job_at_work_never_blames_the_backup(campus, obstacle):
    campus.run("restore", RELEASED[-1])
    url = campus.environment["DATABASE_URL"]
    with (
        closing(psycopg2.connect(url)) as job,
        closing(psycopg2.connect(url)) as observer,
        ThreadPoolExecutor() as pool,
    ):
        observer.autocommit = True

        def tables(condition):
            with observer.cursor() as cursor:
                cursor.execute(f"SELECT relname FROM pg_locks JOIN pg_class ON oid = relation WHERE {condition}")
                return [name for (name,) in cursor]

        job.cursor().execute("SET deadlock_timeout = '1min'")  # so that it is the restore that PostgreSQL stops
        job.cursor().execute("SELECT * FROM django_session")
        if obstacle == "lock timeout":
            campus.environment["PGOPTIONS"] = "-c lock_timeout=200"
            done = campus.run("restore", RELEASED[-1], "--replace", check=False)
            assert (done.returncode, "lock timeout" in done.stderr, "damaged" in done.stderr) == (1, True, False)
        else:
            restoring = pool.submit(campus.run, "restore", RELEASED[-1], "--replace")
            wait_for(lambda: tables("NOT granted"))
            taken = tables("granted AND mode = 'AccessExclusiveLock' AND relkind = 'r'")
            job.cursor().execute(f"SELECT * FROM {taken[0]}")
            job.rollback()
            assert "Restored" in restoring.result().stderr
    assert campus.evaluate("print(Run.objects.filter(published=True).exists())") == "True"
