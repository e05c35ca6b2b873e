"""A form acts once, and a refused one comes back with its reason in plain words and with what was typed."""

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.html import parse_html

from admissions.models import Choice, Institution, Plan, Roster, Run, Score, Site, Upload
from admissions.runs import control
from admissions.web.forms import LongSelect, QuickHiddenInput, QuickNumberInput
from tests.support.addresses import addresses
from tests.support.office import send, train
from tests.support.pages import words_of

FROM_ONE_PAGE = {"csrfmiddlewaretoken": "the same both times"}


@pytest.fixture
def admin(university, visit):
    return visit(university.admin)


def numbers_in(department, year=2026):
    return list(Choice.objects.filter(year=year, department=department).values_list("applicant__number", flat=True))


def test_a_form_sent_twice_acts_once_and_leads_to_the_same_page(admin, university):
    Choice.objects.filter(year=2026, department=university.mine).update(total=60)
    Site.advance()
    plan = {"0-pool": "", "0-cutoff": 50}
    uploads = Upload.objects.count()
    for address, form in {
        f"/departments/{university.mine.id}/2026/plans/": lambda: plan,
        "/uploads/": lambda: {"files": SimpleUploadedFile("2026.csv", b"department,quota\nLaw,5")},
        "/years/2026/undo/": lambda: {"upload": university.upload.id},
        f"/people/{university.outsider.id}/": lambda: {"remove": ""},
    }.items():
        first, second = (admin.post(address, form() | FROM_ONE_PAGE) for _ in range(2))
        assert (first.status_code, second.status_code, second.url) == (302, 302, first.url)
    assert (Plan.objects.count(), Upload.objects.count()) == (1, uploads + 1)


def test_a_refused_form_can_be_sent_again(admin):
    going = control.start(2026, "paper", "")
    form = {"year": 2026, "method": "choice"} | FROM_ONE_PAGE
    assert admin.post("/runs/", form).status_code == 409
    control.cancel(going, "")
    assert admin.post("/runs/", form).status_code == 302


def test_each_refusal_is_shown_with_what_was_typed(admin, university):
    choices = Choice.objects.filter(year=2025, department=university.mine)
    rejected, placed_elsewhere = (
        choices.filter(decision="rejected")[0],
        choices.filter(decision="accepted", enrolled=False, applicant__choices__enrolled=True)[0],
    )
    ours, rival = Institution.objects.order_by("-ours", "id")[:2]
    waiting = send({"2026.csv": "department,quota\nLaw,5"}, confirmed=False)
    for address, form, reason, kept in [
        ("/people/", {"email": "OFFICE@example.edu", "name": "Lin", "role": "member"}, "already has", 'value="Lin"'),
        ("/people/", {"list": "office@example.edu, Lin"}, "Line 1: Somebody already", "office@example.edu, Lin<"),
        (
            f"/people/{university.admin.id}/",
            {"email": "x@example.edu", "role": "office"},
            "one admin",
            '"x@example.edu"',
        ),
        ("/runs/", {"year": 2024, "criteria_lag": 5}, "criteria year must", 'value="2024" selected'),
        ("/uploads/", {"year": "soon", "institution": "Typed"}, "at least one file", 'value="Typed"'),
        (f"/uploads/{waiting.id}/", {"year": "soon", "header-0": "name"}, "soon", 'value="name" selected'),
        ("/years/2025/anonymise/", {"confirm": "1999"}, "Type the year", 'value="1999"'),
        ("/catalogue/links/", {"school": ours.id, "successor": rival.id}, "cannot become", f'"{rival.id}" selected'),
        *(
            (
                f"/applicants/{choice.applicant_id}/",
                {f"{choice.id}-decision": choice.decision, f"{choice.id}-enrolled": "true", "name": "Typed"},
                reason,
                'value="Typed"',
            )
            for choice, reason in [(rejected, "though rejected"), (placed_elsewhere, "in one place only")]
        ),
    ]:
        page = admin.post(address, form, headers={"Referer": f"http://testserver{address}"})
        assert reason in words_of(page), address
        assert kept in " ".join(page.text.split()), address
        assert "Constraint" not in page.text


def test_too_many_files_are_refused_in_words(admin):
    for address in ("/uploads/", "/api/uploads/"):
        answer = admin.post(address, {"files": [SimpleUploadedFile(f"{i}.csv", b"a") for i in range(101)]})
        assert (answer.status_code, "at most 100 files" in answer.text) == (400, True)


@pytest.mark.parametrize("through", ["page", "api"])
def test_an_admin_deletes_unpublished_runs_and_a_member_their_plans(university, visit, through):
    def delete(client, address):
        return client.delete(f"/api{address}") if through == "api" else client.post(f"{address}delete/")

    scores, draft = Score.objects.count(), train(method="paper-bic")
    going = control.start(2026, "choice", "")
    admin = visit(university.admin)
    assert [delete(admin, f"/runs/{run.id}/").status_code for run in (university.run, going)] == [409, 409]
    assert delete(admin, f"/runs/{draft.id}/").status_code in (204, 302)
    assert (Score.objects.count(), set(Run.objects.all())) == (scores, {university.past, university.run, going})

    plan = addresses(university.mine.id, 2025)["plan"]
    assert delete(visit(university.member), plan).status_code == 409
    Roster.objects.update(state="returned")
    assert delete(visit(university.outsider), plan).status_code == 404
    assert delete(visit(university.member), plan).status_code in (204, 302)
    assert not Plan.objects.exists()


OPTIONS = [("", "–"), (0, "Art"), (1200, "<i>Law</i>")]


@pytest.mark.parametrize("value", [None, 0, 1200, '"><b>'])
@pytest.mark.parametrize(
    ("quick", "usual"),
    [
        (QuickNumberInput({"min": 0}), forms.NumberInput({"min": 0})),
        (QuickHiddenInput(), forms.HiddenInput()),
        (LongSelect(choices=OPTIONS), forms.Select(choices=OPTIONS)),
    ],
)
def test_widgets_without_templates_write_what_djangos_do(quick, usual, value):
    attrs = {"id": "id_quota", "required": True, "disabled": False}
    assert parse_html(quick.render("quota", value, attrs)) == parse_html(usual.render("quota", value, attrs))
