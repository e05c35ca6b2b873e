import numpy as np
import pytest

from admissions.models import Choice, Score
from admissions.reports.paper import compare_with_paper
from modeling import synthetic
from tests.support.markets import SMALL
from tests.support.office import load, train
from tests.support.pages import figures, table_rows


def test_a_departments_workings(university, visit):
    client, path = visit(university.member), f"/departments/{university.mine.id}/2025/workings/"
    page = client.get(path, {"method": "paper-aic"})
    assert len(table_rows(page, "systems_table")) == 36
    assert len(figures(page)) == 4
    assert len(figures(page)[0].data) == 2
    report = client.get(f"/api{path}", {"method": "paper-aic"}).json()["report"]
    for name, combination in report["combinations"].items():
        passed = [s for s in report["systems"] if s["combination"] == name and not s["dropped"]]
        for winner in combination["winners"]:
            assert winner["value"] == pytest.approx(
                max(s["metrics"].get(winner["metric"], 0) for s in passed), abs=1e-4
            )
    assert all(
        (s["auc"] > 0.65 and (s["hosmer_lemeshow"] or 0) > 0.05) == (not s["dropped"])
        for s in report["systems"]
        if s["auc"]
    )


def test_table_13_fills_in_when_outcomes_arrive_and_the_run_stays_as_it_was(university, visit):
    assert {variant.trending_up for variant in compare_with_paper(university.run).variants} == {None}
    scores = list(Score.objects.order_by("id").values_list("probability", "level"))
    load({"choices.csv": synthetic.simulate(SMALL).choices})
    client = visit(university.office)
    full = client.get(f"/api/runs/{university.run.id}/paper/").json()["variants"][0]
    performances = []
    for row in full["departments"]:
        enrolled = Score.objects.filter(
            ranking__run=university.run, ranking__method="paper", ranking__department=row["department"],
            applicant__choices__department=row["department"], applicant__choices__enrolled=True,
        )  # fmt: skip
        performances.append(enrolled.filter(level__gte=4).count() / (enrolled.filter(level__lte=2).count() or 0.5))
    assert [row["scored_mp"] for row in full["departments"]] == performances
    assert full["trending_up"] == np.mean(np.array(performances) > 1 + np.std(performances, ddof=1) / 4)
    assert len(figures(client.get(f"/runs/{university.run.id}/paper/"))) == 2
    assert list(Score.objects.order_by("id").values_list("probability", "level")) == scores


def test_a_runs_settings_reach_the_search(university):
    run = train(
        method="paper-bic", min_auc=0.5, min_hosmer_lemeshow=0, quota_factor=2, criteria_lag=2, modelling_lags=[3]
    )
    report = run.rankings.get(department=university.mine, method="paper-bic").report
    assert (report.criteria_year, report.quota) == (2024, 2 * university.mine.quotas.get(year=2024, pool="").quota)
    assert {system.years for system in report.systems} == {(2023,)}
    assert any(system.auc < 0.65 and not system.dropped for system in report.systems)


@pytest.mark.parametrize("method", ["paper", "paper-bic"])
def test_standard_errors_are_worked_out_on_demand_for_the_very_system_that_won(university, visit, method):
    client, path = visit(university.member), f"/departments/{university.mine.id}/2026/workings/standard-errors/"
    report = university.run.rankings.get(department=university.mine, method=method).report
    for name, combination in report.combinations.items():
        for winner in combination.winners[::2]:
            page = client.get(path, {"method": method, "combination": name, "winner": winner.metric})
            estimates = table_rows(page)
            assert [each.term for each in estimates] == [each.term for each in winner.coefficients]
            assert all(each.standard_error > 0 for each in estimates)
            assert "do not allow for the selection" in page.text
    Choice.objects.filter(year__lt=2025, department=university.mine, position__lt=9).delete()
    assert "The data has changed" in client.get(path, {"method": method}).text
