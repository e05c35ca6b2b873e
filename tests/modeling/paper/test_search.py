import numpy as np
import pandas as pd
import pytest

from modeling.paper.pooled import PooledRanker
from modeling.paper.search import PaperRanker
from modeling.settings import Settings
from tests.support.markets import rankings, synthetic_market

FULL = Settings(variants=("paper",))


@pytest.mark.parametrize(
    ("change", "systems"),
    [
        (lambda c: c, 108),
        (lambda c: c[c["year"] > 2023], 36),
        (lambda c: c.assign(location=c["location"].where(c["year"] < 2026)), 54),
    ],
)
def test_the_number_of_systems(change, systems):
    assert {len(r.report.systems) for r in rankings(PaperRanker(), synthetic_market(change=change), 2026, FULL)} == {
        systems
    }


def test_the_order_of_applicants_decides_nothing():
    def scores(change):
        found = rankings(PaperRanker(), synthetic_market(change=change), 2026, Settings())
        return np.concatenate([np.sort(r.rows["probability"]) for r in found if len(r.rows)])

    reverse = lambda c: c.assign(applicant=c["applicant"].str[::-1])  # noqa: E731
    np.testing.assert_allclose(scores(lambda c: c), scores(reverse), atol=1e-8)


def test_the_best_mp_wins_and_probability_follows_the_score():
    for ranking in rankings(PaperRanker(), synthetic_market(), 2026, FULL):
        assert ranking.report.mp == max(c.mp for c in ranking.report.combinations.values())
        ordered = ranking.rows.sort_values("score")
        assert ordered["probability"].is_monotonic_increasing
        assert ordered["level"].is_monotonic_increasing


def test_gaps_are_named_and_the_pooled_model_covers_them():
    market = synthetic_market(change=lambda c: c[(c["department"] != "中國文學學系") | (c["year"] >= 2025)])
    found = rankings(PaperRanker(), market, 2026, Settings(min_auc=1.0, variants=("paper",)))
    assert [r.report.gap for r in found] == ["no_history"] + ["no_system"] * 3
    assert all(r.rows.empty for r in found)
    pooled = pd.concat([r.rows for r in rankings(PooledRanker(), market, 2026, FULL)])
    assert len(pooled) == (market.own()["year"] == 2026).sum()


def test_a_target_with_one_class_is_not_fitted():
    market = synthetic_market(change=lambda c: c[c["decision"] == "accepted"])
    systems = rankings(PaperRanker(), market, 2026, FULL)[0].report.systems
    assert {s.dropped for s in systems if s.target == "AC"} == {"too_few"}
