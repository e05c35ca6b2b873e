import zlib

import pandas as pd
import pytest

from admissions.models import Applicant, Choice, Memo, Plan, RosterEntry, Undo, Upload
from admissions.operations import erasure
from admissions.operations.backups import stored_models
from admissions.runs.scope import Scope
from admissions.seats.planner import Planner
from admissions.storage.memos import remembered
from tests.support.addresses import addresses
from tests.support.office import exported, found, load, send, train


def tables_with(text):
    def spelled(value):
        return bytes(value).decode(errors="ignore") if isinstance(value, bytes | memoryview) else str(value)

    holding = {
        m.__name__
        for m in (*stored_models(), Memo)
        if any(text in spelled(v) for row in m.objects.values_list() for v in row)
    }
    return holding | {"Undo" for undo in Undo.objects.all() if text in zlib.decompress(undo.snapshot).decode()}


@pytest.fixture
def pupil(university, visit):
    """An applicant who has left traces everywhere."""
    Choice.objects.filter(year=2025).update(total=None)  # so that the plan has an order of its own
    paths = addresses(university.mine.id, 2025)
    applicant = RosterEntry.objects.get(place=1, pool="").applicant
    for name in ("Formerly Known", "Very Private"):
        rows = f"applicant,name,institution,department\n{applicant.number},{name},晴川大學,{university.mine.name}"
        load({"2025.csv": rows})
    send({"2025.csv": rows}, confirmed=False)
    load({f"2025 {applicant.number} Very Private.csv": rows})
    failed = send({"2025.csv": f"{rows}\n{applicant.number},Formerly Known,晴川大學,Law"}, confirmed=False)
    failed.close(Upload.State.FAILED)
    for name in ("applicant", "calls"):
        visit(university.office).get(paths[name])
    assert tables_with(applicant.number) >= {"Applicant", "Upload", "UploadFile", "Undo"}
    return applicant


def decisions(university):
    planner = Planner(Scope.of(university.admin, university.mine.id, 2025))
    return {row.number: row.decision for row in planner.lists(Plan.objects.get())[0].rows()}


def test_erasing_one_applicant_reaches_scores_plans_and_the_log(university, visit, pupil):
    before = decisions(university)
    visit(university.office).post(f"/applicants/{pupil.id}/erase/")
    assert tables_with(pupil.number) == tables_with("Very Private") == tables_with("Formerly Known") == set()
    assert not any(
        model.objects.filter(applicant=pupil.id).exists() for model in stored_models() if hasattr(model, "applicant_id")
    )
    del before[pupil.number]
    assert decisions(university) == before


def test_a_stripped_year_names_nobody_and_trains_the_same(university, visit, pupil):
    client = visit(university.office)
    assert client.post("/years/2025/anonymise/", {"confirm": "2024"}).status_code == 409
    assert client.post("/years/2026/anonymise/", {"confirm": "2026"}).status_code == 409
    client.post("/years/2025/anonymise/", {"confirm": "2025"})
    assert tables_with(pupil.number) == tables_with("Very Private") == tables_with("Formerly Known") == set()
    assert not Applicant.objects.filter(year=2025).exclude(name="", number__startswith="X").exists()
    pd.testing.assert_frame_equal(exported(university.run), exported(train()))
    assert "anonymous_year" in found(send({"2025.csv": "applicant,institution,department\n1,晴川大學,Law"}))


def test_a_year_is_not_stripped_before_its_placements_are_in(university, visit):
    load({"2027.csv": f"department,quota\n{university.mine.name},5"})
    Choice.objects.filter(id=Choice.objects.filter(year=2026, department=university.mine)[0].id).update(enrolled=True)
    page = visit(university.office).post("/years/2026/anonymise/", {"confirm": "2026"})
    assert (page.status_code, "placements are not in yet" in page.text) == (409, True)
    assert not Applicant.objects.filter(number__startswith="X").exists()


def test_a_report_that_was_being_worked_out_during_a_strip_is_not_kept(university, pupil):
    def report_overtaken_by_a_strip():
        name = Applicant.objects.get(id=pupil.id).name
        erasure.strip_year(2025, "")
        return name

    assert remembered("names", 1, report_overtaken_by_a_strip, str) == "Very Private"
    assert tables_with("Very Private") == set()
    remembered("names", 1, lambda: "worked out in peace", str)
    assert tables_with("worked out in peace") == {"Memo"}
