import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from modeling import logistic
from modeling.logistic import NotConverged, Sample, distinct_rows, fit, fit_path, solver
from tests.support.plain_loop import plain_fit, plain_stepwise

SHAPES = ["plain", "separated", "collinear", "repeated"]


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


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(8))
def test_probabilities_agree_with_scikit_learn(shape, seed):
    x, y = sample(seed, shape)
    np.testing.assert_allclose(fit(x, y).predict(x), plain_fit(x, y, 1e-12)[0], atol=1e-6, rtol=0)


@pytest.mark.parametrize("seed", range(8))
def test_without_a_penalty_it_is_the_maximum_that_statsmodels_finds(seed):
    x, y = sample(seed, n=300)
    x = x[:, :4]
    np.testing.assert_allclose(
        fit(x, y, penalty=0).weights, sm.Logit(y, sm.add_constant(x)).fit(disp=0).params, atol=1e-6
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_stepwise_keeps_what_brute_force_keeps(shape, seed):
    x, y = sample(seed, shape)
    costs = (2.0, np.log(len(y)))
    for cost, result in zip(costs, fit_path(Sample.of(x, y), costs)[1:], strict=True):
        assert np.flatnonzero(result.kept).tolist() == plain_stepwise(x, y, cost, 1e-12)
        np.testing.assert_allclose(result.predict(x), plain_fit(x[:, result.kept], y, 1e-12)[0], atol=1e-6)


def test_of_two_equal_columns_the_later_goes():
    x, y = sample(1)
    assert fit_path(Sample.of(x[:, [0, 0]], y), (2.0,))[1].kept.tolist() == [True, False]


def test_no_columns_gives_the_base_rate():
    x, y = sample(1)
    assert fit_path(Sample.of(x[:, :0], y), (2.0,))[1].predict(x[:, :0]) == pytest.approx(y.mean())


@pytest.mark.parametrize("columns", range(1, 10))
def test_the_gradient_vanishes_at_any_width_and_with_weights(columns):
    rng = np.random.default_rng(columns)
    x = 3 * rng.normal(size=(101, columns))
    y = (rng.random(101) < expit(x.sum(axis=1))).astype(float)
    weight = rng.random(101)
    result = fit(x, y, penalty=0.5, weight=weight)
    residual = weight * (y - result.predict(x))
    assert residual.sum() == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose(residual @ x, 0.5 * result.weights[1:], atol=1e-9)


@pytest.mark.parametrize("outcome", [0.0, 1.0])
def test_one_outcome_only_is_predicted_for_everybody(outcome):
    x, _y = sample(1)
    assert fit(x, np.full(len(x), outcome)).predict(x) == pytest.approx(outcome, abs=1e-9)


def test_a_fit_that_runs_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr(logistic, "MAX_STEPS", 2)
    with pytest.raises(NotConverged, match="120 rows and 5 columns"):
        fit(*sample(1))


def test_a_refit_that_does_not_converge_leaves_the_full_fit_standing(monkeypatch):
    def failing_drop(problem, current, *_limits):
        return problem, current._replace(status=solver.Status.NOT_CONVERGED)

    monkeypatch.setattr("modeling.logistic.eliminate", solver.eliminate.py_func)  # compiled code sees no patch
    monkeypatch.setattr(solver, "_cheapest_drop", failing_drop)
    x, y = sample(1, n=40)
    full, stepwise = fit_path(Sample.of(x, y), (2.0,))
    assert stepwise is None
    np.testing.assert_allclose(full.predict(x), plain_fit(x, y, 1e-12)[0], atol=1e-6)


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_value_out_of_range_gives_no_fit(value):
    x, y = sample(1)
    x[0, 0] = value
    with pytest.raises(NotConverged):
        fit(x, y)


def test_rows_that_share_a_fingerprint_are_not_merged():
    x = np.array([[1e30, 0.0], [1e30, 1.0], [1e30, 0.0]])
    distinct, position = distinct_rows(x)
    np.testing.assert_array_equal(distinct[position], x)
