"""Odd requests get an answer that the schema knows, never a crash."""

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from admissions.core.errors import Refused
from admissions.models import Applicant, Plan
from admissions.models.plans import Draft
from admissions.operations import erasure
from admissions.runs.scope import Scope
from admissions.seats import plans
from admissions.seats.orders import plain_order
from admissions.seats.planner import Planner
from tests.support.addresses import addresses
from tests.support.office import send


def test_every_address_answers_options_and_no_address_has_a_year_of_70000(university, visit):
    client = visit(university.admin)
    for name, address in addresses(university.mine.id, 2025).items():
        if name.startswith("api"):
            assert client.options(address).status_code == 200, name
        if "/2025/" in address:
            assert client.get(address.replace("/2025/", "/70000/")).status_code == 404, name


@pytest.mark.parametrize("encoding", ["form", "multipart"])
def test_a_patch_changes_only_the_options_that_it_sends(university, visit, encoding):
    options = {"skip_conflicts": True, "overwrite": True, "remove": "lists", "headers": {"x": "name"}, "year": 2026}
    upload = send({"q.csv": "department,quota\nLaw,5"}, confirmed=False, **options)
    body, content_type = {
        "form": ("institution=Us", "application/x-www-form-urlencoded"),
        "multipart": (encode_multipart(BOUNDARY, {"institution": "Us"}), MULTIPART_CONTENT),
    }[encoding]
    answer = visit(university.office).patch(f"/api/uploads/{upload.id}/", body, content_type)
    assert answer.json()["options"] == options | {
        "institution": "Us",
        "partial_intake": False,
        "answers": {},
        "sheet_headers": {},
        "replace_scores": False,
    }


def test_saving_a_plan_while_one_of_its_applicants_is_erased(university):
    planner = Planner(Scope.of(university.member, university.mine.id, 2026))
    numbers = list(planner.intakes[0].numbers)
    erasure.erase(Applicant.objects.get(year=2026, number=numbers[3]), "")
    with pytest.raises(Refused, match=numbers[3]):
        plans.save(planner.scope, Draft(), "Ours", plain_order(numbers, numbers))
    assert not Plan.objects.filter(year=2026).exists()


def test_a_request_that_reaches_no_view_is_refused_in_json(client):
    answers = [
        client.get("/api/runs/?page=%00"),
        client.get("/api/nothing/"),
        client.post("/api/uploads/", CONTENT_LENGTH=str(2**30)),
    ]
    assert [(answer.status_code, list(answer.json())) for answer in answers] == [
        (status, ["detail"]) for status in (400, 404, 413)
    ]
