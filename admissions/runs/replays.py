"""Replay every past year that can be, so that how far to trust a list does not rest on one year's few people.

A run itself replays only the last, since somebody is waiting for it. An idle worker does the rest once it is published.
"""

import dataclasses

import pandas as pd
from msgspec.structs import replace

from admissions.catalogue.links import read_links
from admissions.jobs import queue
from admissions.models import Job, Method, Ranking, Run, Site
from admissions.models.run_results import RankingSummary
from admissions.runs.country import with_countries
from admissions.runs.market import load_market, with_grades
from admissions.storage import bulk
from modeling import backtest
from modeling.market import Market
from modeling.rankers import ranker_named, replay_task, scoring_task
from modeling.settings import PAPER_VARIANTS
from modeling.stages import department_stages


def replay_past_years(job: Job) -> None:
    """Of the published run of the job's year, by the method that committees see first."""
    assert job.year is not None
    run = Run.objects.filter(year=job.year, published=True, is_fully_replayed=False).first()
    summaries = _summaries_with_replays(run) if run else {}
    with queue.completing(job):
        Site.lock()  # as deleting a run does
        for ranking_id, summary in summaries.items():
            Ranking.objects.filter(id=ranking_id).update(summary=summary)
        if run:
            Run.objects.filter(id=run.id).update(is_fully_replayed=True)


def _summaries_with_replays(run: Run) -> dict[int, RankingSummary]:
    """By the ranking's id."""
    judged_years, links, summaries = _replay(run), read_links(), {}
    for ranking in run.rankings.filter(method=run.lead).defer("report"):
        measures = {
            year: backtest.measure_with_ancestors(judged, ranking.department_id, links)
            for year, judged in judged_years.items()
        }
        summaries[ranking.id] = replace(
            ranking.summary, replays={year: each for year, each in measures.items() if each}
        )
    return summaries


def _years_to_replay(run: Run, market: Market) -> list[int]:
    """Not one if the season has moved on since the run: a replay would know more decisions than it did, and flatter it."""
    stages = department_stages(market, run.year)
    if any((then := run.stage_of(each)) and then.stage != now.stage for each, now in stages.items()):
        return []
    years = [year for year in market.complete_years()[1:] if year < run.year]  # a replay needs a year before it
    backtests = (each.summary.backtest for each in run.rankings.filter(method=run.lead).defer("report"))
    has_counted_levels = any(each and each.offered_by_level for each in backtests)
    return [year for year in years if not (year == run.replayed_year and has_counted_levels)]


def _replay(run: Run) -> dict[int, pd.DataFrame]:
    """By year, with the columns of `backtest.JUDGED`."""
    with bulk.snapshot():
        market = load_market(run.year)
        years = _years_to_replay(run, market)
        if run.lead == Method.CHOICE:
            market = with_grades(market, run.year)
        if run.lead == Method.MARKET:
            market = with_countries(market, years)
    task = scoring_task(market, run.year, run.settings)
    ranker, judged_years = ranker_named("paper" if run.lead in PAPER_VARIANTS else run.lead), {}
    for year in years:
        scores = [
            result.rows.assign(department=result.department)
            for piece in ranker.split(replay_task(task, year))
            for result in ranker.solve(dataclasses.replace(piece, replay=True), year, run.settings)
            if result.method == run.lead and len(result.rows)
        ]
        if scores:
            judged_years[year] = backtest.beside_outcomes(pd.concat(scores), backtest.outcomes(task.market, year))
    return judged_years
