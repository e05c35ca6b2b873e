import pytest

from admissions.models import Choice, Quota, Score
from admissions.reports.exports import export_forecast
from admissions.reports.ranked_list import ranked_scores
from admissions.seats.calls import calls_of
from admissions.seats.outlook import outlook_of
from modeling import synthetic
from tests.support.markets import SMALL
from tests.support.office import load
from tests.support.pages import figures, table_rows


def test_the_forecast_by_depth_adds_up_the_runs_probabilities_without_extra_quotas(university):
    mine = Choice.objects.filter(year=2025, department=university.mine)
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
    client, files = visit(university.office), synthetic.simulate(SMALL)
    april = client.get("/api/years/2026/seats/").json()
    assert [row["risk"] for row in april["results"]] == sorted((row["risk"] for row in april["results"]), reverse=True)
    assert {row["basis"] for row in april["results"]} == {"assumed"}
    assert april["total"]["quota"] == sum(Quota.objects.filter(year=2026).values_list("quota", flat=True))
    assert "nobody to phone" in client.get("/years/2026/calls/").text

    load({"may.csv": files.choices.drop(columns=["offered", "enrolled"])})
    assert {row.basis for row in outlook_of(university.run)} == {"decisions"}
    calls = table_rows(client.get("/years/2026/calls/"))
    assert calls
    assert all(0.25 <= call.probability <= 0.75 for call in calls)
    assert any("大學" in call.rival for call in calls)

    load({"june.csv": files.choices})
    page = client.get("/years/2026/results/")
    assert (
        page.context["total"].came
        == Choice.objects.filter(year=2026, department__institution__ours=True, enrolled=True).count()
    )
    assert all(sum(row.enrolled_by_level) == row.came for row in table_rows(page))
    assert len(figures(page)) == 2
    assert calls_of(university.run) == []


def test_an_applicant_wanted_by_several_departments_fills_one_seat_at_most(university):
    own = Choice.objects.filter(year=2025, department__institution__ours=True)
    shared = own.filter(department=university.mine, applicant__choices__department=university.other).first().applicant
    own.update(decision="rejected", enrolled=None, offered=None)
    own.filter(applicant=shared).update(decision="accepted")
    Score.objects.filter(applicant=shared).update(probability=0.9)
    decided = [row for row in outlook_of(university.past) if row.basis == "decisions"]
    assert len(decided) > 1
    assert sum(row.seats for row in decided) == pytest.approx(1, abs=0.02)
