import pytest

from admissions.models import Job, Run
from admissions.operations.idle import refresh_reports_when_idle
from admissions.reports.trust import Trust, trust_sentences
from modeling import synthetic
from tests.support.markets import SMALL
from tests.support.office import load, work
from tests.support.pages import figures, words_of


@pytest.mark.parametrize(
    ("offered", "came", "beat_yield", "words", "sentences"),
    [
        (50, (10, 35), True, "70% came at level 5 (35 of 50), and 20% at level 1 (10 of 50)", 1),
        (50, (20, 24), True, "no better than chance", 2),
        (50, (35, 10), True, "no better than chance", 2),
        (50, (0, 0), True, "no better than chance", 2),
        (50, (10, 35), False, "no more accurate than", 2),
        (18, (7, 13), True, "too few to tell", 1),
    ],
)
def test_what_is_said(offered, came, beat_yield, words, sentences):
    said = trust_sentences(Trust([2024, 2025], (offered,) * 5, (came[0], 5, 5, 5, came[1]), beat_yield))
    assert (words in said, said.count("."), "2024, 2025" in said) == (True, sentences, True)


def be_idle():
    for _ in range(4):
        refresh_reports_when_idle()
        work()


def test_sentence_and_chart_count_the_same_offers_over_every_year_that_can_be_replayed(university, visit):
    client, path = visit(university.member), f"/departments/{university.mine.id}/2026/"
    assert "Replayed on 2025" in client.get(path).text
    be_idle()
    assert Job.objects.filter(kind="replay", state="done").count() == 2

    choices = synthetic.simulate(SMALL).choices.query(
        "institution == @synthetic.OURS and department == @university.mine.name"
    )
    years = sorted(set(choices["year"]))[1:-1]
    offers = choices.query("year in @years and offered == 1").groupby("applicant")["enrolled"].max()
    trust = Trust.of(
        university.run.rankings.get(department=university.mine, method=university.run.lead), university.run
    )
    assert (trust.years, sum(trust.offered), sum(trust.came)) == (years, len(offers), offers.sum())
    page = client.get(f"{path}trust/")
    bars = figures(page)[0].data[0].y
    assert (
        f"{bars[-1]:.0%} came at level 5 ({trust.came[-1]} of {trust.offered[-1]}), and {bars[0]:.0%} at"
        in words_of(page)
    )
    plain, _details, statistics = words_of(page).partition("For statisticians")
    assert [("AUC" in text, "Log loss" in text) for text in (plain, statistics)] == [(False, False), (True, True)]


def test_a_run_is_not_flattered_by_decisions_that_came_after_it(university):
    Run.objects.filter(id=university.past.id).update(published=False)
    load({"may.csv": synthetic.simulate(SMALL).since(2026).unplaced().choices})
    be_idle()
    assert Job.objects.filter(kind="replay", state="done").count() == 1
    assert not any(ranking.summary.replays for ranking in university.run.rankings.all())
