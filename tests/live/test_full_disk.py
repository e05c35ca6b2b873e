"""A small file system of the test's own, filled up under SQLite and under PostgreSQL."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

from modeling import synthetic
from tests.support.site import FILES, Site, submit
from tests.support.stack import Seatwise, wait_for

pytestmark = pytest.mark.live
MB = 2**20
IS_FULL = "disk is full"
WAS_FULL = "disk was full"


class Disk:
    def __init__(self, path):
        self.path, self.filler = path, path / "filler"

    def fill(self, leaving=0):
        for path in self.path.glob("*/*.sqlite3"):  # its log holds room that Seatwise would win back
            with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with self.filler.open("ab", buffering=0) as filler, suppress(OSError):
            while (excess := shutil.disk_usage(self.path).free - leaving) > 0:
                filler.write(bytes(min(excess, MB)))

    def free(self):
        self.filler.unlink()


@pytest.fixture
def disk():
    with tempfile.TemporaryDirectory(prefix="seatwise-disk-") as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder]).returncode:
            pytest.skip("needs the right to mount a tmpfs")
        try:
            yield Disk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def on_sqlite(disk, tmp_path):
    seatwise = Seatwise(disk.path / "home")
    seatwise.log_path = tmp_path / "log"
    return seatwise


@pytest.fixture
def on_postgresql(disk, services, tmp_path):
    """The tables are on the small disk, and the write-ahead log is not."""
    (tables := disk.path / "tables").mkdir()
    os.chown(tables, services.folder.stat().st_uid, -1)
    services.execute(f"CREATE TABLESPACE small LOCATION '{tables}'")
    environment = services.environment(tablespace="small")
    yield Seatwise(tmp_path / "home", **environment)
    services.execute(f"DROP DATABASE {environment['DATABASE_URL'].rpartition('/')[2]} WITH (FORCE)")
    services.execute("DROP TABLESPACE small")


@pytest.fixture(scope="module")
def large_year():
    return synthetic.simulate(synthetic.Size(12, 15_000, 1), last_year=2027).choices


def assert_lists_can_be_read(site, browser):
    site.assert_published_is_up()
    ranking = browser.get(site.seatwise.url).url
    assert "/departments/" in ranking
    for page in ("", "plans/", "rivals/", "trust/", "ranking.csv"):
        assert browser.get(ranking + page).status_code == 200, page


def assert_command_names_the_disk(seatwise, *arguments):
    done = seatwise.run(*arguments, check=False)
    assert done.returncode == 1
    assert IS_FULL in done.stderr or WAS_FULL in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("site", ["on_sqlite"], indirect=True)
def test_sqlite_fills_in_mid_run(site, disk):
    run = site.held_in_mid_run()
    disk.fill()
    assert site.health() == {"database": True, "worker": False, "broker": True, "disk": False}
    site.let_go()
    assert_lists_can_be_read(site, site.signed_in("member"))
    wait_for(lambda: site.get(run)["progress"]["stalled"])
    assert IS_FULL in site.signed_in("admin").get(f"{site.seatwise.url}/{run}").text
    refused = site.send(FILES.choices.head(50))
    assert (refused.status_code, IS_FULL in refused.json()["detail"]) == (507, True)
    assert_command_names_the_disk(site.seatwise, "train", "--year", 2025)

    disk.free()
    assert all(WAS_FULL in failure["error"] for failure in site.ended(run)["failures"])
    assert site.get(run)["state"] == "finished"
    site.wait_until_well()


def test_lists_can_be_read_when_even_the_reserve_is_used_up(on_sqlite, published, disk):
    site = Site(on_sqlite, published)
    with site.serving():
        member, admin = site.signed_in("member"), site.signed_in("admin")
        on_sqlite.evaluate("Memo.objects.all().delete(); Outcome.objects.all().delete()")

        def is_full_for_good():
            disk.fill()
            member.get(on_sqlite.url).raise_for_status()
            return "Not stored: audit entry" in on_sqlite.log and not (on_sqlite.home / "reserve").exists()

        wait_for(is_full_for_good, 30)
        disk.fill()
        assert_lists_can_be_read(site, member)
        assert admin.get(f"{on_sqlite.url}/runs/1/outcome/").status_code == 200
        refused = submit(admin, f"{on_sqlite.url}/runs/", year=2025)
        assert (refused.status_code, IS_FULL in refused.text) == (507, True)
        spooled = site.call("post", "uploads/", files={"files": ("choices.csv", bytes(11 * MB))})
        assert spooled.status_code == 507
        assert "example.edu" not in on_sqlite.log


def test_it_starts_on_a_full_disk(on_sqlite, published, disk):
    site = Site(on_sqlite, published)
    with site.serving():
        pass
    disk.fill()
    on_sqlite.log_path.unlink()
    with on_sqlite.serving():
        assert_lists_can_be_read(site, site.signed_in("member"))


def test_a_first_start_on_a_full_disk_says_so(on_sqlite, disk):
    disk.fill()
    assert on_sqlite.run("serve", check=False).stderr == "SEATWISE_HOME: [Errno 28] No space left on device\n"


@pytest.mark.parametrize("site", ["on_sqlite", "on_postgresql"], indirect=True)
def test_an_import_that_does_not_fit(site, disk, large_year, tmp_path):
    member, upload = site.signed_in("member"), site.previewed(large_year)
    site.gate.close("import")
    site.call("post", upload + "confirm/").raise_for_status()
    site.gate.wait_until_holding("import")
    disk.fill(leaving=MB + MB // 2)
    site.gate.open("import")
    wait_for(lambda: site.get(upload)["state"] != "importing")
    assert (site.get(upload)["state"], WAS_FULL in site.get(upload)["progress"]["error"]) == ("failed", True)
    assert_lists_can_be_read(site, member)

    disk.fill(leaving=MB + MB // 2)
    large_year.to_csv(tmp_path / "choices.csv", index=False)
    assert_command_names_the_disk(site.seatwise, "load", tmp_path / "choices.csv")
    disk.free()
    site.seatwise.run("load", tmp_path / "choices.csv")


@pytest.mark.parametrize("site", ["on_postgresql"], indirect=True)
def test_postgresql_fills_in_mid_run_and_publishing_asks_first(site, disk):
    member = site.signed_in("member")
    site.gate.close("finish")
    run = site.held_in_mid_run()
    disk.fill()
    site.let_go()
    wait_for(lambda: not site.health()["disk"])
    assert_lists_can_be_read(site, member)
    disk.free()
    site.gate.open("finish")
    ended = site.ended(run)
    assert (ended["state"], {WAS_FULL in failure["error"] for failure in ended["failures"]}) == ("finished", {True})

    warning = f"{len(ended['failures'])} of this run's {ended['progress']['total']} parts failed"
    refused = site.seatwise.run("publish", "--year", 2026, check=False)
    assert refused.returncode == 1
    assert all(words in refused.stderr for words in (warning, WAS_FULL, "--accept-failures"))
    assert not site.get(run)["published"]
    assert warning in site.seatwise.run("publish", "--year", 2026, "--accept-failures").stderr
    assert site.get(run)["published"]
