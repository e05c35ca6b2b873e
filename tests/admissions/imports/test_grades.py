"""Exam grades and high schools: loaded, used for the rivals' offers alone, and erased."""

import numpy as np
import pytest

from admissions.imports.undo import undo
from admissions.models import Applicant
from admissions.operations import erasure
from admissions.seats import publishing
from modeling import synthetic
from tests.admissions.operations.test_erasure import tables_with
from tests.support.markets import SMALL
from tests.support.office import exported, found, load, person, send, synthetic_files, train


def people():
    return list(Applicant.objects.order_by("number").values_list("number", "high_school", "grades"))


@pytest.fixture
def two_applicants():
    load({"2026.csv": "考號,學校,學系\n1,晴川大學,會計學系\n2,晴川大學,會計學系"}, institution="晴川大學")


@pytest.mark.parametrize(
    "rows",
    [
        "applicant,high_school,grade_國文,grade_數A\n1,北山高中,12,9\n2,,15,\n3,南山高中,1,1",
        "學測應試號碼,畢業學校,數學Ａ級分,學測國文\n1,北山高中,９,12.0\n2,－,未報考,15級分",
        "考號,學校,國文級分,數A級分\n1,北山高中,12,\n1,北山高中,,9\n2,,15,缺考",
    ],
)
def test_a_file_of_applicants_as_offices_write_it(two_applicants, rows):
    load({"2026.csv": rows})
    assert people() == [("1", "北山高中", "國文 12; 數a 9"), ("2", "", "國文 15")]


def test_a_later_file_adds_subjects_and_can_be_undone_and_rows_that_disagree_are_named(two_applicants):
    load({"2026.csv": "考號,國文級分,英文級分\n1,12,8"})
    later = load({"2026.csv": "考號,英文級分,社會級分\n1,9,3"})
    assert people()[0] == ("1", "", "國文 12; 社會 3; 英文 9")
    undo(2026, later.id, "")
    assert people()[0] == ("1", "", "國文 12; 英文 8")
    assert found(send({"2026.csv": "考號,國文級分\n1,12\n1,13\n2,頂標"})) == {
        "bad_score": [4],
        "different_grades": [2, 3],
    }


def test_grades_count_once_a_past_year_has_them_too_and_stripping_removes_them(visit):
    files = synthetic.simulate(SMALL).since(2025)
    own = files.choices.groupby(["year", "applicant"], as_index=False)["total"].mean()
    noise = np.random.default_rng(0).normal(0, 3, len(own))
    graded = own.assign(grade_all=(own.pop("total").fillna(72) + noise).round(), high_school="北山高中")
    load(synthetic_files(files.undecided()))
    without = exported(train(method="choice"))

    load({"grades.csv": graded[graded["year"] == 2026]})
    assert exported(train(method="choice")).equals(without)
    load({"grades.csv": graded})
    publishing.publish(run := train(method="choice"), "")
    assert (run.inputs.grades, exported(run).equals(without)) == (("all",), False)
    department = run.rankings.first().department
    assert (
        "grades are used for one thing"
        in visit(person("member", department)).get(f"/departments/{department.id}/2026/").text
    )

    erasure.strip_year(2025, "")
    assert set(Applicant.objects.filter(year=2025).values_list("high_school", "grades")) == {("", "")}
    leaver = Applicant.objects.filter(year=2026).first()
    load({"2026.csv": f"applicant,high_school\n{leaver.number},獨一高中"})
    erasure.erase(leaver, "")
    assert tables_with("獨一高中") == set()
