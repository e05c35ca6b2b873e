"""The commands as an office's script runs them, on the embedded default."""

import pytest

from modeling import synthetic
from tests.support.markets import TINY
from tests.support.office import read_csv
from tests.support.stack import Seatwise


@pytest.fixture(scope="module")
def seatwise(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    synthetic.simulate(TINY).undecided().write(folder)
    (folder / "README.md").write_text("Not a table.")
    site = Seatwise(tmp_path_factory.mktemp("home"))
    assert "2026 quotas: " in site.run("load", folder).stdout
    return site


def test_train_publish_and_export_need_no_server(seatwise, request):
    first = seatwise.run("train", "--year", 115).stdout.strip()
    seatwise.run("publish", "--year", 2026)
    second = request.getfixturevalue("unpublished_run")
    export = seatwise.run("export", "rankings", "--year", 2026, "--method", "paper")
    assert f"Run {first}, Published" in export.stderr
    rankings, choices = read_csv(export.stdout), read_csv(seatwise.run("export", "choices", "--year", 2026).stdout)
    assert list(rankings)[:7] == ["department", "applicant", "rank", "probability", "matching_level", "score", "method"]
    own = choices[choices["institution"] == synthetic.OURS]
    assert sorted(zip(rankings["department"], rankings["applicant"], strict=True)) == sorted(
        zip(own["department"], own["applicant"], strict=True)
    )
    refused = seatwise.run("export", "rankings", "--year", 2026, "--method", "paper", "--run", second, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("load nowhere.csv", "nowhere.csv: No such file"),
        ("train --year 2024 --method choice", "No earlier year"),
        ("publish --year 2025", "no finished run"),
        ("export choices --year 2001", "no applicants"),
    ],
)
def test_a_failure_exits_non_zero_with_its_cause(seatwise, arguments, message):
    done = seatwise.run(*arguments.split(), check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_the_deployment_checks_are_clean_behind_tls(tmp_path):
    done = Seatwise(tmp_path, SEATWISE_URL="https://seatwise.example.edu").run(
        "check", "--deploy", "--fail-level", "WARNING"
    )
    assert "no issues" in done.stdout


@pytest.fixture(scope="module")
def unpublished_run(seatwise):
    return seatwise.run("train", "--year", 2026, "--method", "paper-aic").stdout.strip()


@pytest.mark.parametrize(("locale", "word"), [("C", "Not published"), ("zh_TW.UTF-8", "未發布")])
def test_messages_follow_the_locale_and_results_do_not(seatwise, unpublished_run, locale, word):
    bare_locale = {"LC_ALL": locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "utf-8"}
    done = Seatwise(seatwise.home, **bare_locale).run("export", "rankings", "--year", 2026, "--run", unpublished_run)
    assert word in done.stderr
    assert done.stdout.startswith("department,applicant,")
    assert "中國文學學系" in done.stdout


def test_the_secret_key_and_the_time_zone_can_be_set(tmp_path):
    seatwise = Seatwise(tmp_path, SEATWISE_SECRET_KEY="the same everywhere", SEATWISE_TIME_ZONE="America/Santiago")
    printed = seatwise.evaluate("from django.conf import settings; print(settings.SECRET_KEY, settings.TIME_ZONE)")
    assert (printed, (tmp_path / "secret-key").exists()) == ("the same everywhere America/Santiago", False)
