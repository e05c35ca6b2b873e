import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.logistic import fit, fit_path
from tests.support.plain_loop import plain_fit, plain_stepwise

seeds = st.integers(0, 10**6)


def sample(seed, shape="plain", n=120, k=5):
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.normal(size=(n, k - 2)), rng.integers(0, 4, n), np.arange(n) % 17 == 0])
    y = (rng.random(n) < 1 / (1 + np.exp(-x[:, 0] - 0.4 * x[:, 1]))).astype(float)
    if shape == "separated":
        y = (x[:, 0] > 0).astype(float)
    if shape == "collinear":
        x = np.column_stack([x, x[:, 0] + x[:, 1], 2 * x[:, 2]])
    if shape == "repeated":
        x = x.round()
    return x, y


@pytest.mark.parametrize("shape", ["plain", "separated", "collinear", "repeated"])
@given(seed=seeds)
@settings(max_examples=15)
def test_probabilities_agree_with_scikit_learn(shape, seed):
    x, y = sample(seed, shape)
    np.testing.assert_allclose(fit(x, y).predict(x), plain_fit(x, y, 1e-12)[0], atol=1e-6, rtol=0)


@given(seeds)
@settings(max_examples=15)
def test_without_a_penalty_it_is_the_maximum_that_statsmodels_finds(seed):
    x, y = sample(seed, n=300)
    x = x[:, :4]
    np.testing.assert_allclose(
        fit(x, y, penalty=0).weights, sm.Logit(y, sm.add_constant(x)).fit(disp=0).params, atol=1e-6
    )


@pytest.mark.parametrize("shape", ["plain", "separated", "collinear", "repeated"])
@given(seed=seeds)
@settings(max_examples=4)
def test_stepwise_keeps_what_brute_force_keeps(shape, seed):
    x, y = sample(seed, shape)
    costs = (2.0, np.log(len(y)))
    for cost, result in zip(costs, fit_path(x, y, costs)[1:], strict=True):
        assert np.flatnonzero(result.kept).tolist() == plain_stepwise(x, y, cost, 1e-12)
        np.testing.assert_allclose(result.predict(x), plain_fit(x[:, result.kept], y, 1e-12)[0], atol=1e-6)


def test_of_two_equal_columns_the_later_goes():
    x, y = sample(1)
    assert fit_path(x[:, [0, 0]], y, (2.0,))[1].kept.tolist() == [True, False]


def test_no_columns_gives_the_base_rate():
    x, y = sample(1)
    assert fit_path(x[:, :0], y, (2.0,))[1].predict(x[:, :0]) == pytest.approx(y.mean())
