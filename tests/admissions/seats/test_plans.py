import io

import numpy as np
import openpyxl
import pytest

from admissions.models import Choice, Plan
from tests.support.office import load, stored
from tests.support.pages import figures, table_rows


@pytest.fixture
def numbers(university):
    return list(
        Choice.objects.filter(year=2026, department=university.mine)
        .order_by("id")
        .values_list("applicant__number", flat=True)
    )


@pytest.fixture
def client(university, visit):
    return visit(university.member)


@pytest.fixture
def path(university):
    return f"/departments/{university.mine.id}/2026/plans/"


def form(order, **more):
    return {"order": "\n".join(order), "accepted": 20, "waitlisted": 40, "certainty": 95} | more


def test_seatwise_never_proposes_an_order_but_starts_from_loaded_decisions(client, path, university):
    assert client.get(path).context["form"]["order"].value() == ""
    first = Choice.objects.get(year=2025, department=university.mine, decision="accepted", position=1, pool="")
    page = client.get(path.replace("2026", "2025"))
    assert page.context["form"]["order"].value().startswith(first.applicant.number)
    assert len(figures(page)) == 1


def test_the_answer_is_consistent_and_follows_the_order(client, path, numbers):
    def answer(order, **more):
        return client.post(f"/api{path}try/", form(order, **more) | {"order": order}, "application/json").json()

    found = answer(numbers)
    forecast, shortest = found["forecast"], found["forecast"]["shortest_waitlist"]
    assert forecast["curve"][shortest - 1] < 0.95 <= forecast["curve"][shortest]
    assert forecast["low"] <= forecast["seats"] <= forecast["high"] <= forecast["quota"]
    reached = [row["reached"] for row in found["rows"] if row["decision"] == "waitlisted"]
    np.testing.assert_allclose(reached, 1 - np.array(forecast["curve"][:40]), atol=1e-4)
    assert answer(numbers[::-1])["rows"][-1]["probability"] > found["rows"][0]["probability"]
    assert answer(numbers[:25])["forecast"]["shortest_waitlist"] is None
    assert client.post(f"/api{path}try/", form([]) | {"order": ["nobody"]}, "application/json").status_code == 400


def test_two_people_never_overwrite_each_other_unknowingly(client, path, numbers):
    address = client.post(path, form(numbers, save="new", name="Ours")).url
    assert client.post(address, form(numbers, waitlisted=50, save="same", version=1)).status_code == 302
    late = client.post(address, form(numbers[::-1], waitlisted=5, save="same", version=1))
    assert "after you opened it" in late.context["problem"]
    assert late.context["form"]["order"].value().startswith(numbers[-1])
    plan = Plan.objects.get()
    assert (plan.waitlisted, plan.version, plan.author) == (50, 2, "member@example.edu")
    assert (
        client.put(
            f"/api{address}", form([], name="API", version=1) | {"order": numbers}, "application/json"
        ).status_code
        == 409
    )


def test_two_plans_compared(client, path, numbers):
    for order in (numbers, [numbers[1], numbers[0], *numbers[2:]]):
        client.post(path, form(order, save="new"))
    a, b = Plan.objects.order_by("id")
    page = client.get(f"{path}compare/", {"a": a.id, "b": b.id})
    assert [(row.number, row.first.position, row.second.position) for row in page.context["differences"]] == [
        (numbers[0], 1, 2),
        (numbers[1], 2, 1),
    ]
    assert len(figures(page)) == 1


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_plan_alters_no_decision_until_its_download_is_imported(client, path, numbers, university, extension):
    before = stored(2026)
    address = client.post(path, form(numbers, save="new")).url
    assert stored(2026) == before
    load({"plan": client.get(f"{address}decisions.{extension}").content})
    decided = Choice.objects.filter(year=2026).exclude(decision="").order_by("id").values_list("decision", "position")
    assert list(decided) == [("accepted", i) for i in range(1, 21)] + [("waitlisted", i) for i in range(1, 41)] + [
        ("rejected", None)
    ] * (len(numbers) - 60)
    planned = client.get(f"/api{address}").json()["forecast"]
    depths = client.get(f"/api/departments/{university.mine.id}/2026/forecast/", {"method": "choice"}).json()
    assert (depths["count"], depths["results"][-1]["chance_full"]) == (
        60,
        pytest.approx(planned["chance_full"], abs=1e-4),
    )
    assert len(openpyxl.load_workbook(io.BytesIO(client.get(f"{address}forecast.xlsx").content)).sheetnames) == 2


def test_a_long_list_is_shown_whole_when_that_is_asked_for(client, path, numbers, monkeypatch):
    monkeypatch.setattr("admissions.web.views.planner.ROWS_AT_FIRST", 25)
    at_first = client.post(path, form(numbers))
    assert (len(table_rows(at_first)), "Show the other 35" in at_first.text) == (25, True)
    assert len(table_rows(client.post(path, form(numbers, whole_list="")))) == 60
