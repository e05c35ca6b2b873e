"""The planner with a published run: what a cut fills, and that nobody loses work."""

import io

import numpy as np
import openpyxl
import pytest
from django.core.management import call_command

from admissions.models import Choice, Plan
from admissions.seats.outlook import outlook_of
from admissions.seats.results import results_of
from modeling import synthetic
from tests.support.markets import SMALL
from tests.support.meeting import Committee
from tests.support.office import load, read_csv, stored
from tests.support.pages import figures, table_rows, words_of


@pytest.fixture(scope="module")
def season():
    choices = synthetic.simulate(SMALL).choices
    return choices[(choices["year"] == 2026) & (choices["institution"] == synthetic.OURS)]


@pytest.fixture
def chair(university, visit):
    return Committee(visit, university.member, university.mine, 2026)


@pytest.fixture
def scored(university, season):
    """The score sheets come after the run."""
    load({"scores.csv": season[["year", "applicant", "department", "attended", "total", "pool"]]})


def post(chair, address="plans/", **fields):
    cut = {f"0-{name}": fields.pop(name) for name in ("cutoff", "waitlisted", "accepted", "by") if name in fields}
    return chair.visit(chair.user).post(chair.path + address, {"0-pool": "", **cut, **fields})


def test_seatwise_never_proposes_an_order(chair):
    assert (figures(chair.page()), chair.send("post", "plans/try/").status_code) == ([], 409)
    assert "Load the score sheet" in chair.page().text


def test_without_scores_it_starts_from_the_loaded_decisions(university, visit):
    past = Committee(visit, university.member, university.mine, 2025)
    Committee(visit, university.office, university.mine, 2025).send("post", "scores/remove/")
    listed = Choice.objects.filter(year=2025, department=university.mine, pool="").exclude(position=None)
    answer = past.attempt()
    assert answer["basis"] == "decisions"
    assert {(row["applicant"], row["decision"], row["position"]) for row in answer["rows"]} == set(
        listed.values_list("applicant__number", "decision", "position")
    )


def test_the_page_opens_on_the_picture_with_the_suggestion_and_last_years_depth(chair, scored, university):
    load({"2026.csv": f"department,quota\n{university.mine.name},25"})
    said, page = chair.attempt()["forecast"], chair.page()
    depth = university.mine.quotas.get(year=2025, pool="").last_reached
    [picture] = figures(page)
    _curve, suggested, last_year = picture.data
    enough = [step for step in chair.get("cutoffs/")["results"] if not step["pool"] and step["chance_full"] >= 0.95]
    assert (enough[0]["cutoff"], enough[0]["waitlisted"]) == (said["suggested_cutoff"], said["shortest_waitlist"])
    assert (picture.layout.shapes[0].x0, suggested.x[0], last_year.x[0]) == (
        said["waitlisted"],
        said["waitlisted"],
        depth,
    )
    assert f"set the cut-off at {said['suggested_cutoff']:g}, for a wait list of {said['waitlisted']}." in words_of(
        page
    )
    assert f"Cut-off score: {said['suggested_cutoff']:g}" in words_of(page)
    assert "at this place; else" in page.text
    assert len(table_rows(page)) <= 16 < len(table_rows(chair.page(whole=1))) == len(chair.attempt()["rows"])


def test_the_answer_is_consistent_and_a_chance_follows_the_place(chair, scored):
    answer = chair.attempt(waitlisted=40)
    said, numbers = answer["forecast"], [row["applicant"] for row in answer["rows"]]
    assert said["low"] <= said["seats"] <= said["most_seats"] <= said["quota"]
    waiting = [row for row in answer["rows"] if row["decision"] == "waitlisted"]
    np.testing.assert_allclose(
        [row["reached"] for row in waiting], [1 - said["curve"][row["position"] - 1] for row in waiting], atol=1e-4
    )
    assert chair.attempt(order=numbers[::-1])["rows"][-1]["probability"] > answer["rows"][0]["probability"]
    wrong = chair.attempt(order=["999", numbers[0], numbers[0]])["order"]
    assert [line[:7] for line in wrong] == ["Line 1:", "Line 3:"]


def test_too_many_accepted_and_too_few_applicants_are_said_in_seats(chair, scored, university):
    everybody = len(chair.attempt()["rows"])
    said = chair.attempt(accepted=everybody)["forecast"]
    page = words_of(chair.page(**{"0-pool": "", "0-accepted": everybody}))
    assert said["coming"] > said["quota"]
    assert f"About {said['coming']:.0f} of them would come" in page
    assert f"Expected to come {said['coming']:.0f} / {said['quota']}" in page
    load({"2026.csv": f"department,quota\n{university.mine.name},{everybody}"})
    at_best = chair.attempt()["forecast"]["most_seats"]
    assert at_best == pytest.approx(said["coming"], abs=0.3)
    assert f"you can expect a shortfall of {everybody - at_best:.1f}" in words_of(chair.page())


