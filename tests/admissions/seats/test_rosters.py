"""Submit, approve, sign."""

import io

import openpyxl
import pytest

from admissions.imports.undo import undo
from admissions.models import Applicant, AuditEntry, Choice, Roster
from admissions.operations import erasure
from admissions.reports.rosters import masked
from tests.admissions.seats.test_score_sheets import SHEET, YES
from tests.support.meeting import decisions
from tests.support.office import found, load, stored
from tests.support.pages import words_of

APPROVED = [
    *("101,waitlisted,1", "102,rejected,", "103,accepted,1", "104,accepted,2", "105,accepted,2"),
    *("106,waitlisted,3", "107,waitlisted,1", "108,rejected,", "109,rejected,", "110,rejected,"),
]


def written():
    rows = stored(2026, "department applicant decision position")
    return [row.removeprefix("法律學系,") for row in rows if row.startswith("法律學系")]


@pytest.fixture
def submitted(law):
    law.sheet = law.chair.load(SHEET)
    law.plan = law.chair.save(cutoff=60)
    return f"rosters/{law.chair.submit(law.plan).json()['id']}/"


def stages(law):
    return {
        row["department"]: row["stage"]
        for row in law.office.visit(law.office.user).get("/api/years/2026/committees/").json()["results"]
    }


def test_approval_writes_every_decision_and_locks_the_list_until_it_is_reopened(law, submitted):
    load({"2026.csv": "考號,學系,錄取別\n110,法律學系,正取1"})  # from an earlier version
    assert stages(law) == {"法律學系": "submitted", "會計學系": "not_started"}
    assert law.chair.send("post", f"{submitted}approve/").status_code == 403
    assert [law.office.send("post", f"{submitted}approve/").status_code for _ in range(2)] == [200, 409]
    assert written() == APPROVED

    later = load({"2026.csv": "考號,學系,錄取別\n110,法律學系,正取1\n201,會計學系,正取1"})
    assert ("kept_corrections" in found(later), written()) == (True, APPROVED)
    undo(2026, later.id, "")
    assert written() == APPROVED
    assert "list_locked" in found(law.chair.preview(SHEET))
    refused = [
        law.chair.send("post", "plans/", {"name": "Another"}),
        law.chair.submit(law.plan),
        law.chair.send("delete", f"plans/{law.plan['id']}/"),
        law.office.send("post", "scores/remove/"),
    ]
    assert [each.status_code for each in refused] == [409] * 4

    law.office.send("post", f"{submitted}reopen/", {"note": "Once more"})
    assert set(Choice.objects.values_list("decision", "position", "corrected")) == {("", None, "")}
    assert AuditEntry.objects.get(action="reopened").actor == "office@example.edu"
    assert law.chair.submit(law.plan).status_code == 201


def test_undoing_the_score_sheet_leaves_the_approved_list_as_it_was_signed(law, submitted):
    law.office.send("post", f"{submitted}approve/")
    undo(2026, law.sheet.id, "")
    assert (written(), law.chair.get(submitted)["lists"][0]["rows"][0]["total"]) == (APPROVED, 90)


def test_a_returned_list_shows_its_note_and_a_replaced_one_cannot_be_approved(law, submitted):
    assert law.office.send("post", f"{submitted}return/").status_code == 409
    law.office.send("post", f"{submitted}return/", {"note": "List 109 too"})
    assert "List 109 too" in law.chair.page().text
    second = law.chair.submit(law.plan).json()["id"]
    law.chair.submit(law.chair.save(cutoff=50))
    assert law.office.send("post", f"rosters/{second}/approve/").status_code == 409
    erasure.erase(Applicant.objects.get(number="109"), "")
    assert "109" not in Roster.objects.earliest("id").note


@pytest.mark.parametrize(
    "change", ["考號,學系,總分\n109,法律學系,95", "學系,招生名額\n法律學系,3", "考號,學系\n111,法律學系"]
)
def test_what_has_changed_since_it_was_submitted_is_not_approved(law, submitted, change):
    load({"2026.csv": change})
    assert "have changed since" in law.office.send("post", f"{submitted}approve/").json()["detail"]
    assert not Choice.objects.exclude(decision="").exists()


def test_the_version_that_was_submitted_is_approved_whatever_was_saved_since(law, submitted):
    law.chair.send("put", f"plans/{law.plan['id']}/", {"name": "Later", "version": 1, "cutoff": 40})
    law.office.send("post", f"{submitted}approve/")
    assert written() == APPROVED


def test_a_missing_score_is_no_rejection_until_the_committee_says_so(law):
    law.chair.load(SHEET.replace("103\t90\n", ""))
    plan = law.chair.save()
    assert "absence: 1." in law.chair.submit(plan).json()["detail"]
    roster = law.chair.submit(plan, reject_unplaced=True).json()
    law.office.send("post", f"rosters/{roster['id']}/approve/")
    assert "103,rejected," in written()


def test_an_order_by_hand_opens_beside_scores_but_cannot_be_submitted(law):
    law.chair.load("110\n109\n101", **YES)
    [plan] = law.chair.get("plans/")["results"]
    law.chair.load(SHEET)
    assert decisions(law.chair.get(f"plans/{plan['id']}/"))[0] == "110 a1"
    assert "does not follow them" in law.chair.submit(plan, reject_unplaced=True).json()["detail"]
    assert "follows the total scores" in law.chair.page().text


def test_the_two_documents(law, submitted):
    def workbook(name):
        sheet = openpyxl.load_workbook(io.BytesIO(law.chair.page(f"{submitted}{name}.xlsx").content)).active
        assert (sheet.page_setup.paperSize, sheet.sheet_properties.pageSetUpPr.fitToPage) == (9, True)
        return " ".join(str(value) for row in sheet.values for value in row if value is not None)

    assert "Draft, not approved" in workbook("roster")
    assert law.chair.page(f"{submitted}notice/").status_code == 409
    law.office.send("post", f"{submitted}approve/")
    for roster in (workbook("roster"), words_of(law.chair.page(f"{submitted}roster/"))):
        expected = [
            "cut-off score 60",
            "2 104 王小四 80 Accepted 2 Tied for the last seat",
            "Committee chair",
            "Approved by",
        ]
        assert [text for text in expected if text not in roster] == []
    for notice in (workbook("notice"), words_of(law.chair.page(f"{submitted}notice/"))):
        assert "Wait-listed 3 106 王○六" in notice
        assert [text for text in ("王小", "109", "60.5") if text in notice] == []


def test_masking():
    assert list(map(masked, ["王小明", "王明", "歐陽小明", "王", ""])) == ["王○明", "王○", "歐○○明", "○", ""]
