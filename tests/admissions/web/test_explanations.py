from types import SimpleNamespace

import pytest

from admissions.reports.explanations import trust_sentence
from modeling.results import Fifths
from tests.support.pages import figures, table_rows


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ({"auc": 0.8, "offers": 90, "fifths": Fifths(0.68, 0.11)}, "7 in 10 of the top fifth enrolled, and 1 in 10"),
        ({"auc": 0.52, "offers": 90, "fifths": Fifths(0.4, 0.3)}, "no better than chance"),
        ({"auc": 0.9, "offers": 8, "fifths": Fifths(1, 0)}, "too little history"),
        (None, "too little history"),
    ],
)
def test_one_sentence_on_how_far_to_trust_a_list(result, words):
    assert words in trust_sentence(result and SimpleNamespace(**result), 2025)


def test_the_back_tests_winner_is_shown_first_and_a_screen_has_one_method(university, visit):
    run, client = university.run, visit(university.member)
    assert run.lead == max(run.backtest, key=lambda method: run.backtest[method].auc)
    for asked, shown in (("", run.lead), ("paper", "paper")):
        page = client.get(f"/departments/{university.mine.id}/2026/", {"method": asked})
        assert {row.method for row in table_rows(page)} == {shown}
        assert "Choice lists only" in page.text
    assert not run.rankings.filter(method="pooled").exists()


def test_an_applicants_page_gives_the_models_own_reasons(university, visit):
    score = university.run.rankings.get(method="choice", department=university.mine).scores.order_by("rank").last()
    client, path = visit(university.member), f"/departments/{university.mine.id}/2026/applicants/{score.applicant_id}/"
    reasons = client.get(f"/api{path}", {"method": "choice"}).json()["explanation"]["reasons"]
    assert [reason["effect"] for reason in reasons] == [reason.effect for reason in score.detail.reasons] != []
    assert reasons[0]["text"] in client.get(path, {"method": "choice"}).text
    assert client.get(path, {"method": "paper"}).context["why"] is None


def test_the_back_test_pages(university, visit):
    client = visit(university.admin)
    assert len(figures(client.get(f"/runs/{university.run.id}/backtest/"))) == 2
    assert len(table_rows(client.get(f"/runs/{university.past.id}/outcome/"), "departments_table")) == 4
    assert "Upload them in June" in client.get(f"/runs/{university.run.id}/outcome/").text
    assert len(figures(client.get(f"/departments/{university.mine.id}/2026/trust/"))) == 2