def test_the_export_has_a_row_for_each_total_and_agrees_with_the_planner(chair, scored, university, season):
    call_command("export", "cutoffs", year=2026, stdout=(out := io.StringIO()), stderr=io.StringIO())
    table = read_csv(out.getvalue()).fillna({"pool": ""})
    assert " ".join(table) == "department pool cutoff accepted waitlisted expected low high chance_full"
    totals = season.dropna(subset="total").groupby(["department", "pool"])["total"].nunique()
    assert table.groupby(["department", "pool"]).size().to_dict() == totals.to_dict()
    mine = table[(table["department"] == university.mine.name) & (table["pool"] == "")]
    row = mine.iloc[len(mine) // 2]
    said = chair.attempt(cutoff=row["cutoff"])["forecast"]
    assert list(row.iloc[3:]) == pytest.approx(
        [said[name] for name in ("accepted", "waitlisted", "seats", "low", "high", "chance_full")], abs=1e-4
    )
    assert [step["cutoff"] for step in chair.get("cutoffs/")["results"] if not step["pool"]] == mine["cutoff"].tolist()


def test_two_people_never_overwrite_each_other_and_every_version_comes_back(chair, scored):
    address = post(chair, cutoff=70, name="Ours").url.removeprefix(chair.path)
    assert post(chair, address, cutoff=65, version=1, name="Ours").status_code == 302
    late = post(chair, address, cutoff=75, version=1, name="Mine")
    assert "after you opened it" in late.context["problem"]
    assert (late.context["cut"].cutoff, late.context["carried"]["version"], late.context["carried"]["name"]) == (
        75,
        1,
        "Mine",
    )
    assert "after you opened it" in chair.page(address, **{"0-pool": "", "0-cutoff": 75, "version": 1}).text
    assert chair.send("put", address, {"name": "API", "version": 1}).status_code == 409

    assert chair.send("post", f"{address}versions/1/restore/", {"version": 1}).status_code == 409
    post(chair, f"{address}versions/1/restore/", version=2)
    assert [(each["version"], each["cutoff"]) for each in chair.get(f"{address}versions/")["results"]] == [
        (3, 70),
        (2, 65),
        (1, 70),
    ]
    assert chair.get("plans/")["count"] == 1

    chair.send("delete", address)
    assert post(chair, address, cutoff=75, version=3).status_code == 302
    assert Plan.objects.get().regular_cut.cutoff == 75


def test_a_version_comes_back_with_its_own_order_and_two_are_compared(chair, university):
    numbers = list(
        Choice.objects.filter(year=2026, department=university.mine).values_list("applicant__number", flat=True)
    )
    address = f"plans/{chair.save(order=numbers, accepted=20, waitlisted=40)['id']}/"
    swapped = [numbers[1], numbers[0], *numbers[2:]]
    chair.send("put", address, {"name": "Ours", "version": 1, "order": swapped, "accepted": 20, "waitlisted": 40})
    first, second = Plan.objects.order_by("version")
    page = chair.page("plans/compare/", a=first.id, b=second.id)
    assert [(row.number, row.first.position, row.second.position) for row in page.context["differences"]] == [
        (numbers[0], 1, 2),
        (numbers[1], 2, 1),
    ]
    assert len(figures(page)) == 1
    brought_back = chair.send("post", f"{address}versions/1/restore/", {"version": 2}).json()
    assert [row["applicant"] for row in brought_back["rows"]] == numbers


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_download_has_everybody_and_the_unsaved_changes(chair, scored, university, extension):
    before = stored(2026)
    address = f"plans/{chair.save(waitlisted=40)['id']}/"
    assert stored(2026) == before
    unsaved = {"0-pool": "", "0-waitlisted": 10}
    assert "with your unsaved changes" in chair.page(address, **unsaved).text
    load({"plan": chair.page(f"{address}decisions.{extension}", **unsaved).content})
    decided = list(
        Choice.objects.filter(year=2026, department=university.mine, pool="").values_list("decision", flat=True)
    )
    assert ("" in decided, decided.count("waitlisted")) == (False, chair.attempt(waitlisted=10)["waitlisted"])
    assert len(openpyxl.load_workbook(io.BytesIO(chair.page(f"{address}forecast.xlsx").content)).sheetnames) == 2


def test_seats_follows_the_plan_and_approval_keeps_its_forecast_off_the_documents(chair, scored, university, visit):
    def mine(rows):
        return next(row for row in rows if (row.department_id, row.pool) == (university.mine.id, ""))

    plan, said = chair.save(waitlisted=12), chair.attempt(waitlisted=12)["forecast"]
    outlook = mine(outlook_of(university.run))
    assert (outlook.basis, outlook.offers) == ("plan", said["accepted"] + said["waitlisted"])
    roster = f"rosters/{chair.submit(plan).json()['id']}/"
    Committee(visit, university.office, university.mine, 2026).send("post", f"{roster}approve/")
    kept = mine(results_of(2026, university.run)).forecasts[-1]
    assert (kept.basis, kept.expected) == ("approved", pytest.approx(said["seats"], abs=1e-4))
    assert mine(outlook_of(university.run)).basis == "decisions"
    for document in ("roster/", "notice/"):
        words = words_of(chair.page(roster + document)).lower()
        assert [word for word in ("%", "probab", "level") if word in words] == []


def test_an_extra_seat_is_needed_only_by_those_whom_the_regular_list_does_not_seat(chair, scored):
    def extra_seats(**regular_cut):
        return chair.attempt(**regular_cut)["extra"][0]["forecast"]["most_seats"]

    assert extra_seats(accepted=1000) == 0 < 0.2 < extra_seats(cutoff=100)


def test_the_seats_promised_at_the_committees_own_cut_offs_are_near_those_filled(scored, season):
    call_command("export", "cutoffs", year=2026, stdout=(out := io.StringIO()), stderr=io.StringIO())
    listed = season[season["position"].notna() & (season["pool"] == "")].groupby("department")
    chosen = read_csv(out.getvalue()).query("pool.isna()").merge(listed["total"].min().rename("cutoff").reset_index())
    assert len(chosen) == SMALL.departments
    assert chosen["expected"].sum() == pytest.approx(listed["enrolled"].sum().sum(), rel=0.05)
