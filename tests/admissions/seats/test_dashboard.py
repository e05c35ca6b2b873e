import pytest
from django.db.models import Count

from admissions.imports import corrections
from admissions.models import Choice, Quota, Score, Site, Statement
from admissions.reports.exports import export_forecast, export_results, export_seats
from admissions.reports.ranked_list import ranked_scores
from admissions.seats import publishing
from admissions.seats.outlook import outlook_of
from modeling import synthetic
from modeling.results import Stage
from tests.support.markets import SMALL
from tests.support.office import exported, load, train
from tests.support.pages import figures, table_rows, words_of


def test_the_forecast_by_depth_adds_up_the_runs_probabilities_without_extra_quotas(university):
    mine = Choice.objects.filter(year=2025, department=university.mine)
    mine.exclude(pool="").delete()
    mine.filter(decision="accepted", position=1).update(pool="外加")
    mine.filter(decision="accepted", position=2).update(decision="withdrawn")
    ranking = university.past.rankings.get(department=university.mine, method="choice")
    listed = (
        ranked_scores([ranking])
        .filter(decision__in=["accepted", "waitlisted"], pool="")
        .order_by("decision", "position")
    )
    table = export_forecast(university.past, [ranking])
    assert list(table)[:6] == ["department", "offers", "expected", "low", "high", "chance_full"]
    assert table["offers"].tolist() == list(range(1, listed.count() + 1))
    assert table["expected"].iloc[9] == pytest.approx(sum(score.probability for score in listed[:10]), abs=1e-5)


def test_the_dashboard_through_a_year(university, visit):
    client, files = visit(university.office), synthetic.simulate(SMALL).since(2026)
    april = client.get("/api/years/2026/seats/").json()
    assert [row["risk"] for row in april["results"]] == sorted((row["risk"] for row in april["results"]), reverse=True)
    assert {row["basis"] for row in april["results"]} == {"assumed"}
    assert april["total"]["quota"] == files.quotas.query("pool == ''")["quota"].sum()
    assert {(row["basis"], row["seats"]) for row in april["extra"]} == {("no_applicants", None)}
    assert "nobody to phone" in client.get("/years/2026/calls/").text

    load({"may.csv": files.unplaced().choices})
    may = client.get("/api/years/2026/seats/").json()
    assert {row["basis"] for row in may["results"]} == {"decisions"}
    assert 0 < sum(row["seats"] or 0 for row in may["extra"]) < files.quotas.query("pool != ''")["quota"].sum()
    assert "awaits a retrain" in client.get("/years/2026/").text
    for _double_click in range(2):
        publishing.publish(university.run, "")

    load({"june.csv": files.choices})
    ours = files.choices.query("institution == @synthetic.OURS and pool == ''")
    page = client.get("/years/2026/results/")
    said = [statement.expected for statement in page.context["total"].statements]
    assert said == pytest.approx([april["total"]["seats"], may["total"]["seats"]])
    assert all(sum(row.enrolled_by_level) == row.placed for row in table_rows(page))
    assert len(figures(page)) == 2
    results = export_results(2026)
    assert (
        results[["placed", "gave_up", "registered"]].sum().tolist()
        == ours[["enrolled", "gave_up", "registered"]].sum().tolist()
    )
    assert (results["placed"] + results["empty"] == results["quota"]).all()
    assert results[["first_forecast", "last_forecast"]].sum().tolist() == pytest.approx(said)

    assert export_seats(university.run)["risk"].isna().all()
    assert "Risk of" not in client.get("/years/2026/seats/").text
    assert "retrain" not in client.get("/years/2026/").text
    publishing.publish(university.run, "")
    assert Statement.objects.filter(year=2026).count() == 2


def test_a_file_of_our_intake_alone_gives_the_same_results_and_a_partial_one_gives_none(university):
    ours = synthetic.simulate(SMALL).since(2026).choices.query("institution == @synthetic.OURS and pool == ''")
    placed = ours[ours["enrolled"] == 1]
    intake = placed[["year", "applicant"]].assign(placement=placed["department"])
    load({"some.csv": intake[::2]}, partial_intake=True)
    assert export_results(2026)["placed"].isna().all()
    assert export_seats(university.run)["risk"].notna().all()
    load({"all.csv": intake})
    results = export_results(2026).set_index("department")
    assert results["placed"].to_dict() == placed.groupby("department").size().to_dict()
    assert results[["gave_up", "registered"]].isna().all(axis=None)

    load({"gave_up.csv": placed[["year", "applicant", "department"]][:8].assign(狀態="放棄入學")})
    assert export_results(2026)[["placed", "gave_up"]].sum().tolist() == [len(placed), 8]


