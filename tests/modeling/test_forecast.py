import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import binomtest, poisson_binom

from modeling.rivals import win_rate_interval
from modeling.seats.forecast import estimate_swing, forecast
from modeling.seats.order import offer_order

chances = st.lists(st.floats(0, 1), min_size=1, max_size=40).map(np.array)


@given(chances, st.integers(0, 12))
def test_without_a_swing_it_is_the_poisson_binomial(p, quota):
    result, exact = forecast(p, quota, 0), poisson_binom(p)
    counts = np.arange(len(p) + 1)
    assert result.chance_full[-1] == pytest.approx(exact.pmf(counts)[quota:].sum(), abs=1e-4)
    assert result.filled[-1] == pytest.approx(exact.pmf(counts) @ np.minimum(counts, quota), abs=1e-3)
    assert exact.cdf(result.low[-1] - 1) < 0.0501
    assert exact.cdf(result.high[-1]) > 0.9499


@given(chances, st.integers(1, 12), st.floats(0, 1))
def test_a_longer_list_never_does_worse(p, quota, swing):
    result = forecast(p, quota, swing)
    assert all(
        (np.diff(values) >= -1e-4).all()
        for values in (result.expected, result.low, result.high, result.chance_full, result.filled)
    )
    assert result.chance_reached[:quota] == pytest.approx(1, abs=1e-5)


@given(chances, st.integers(0, 12), st.floats(0, 1), st.integers(1, 8))
def test_capping_at_the_quota_changes_no_outlook(p, quota, swing, repeats):
    whole, capped = (forecast(np.tile(p, repeats), quota * repeats, swing, is_capped) for is_capped in (False, True))
    np.testing.assert_allclose([capped.chance_full, capped.filled], [whole.chance_full, whole.filled], atol=1e-3)
    np.testing.assert_array_equal([capped.low, capped.high], np.minimum([whole.low, whole.high], whole.quota))


def test_a_long_list_with_a_swing_agrees_with_simulation():
    rng = np.random.default_rng(0)
    p = rng.beta(2, 5, 900)
    shifted = expit(logit(p) * np.sqrt(1 + 0.346 * 0.3**2) + rng.normal(0, 0.3, (8000, 1)))
    counts = (rng.random(shifted.shape) < shifted).cumsum(axis=1)
    result = forecast(p, 200, 0.3)
    np.testing.assert_allclose(result.chance_full[1:], (counts >= 200).mean(axis=0), atol=0.02)
    np.testing.assert_allclose(
        [result.low[-1], result.expected[-1], result.high[-1]],
        [*np.quantile(counts[:, -1], [0.05]), counts[:, -1].mean(), np.quantile(counts[:, -1], 0.95)],
        atol=4,
    )
    assert result.high[-1] - result.low[-1] > 3 * np.ptp([forecast(p, 200, 0).low[-1], forecast(p, 200, 0).high[-1]])


def test_no_list_is_long_enough():
    assert forecast(np.full(10, 0.3), 8, 0.2).fewest_offers(0.95) is None
    assert forecast(np.array([]), 3, 0.2).chance_full.tolist() == [0]


@pytest.mark.parametrize(("true", "expected"), [(0.1, 0.158), (0.6, 0.387)])
def test_the_swing_is_halfway_from_the_usual_to_the_back_tests(true, expected):
    misses = np.random.default_rng(0).normal(0, np.hypot(np.sqrt(100), true * 100), 2000)
    assert estimate_swing(
        expected=np.full(2000, 200), variance=np.full(2000, 100), enrolled=200 + misses
    ) == pytest.approx(expected, rel=0.06)


def test_tied_applicants_are_mixed_and_row_order_decides_nothing():
    p = np.linspace(0, 1, 101)
    ordered = p[offer_order([np.zeros(101)], p)]
    assert ordered[:20].mean() == pytest.approx(0.5, abs=0.05)
    assert p[::-1][offer_order([np.zeros(101)], p[::-1])].tolist() == ordered.tolist()


@given(st.integers(0, 30), st.integers(1, 30))
def test_wilson_agrees_with_scipy(won, lost):
    expected = binomtest(won, won + lost).proportion_ci(0.9, "wilson")
    low, high = win_rate_interval(pd.Series([won, 0]), pd.Series([lost, 0]))
    assert np.isnan([low[1], high[1]]).all()
    assert (low[0], high[0]) == pytest.approx(expected, abs=1e-4)
