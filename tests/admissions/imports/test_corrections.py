import json
import zlib

import pytest

from admissions.core import formats
from admissions.core.errors import Refused
from admissions.imports import corrections, uploads
from admissions.imports.undo import undo
from admissions.models import Applicant, Choice, Quota, Undo, UploadFile, Year
from admissions.storage import bulk
from tests.support.office import found, load, person, send, stored, work

HEAD = "applicant,institution,department,decision,position,enrolled\n"
FIRST = {
    "2024.csv": HEAD + "1,Us,Law,waitlisted,5,\n1,Rival,Law,accepted,1,\n2,Us,Law,rejected,,\n",
    "quotas.csv": "year,institution,department,quota\n2024,Us,Law,10\n",
}
BEFORE = ["1,Rival,Law,accepted,1,,,", "1,Us,Law,waitlisted,5,,,", "2,Us,Law,rejected,,,,"]


@pytest.fixture(autouse=True)
def first(db):
    return load(FIRST)


def own_choice():
    return Choice.objects.get(applicant__number="1", department__institution__ours=True)


def by_hand(row, **values):
    for name, value in values.items():
        setattr(row, name, value)
    corrections.correct(2024, [(row, list(values))], "")


def test_repeating_an_upload_is_harmless(first):
    revision = Year.objects.get().revision
    load(FIRST)
    assert (stored(), Year.objects.get().revision, Undo.objects.get().upload) == (BEFORE, revision, first)


@pytest.mark.parametrize("rows", [HEAD + "1,Us,Law,,,\n", "applicant,institution,department\n1,US,law\n"])
def test_an_empty_cell_or_an_absent_column_wipes_nothing(rows):
    load({"2024.csv": rows})
    assert stored() == BEFORE


def test_a_new_decision_does_not_inherit_the_old_position():
    upload = load({"2024.csv": HEAD + "1,Us,Law,accepted,,\n"})
    assert stored()[1] == "1,Us,Law,accepted,,,,"
    assert [(e.column, e.old, e.new) for e in upload.preview.years[0].replaced] == [
        ("decision", "waitlisted", "accepted"),
        ("position", "5", ""),
    ]


@pytest.mark.parametrize(
    ("remove", "left", "removed"), [("", BEFORE, 0), ("lists", BEFORE[1:], 1), ("year", BEFORE[1:2], 2)]
)
def test_nothing_is_removed_unasked(remove, left, removed):
    [year] = load({"2024.csv": HEAD + "1,Us,Law,,,\n"}, remove=remove).preview.years
    assert (stored(), year.choices.removed, year.absent.choices + year.absent.applicants) == (
        left,
        removed,
        2 - removed,
    )
    assert Applicant.objects.count() == (1 if remove == "year" else 2)


def test_a_skipped_applicant_is_not_removed():
    load({"2024.csv": HEAD + "1,Us,Law,perhaps,,\n2,Us,Law,,,\n"}, remove="year", skip_conflicts=True)
    assert stored() == BEFORE


def test_a_conflict_with_stored_data_is_found():
    assert found(send({"2024.csv": HEAD + "2,Us,Law,,,1\n"})) == {"enrolled_unoffered": [2]}


def test_a_correction_by_hand_survives_until_overwriting_is_asked_for():
    by_hand(own_choice(), position=4)
    by_hand(Quota.objects.get(), quota=12)
    later = FIRST | {"2024.csv": HEAD + "1,Us,Law,waitlisted,5,1\n"}
    assert "kept_corrections" in found(load(later))
    assert (stored()[1], Quota.objects.get().quota) == ("1,Us,Law,waitlisted,4,,,1", 12)
    load(later, overwrite=True)
    assert (stored()[1], Quota.objects.get().quota, own_choice().corrected) == ("1,Us,Law,waitlisted,5,,,1", 10, "")


def test_undo_restores_the_year_but_keeps_later_corrections(first):
    second = load(
        {"2024.csv": HEAD + "1,Us,Law,waitlisted,2,1\n3,Us,Art,accepted,1,\n"}, remove="year", answers={"Art": "new"}
    )
    with pytest.raises(Refused, match="latest"):
        undo(2024, first.id, "")
    by_hand(Quota.objects.get(), quota=12)
    undo(2024, second.id, "")
    assert (stored(), Quota.objects.get().quota, Applicant.objects.count()) == (BEFORE, 12, 2)


