from dataclasses import replace
from functools import cache

import msgspec
import numpy as np
import pandas as pd
import pytest

from modeling import logistic
from modeling.paper.pooled import PooledRanker
from modeling.paper.report import PaperReport
from modeling.paper.search import PaperRanker
from modeling.pieces import pack, unpack
from modeling.ranker import SCORES
from modeling.rankers import scoring_task
from modeling.settings import Settings
from tests.support.markets import rankings, synthetic_market

FULL = Settings(variants=("paper",))
usual_market = cache(synthetic_market)


def first_piece(market, settings):
    return next(PaperRanker().split(scoring_task(market, 2026, settings)))


def first_department(market, settings):
    return PaperRanker().solve(first_piece(market, settings), 2026, settings)


@pytest.mark.parametrize(
    ("change", "systems"),
    [
        (lambda c: c, 108),
        (lambda c: c[c["year"] > 2023], 36),
        (lambda c: c.assign(location=c["location"].where(c["year"] < 2026)), 54),
    ],
)
def test_the_number_of_systems(change, systems):
    found = rankings(PaperRanker(), synthetic_market(change=change), 2026, FULL)
    assert {len(ranking.report.systems) for ranking in found} == {systems}


def test_the_order_of_applicants_decides_nothing():
    def probabilities(market):
        return np.concatenate([np.sort(each.rows["probability"]) for each in first_department(market, Settings())])

    reordered = synthetic_market(change=lambda c: c.assign(applicant=c["applicant"].str[::-1]))
    np.testing.assert_allclose(probabilities(usual_market()), probabilities(reordered), atol=1e-8)


def test_the_best_mp_wins_and_probability_follows_the_score():
    for ranking in rankings(PaperRanker(), usual_market(), 2026, FULL):
        assert ranking.report.mp == max(combination.mp for combination in ranking.report.combinations.values())
        ordered = ranking.rows.sort_values("score")
        assert ordered["probability"].is_monotonic_increasing
        assert ordered["level"].is_monotonic_increasing


def test_gaps_are_named_and_the_pooled_model_covers_them():
    market = synthetic_market(change=lambda c: c[(c["department"] != "中國文學學系") | (c["year"] >= 2025)])
    found = rankings(PaperRanker(), market, 2026, Settings(min_auc=1.0, variants=("paper",)))
    assert [ranking.report.gap for ranking in found] == ["no_history"] + ["no_system"] * 3
    assert all(ranking.rows.empty for ranking in found)
    pooled = pd.concat([ranking.rows for ranking in rankings(PooledRanker(), market, 2026, FULL)])
    assert len(pooled) == (market.own()["year"] == 2026).sum()


def test_a_target_with_one_class_is_not_fitted():
    [ranking] = first_department(synthetic_market(change=lambda c: c[c["decision"] == "accepted"]), FULL)
    assert {system.dropped for system in ranking.report.systems if system.target == "AC"} == {"too_few"}


def test_a_system_that_does_not_converge_is_dropped(monkeypatch):
    monkeypatch.setattr(logistic, "MAX_STEPS", 1)
    for ranking in first_department(usual_market(), Settings()):
        assert {system.dropped for system in ranking.report.systems} == {"not_converged"}
        assert ranking.report.gap == "no_system"


def test_a_packed_replay_gives_the_same_scores_without_the_workings():
    piece = first_piece(usual_market(), FULL)
    [scored] = PaperRanker().solve(piece, 2026, FULL)
    [replayed] = PaperRanker().solve(replace(piece, arrays=unpack(pack(piece.arrays)), replay=True), 2026, FULL)
    pd.testing.assert_frame_equal(replayed.rows, SCORES.conform(scored.rows))
    assert replayed.report == msgspec.structs.replace(scored.report, systems=(), combinations={})
    assert msgspec.json.decode(msgspec.json.encode(scored.report), type=PaperReport) == scored.report
