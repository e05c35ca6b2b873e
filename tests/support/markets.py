"""Synthetic markets for tests."""

from dataclasses import replace

from modeling import synthetic
from modeling.rankers import scoring_task
from tests.support.frames import known_market

SMALL = synthetic.Size(departments=4, applications=700, years=4)
TINY = synthetic.Size(departments=2, applications=150, years=3)  # where no figure matters


def synthetic_market(size=SMALL, seed=0, change=lambda choices: choices):
    files = synthetic.simulate(size, seed=seed)
    return known_market(replace(files, choices=change(files.choices)))


def rankings(ranker, market, year, settings):
    pieces = ranker.split(scoring_task(market, year, settings))
    return [ranking for piece in pieces for ranking in ranker.solve(piece, year, settings)]
