from tests.support.pages import figures, table_rows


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
