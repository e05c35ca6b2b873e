import pandas as pd
import pytest
from django.db import IntegrityError, transaction

from admissions.core.errors import Refused
from admissions.models import Applicant, Choice, Job, JobData, Run, Score
from admissions.operations.execute import execute
from admissions.runs import control
from admissions.runs.progress import failures_of
from admissions.runs.staleness import is_stale
from admissions.seats import publishing
from modeling import synthetic
from modeling.paper.search import PaperRanker
from tests.support.markets import SMALL, TINY
from tests.support.office import exported, load, synthetic_files, train, work

FILES = synthetic.simulate(SMALL)


def every_method(files):
    with transaction.atomic():
        load(files)
        run = train()
        table = pd.concat([exported(run, method) for method in run.methods])
        transaction.set_rollback(True)
    return table


def test_shuffling_the_rows_changes_no_result():
    files = synthetic_files()
    shuffled = {name: frame.sample(frac=1, random_state=1) for name, frame in files.items()}
    pd.testing.assert_frame_equal(every_method(files), every_method(shuffled), check_exact=True)


def test_the_scored_years_outcomes_change_nothing_and_call_for_no_retrain():
    load(synthetic_files(FILES.unplaced()))
    before = train()
    load(synthetic_files(FILES))
    assert not is_stale(before)
    after = train()
    for method in before.methods:
        pd.testing.assert_frame_equal(exported(before, method), exported(after, method), check_exact=True)


def test_every_applicant_is_ranked_and_a_stand_in_is_labelled():
    choices = FILES.undecided().choices.query("department != '中國文學學系' or year == 2026")
    load(synthetic_files() | {"choices.csv": choices})
    table = exported(train(method="paper"), "paper")
    assert len(table) == Choice.objects.filter(year=2026, department__institution__ours=True).count()
    assert set(table["method"][table["department"] == "中國文學學系"]) == {"pooled"}
    assert set(table["method"][table["department"] != "中國文學學系"]) == {"paper"}


def test_one_departments_failure_does_not_sink_the_rest(monkeypatch):
    load(synthetic_files())
    broken = Choice.objects.filter(department__institution__ours=True).first().department
    solve = PaperRanker.solve
    monkeypatch.setattr(
        PaperRanker, "solve", lambda self, piece, *a: 1 / 0 if piece.department == broken.id else solve(self, piece, *a)
    )
    run = train(method="paper")
    assert run.state == "finished"
    assert {failure.department for failure in failures_of(run)} == {broken.name}
    assert exported(run, "paper").groupby("department")["method"].first().value_counts().to_dict() == {
        "paper": 3,
        "pooled": 1,
    }


def test_a_year_without_history_fails_with_its_reason():
    load(synthetic_files())
    run = train(2023, "choice")
    assert (run.state, run.jobs.get().error) == ("failed", "no_history")
    with pytest.raises(Refused, match="no applicants"):
        train(2030)
    with pytest.raises(Refused, match="criteria year"):
        train(criteria_lag=2)


def test_one_past_year_and_no_catalogue_are_enough():
    load(
        {"choices.csv": FILES.choices[FILES.choices["year"] >= 2025].drop(columns="location")},
        institution=synthetic.OURS,
    )
    run = train()
    assert list(run.inputs.lacking) == ["college", "domain", "subdomain", "city", "sector", "kind", "location"]
    assert exported(run)["probability"].nunique() > 10


def test_publishing_replaces_and_can_go_back_and_scores_outlive_their_data():
    load(synthetic_files())
    first, second = train(method="paper-bic"), train(method="paper-bic")
    scores = list(Score.objects.order_by("id").values())
    for run in (first, second, first):
        publishing.publish(run, "")
        assert Run.objects.get(published=True) == run
    last = FILES.undecided().choices.query("year == 2026")
    load({"few.csv": last[last["applicant"] == last["applicant"].iloc[0]]}, remove="year")
    assert is_stale(first)
    assert list(Score.objects.order_by("id").values()) == scores
    assert len(exported(first)) == Score.objects.filter(ranking__run=first, ranking__method="pooled").count()


def test_starting_twice_gives_one_run_and_cancelling_leaves_nothing():
    load(synthetic_files())
    run = control.start(2026, None, "")
    assert control.start(2026, None, "") == run
    with pytest.raises(Refused, match="Another run"):
        control.start(2026, "paper-aic", "")
    for _ in range(3):
        execute(run.jobs.filter(state="queued").earliest("id").id)
    assert Score.objects.exists()
    control.cancel(run, "")
    work()
    assert (Score.objects.count(), JobData.objects.count(), Job.objects.filter(state__in=Job.OPEN).count()) == (0, 0, 0)
    with pytest.raises(Refused):
        publishing.publish(Run.objects.get(), "")


def test_a_replay_is_reused_only_on_unchanged_data():
    files = synthetic.simulate(TINY).undecided()
    load(synthetic_files(files))
    first, second = train(), train()
    assert first.backtest == second.backtest != {}
    assert not second.jobs.filter(year=2025, attempts__gt=0).exists()
    load({"moved.csv": files.choices.query("year == 2024").assign(location="花蓮縣")})
    assert train().jobs.filter(year=2025, attempts__gt=0).exists()


@pytest.mark.parametrize(
    "change", [{"decision": "maybe"}, {"position": 0}, {"enrolled": True}, {"decision": "rejected", "enrolled": True}]
)
def test_the_database_itself_refuses_impossible_choices(change):
    load({"2024.csv": "applicant,institution,department\n1,Us,Law\n1,Us,Art\n"}, institution="Us")
    with pytest.raises(IntegrityError), transaction.atomic():
        Applicant.objects.get().choices.update(**change)
