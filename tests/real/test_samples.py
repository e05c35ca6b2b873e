"""Real offices' files, as they are."""

import re

import pytest

from tests.support.inference import accuracy
from tests.support.office import read_csv
from tests.support.stack import Seatwise

pytestmark = pytest.mark.real
MINISTRY = ["ministry_departments_112.csv", "ministry_students_108.csv"]


def test_the_cross_check_workbooks(reference, tmp_path):
    seatwise, ours = Seatwise(tmp_path), "國立清華大學"
    arguments = ["load", *(reference / "samples").glob("crosscheck_*"), "--institution", ours]
    refused = seatwise.run(*arguments, check=False)
    assert refused.returncode == 1
    assert len(set(re.findall(r"Exam number (\d+) is on rows with different lists", refused.stderr))) == 10
    assert seatwise.run("export", "choices", "--year", 109, check=False).returncode == 1
    seatwise.run(*arguments, "--skip-conflicts")
    choices = read_csv(seatwise.run("export", "choices", "--year", 109).stdout)
    assert choices["applicant"].nunique() == 319
    assert choices["decision"].value_counts(dropna=False).to_dict() == {
        "accepted": 450,
        "waitlisted": 793,
        "rejected": 271,
    }
    placed = choices[choices["enrolled"] == 1]
    assert (
        len(placed),
        ((placed["institution"] == ours) & placed["department"].str.startswith("資訊工程學系")).sum(),
    ) == (300, 72)


@pytest.mark.parametrize("ours", ["淡江大學", "逢甲大學", "銘傳大學"])
@pytest.mark.parametrize("catalogue", MINISTRY)
def test_the_national_list_resolves_against_either_catalogue(reference, tmp_path, catalogue, ours):
    seatwise = Seatwise(tmp_path)
    seatwise.run(
        "load", reference / "samples" / catalogue, reference / "samples/first_stage_112.csv.gz", "--institution", ours
    )
    choices = read_csv(seatwise.run("export", "choices", "--year", 112).stdout)
    assert choices["subdomain"].notna().mean() >= 0.99
    if ours == "淡江大學":
        assert (choices["applicant"].nunique(), (choices["institution"] == ours).sum()) == (5932, 7665)


@pytest.mark.parametrize("catalogue", MINISTRY)
def test_inferred_subdomains_are_mostly_right(reference, catalogue):
    _, guessed, right = accuracy(reference / "samples" / catalogue, "department")
    assert guessed > 0.95
    assert right > 0.88  # short of the 95% aimed at; docs/figures.md says why