def test_a_snapshot_states_its_format_and_one_from_before_formats_is_still_undone():
    second = load({"2024.csv": HEAD + "3,Us,Art,accepted,1,\n"}, answers={"Art": "new"})
    assert json.loads(zlib.decompress(Undo.objects.get().snapshot))["format"] == formats.FORMAT_VERSION
    law_id = own_choice().department_id
    unversioned = {
        "applicants": {"number": ["1"], "name": [None], "location": [None], "corrected": [None]},
        "choices": {
            "number": ["1"],
            "department_id": [law_id],
            "decision": ["waitlisted"],
            "position": [8.0],
            "pool": [None],
            "offered": [1.0],
            "enrolled": [None],
            "corrected": [None],
        },
        "quotas": {"department_id": [], "quota": [], "waitlist": [], "last_reached": [], "corrected": []},
        "spellings": {"department_id": [law_id], "institution_name": ["Us"], "department_name": ["Law"]},
    }
    Undo.objects.update(snapshot=zlib.compress(json.dumps(unversioned).encode()))
    undo(2024, second.id, "")
    assert (stored(), Quota.objects.count()) == (["1,Us,Law,waitlisted,8,,1,"], 0)


def test_undoing_the_first_upload_empties_the_year(first):
    undo(2024, first.id, "")
    assert (stored(), Quota.objects.count(), Applicant.objects.count(), Year.objects.count()) == ([], 0, 0, 0)


def test_a_preview_writes_nothing_and_is_shown_again_if_the_data_moves():
    upload = send({"2024.csv": HEAD + "1,Us,Law,waitlisted,2,\n"}, confirmed=False)
    assert stored() == BEFORE
    load({"2024.csv": HEAD + "1,Us,Law,waitlisted,7,\n"})
    uploads.confirm(upload, "")
    work()
    upload.refresh_from_db()
    assert (upload.state, own_choice().position) == ("preview", 7)
    assert "data_moved" in found(upload)


def test_a_crash_while_writing_leaves_nothing_behind(monkeypatch):
    insert = bulk.insert
    monkeypatch.setattr(bulk, "insert", lambda model, rows: 1 / 0 if model is Quota else insert(model, rows))
    assert send({"2024.csv": HEAD + "9,Us,Law,accepted,1,\n"}).state == "failed"
    assert (stored(), UploadFile.objects.count()) == (BEFORE, 0)


def as_shown(forms):
    fields = [field for form in forms for field in form]
    return {name: "" if f.value() is None else f.value() for f in fields for name in (f.html_name, f.html_initial_name)}


def test_editing_in_the_browser_changes_only_what_was_typed(visit):
    client, choice, quota = visit(person("office")), own_choice(), Quota.objects.get()
    address = f"/applicants/{choice.applicant_id}/"
    page = client.get(address).context
    form = as_shown([page["form"], *page["choices"]])
    load({"2024.csv": HEAD + "1,Us,Law,waitlisted,9,\n"})
    client.post(address, form | {f"{choice.id}-enrolled": "true"})
    assert stored()[:2] == [BEFORE[0], "1,Us,Law,waitlisted,9,,,1"]
    both = form | {f"{c.id}-enrolled": "true" for c in choice.applicant.choices.all()}
    assert client.post(address, both).status_code == 409

    form = as_shown(client.get("/years/2024/quotas/").context["forms"])
    client.post("/years/2024/quotas/", form | {f"{quota.department_id}-waitlist": 30})
    assert Quota.objects.values_list("quota", "waitlist", "corrected").get() == (10, 30, "waitlist")
    client.post("/years/2024/quotas/", form | {f"{quota.department_id}-quota": ""})
    assert not Quota.in_force().exists()


def test_saving_one_page_of_quotas_leaves_the_other_pages_alone(visit, monkeypatch):
    monkeypatch.setattr("admissions.web.views.corrections.DEPARTMENTS_ON_A_PAGE", 1)
    load({"quotas.csv": "year,institution,department,quota\n2025,Us,Art,5\n2025,Us,Law,10\n"})
    client = visit(person("office"))
    [form] = client.get("/years/2025/quotas/?page=2").context["forms"]
    client.post("/years/2025/quotas/?page=2", as_shown([form]) | {f"{form.prefix}-quota": 12})
    assert dict(Quota.objects.filter(year=2025).values_list("department__name", "quota")) == {"Art": 5, "Law": 12}