def test_a_few_marks_by_hand_are_neither_decisions_nor_outcomes(university):
    first, second = Choice.objects.filter(year=2026, department=university.mine)[:2]
    first.decision, first.position, first.enrolled, second.decision = "accepted", 1, True, "withdrawn"
    corrections.correct(2026, [(first, ["decision", "position", "enrolled"]), (second, ["decision"])], "")
    assert set(export_seats(university.run)["basis"]) == {"assumed"}
    assert export_results(2026)["placed"].isna().all()
    assert train(method="choice").stage_of(university.mine.id).stage == Stage.LISTS


def test_seats_leaves_no_department_out_and_marks_a_quota_that_it_assumed(university, visit):
    quota = Quota.objects.get(year=2026, department=university.mine, pool="")
    last_years, quota.quota = quota.quota, None
    corrections.correct(2026, [(quota, ["quota"])], "")
    lists = f"applicant,institution,department\nlate,{synthetic.OURS},Late"
    load(
        {"2026 quotas.csv": "department,quota\nEmpty,7\nLate,3", "2026 lists.csv": lists},
        answers={"Empty": "new", "Late": "new"},
    )
    seats = export_seats(university.run).set_index("department")
    assert seats.loc[university.mine.name, ["quota", "quota_assumed"]].tolist() == [last_years, 1]
    assert seats.loc["Empty", ["quota", "basis", "expected", "risk"]].tolist() == [7, "no_applicants", 0, 1]
    assert (seats.at["Late", "basis"], seats.loc["Late", ["expected", "risk"]].isna().all()) == ("unscored", True)
    words = words_of(visit(university.office).get("/years/2026/seats/"))
    assert f"Assumed {last_years}" in words
    assert "not in these totals: 1" in words


def test_known_absentees_leave_the_ranked_list_and_the_forecast(university, visit):
    mine = Choice.objects.filter(year=2026, department=university.mine)
    numbers = list(mine.values_list("applicant__number", flat=True))
    rows = "".join(f"{number},{university.mine.name},缺考\n" for number in numbers[20:])
    load({"2026.csv": "applicant,department,decision\n" + rows})
    page = visit(university.member).get(f"/departments/{university.mine.id}/2026/")
    assert {row.number for row in table_rows(page)} == set(numbers[:20])
    assert f"{len(numbers) - 20} absent" in words_of(page)
    [row] = [row for row in outlook_of(university.run) if (row.department_id, row.pool) == (university.mine.id, "")]
    assert (row.basis, 3 < row.seats <= row.high <= 20, row.risk) == ("assumed", True, 1)
    again = exported(train(method="choice")).query("department == @university.mine.name")
    assert (again["rank"].tolist(), again["matching_level"].value_counts().tolist()) == (list(range(1, 21)), [4] * 5)


def test_a_late_applicant_is_found_and_every_page_of_the_run_says_that_it_is_older(university, visit):
    load({"2026.csv": f"applicant,name,department\n777,Late,{university.mine.name}"})
    client, path = visit(university.member), f"/departments/{university.mine.id}/2026/"
    assert "777 Late Not scored" in words_of(client.get(path, {"q": "777"}))
    [late] = client.get(f"/api{path}ranking/").json()["unscored"]
    assert "Not scored" in client.get(f"{path}applicants/{late['id']}/").text
    for page in ("", "plans/", "trust/", "workings/", f"applicants/{late['id']}/"):
        assert "The data has changed since" in client.get(path + page).text, page


def test_an_applicant_wanted_by_several_departments_fills_one_seat_at_most(university):
    own = Choice.objects.filter(year=2026, department__institution__ours=True)
    shared = own.values("applicant").annotate(lists=Count("id")).filter(lists=2)[0]["applicant"]
    own.update(decision="rejected")
    own.filter(applicant=shared).update(decision="accepted")
    Score.objects.filter(applicant=shared).update(probability=0.9)
    Site.advance()
    assert sum(row.seats or 0 for row in outlook_of(university.run)) == pytest.approx(1, abs=0.02)
