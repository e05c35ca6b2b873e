from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import chi2
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from modeling.logistic import Sample
from modeling.paper.ensemble import first_component, probability_map, winners
from modeling.paper.metrics import Observed, gates, matrices, metric_values, predicted_positives, roc_curve
from modeling.paper.processing import fit_processing
from modeling.paper.report import Matrix, RocCurve

# true positives: the accuracy and sensitivity that Tables 9, 10 and 11 print, for A, E, AE and EA
TABLES = [
    *[(37, 0.65, 0.45), (47, 0.73, 0.57), (43, 0.69, 0.52), (33, 0.62, 0.40)],
    *[(36, 0.64, 0.44), (41, 0.68, 0.50), (48, 0.73, 0.59), (33, 0.62, 0.40)],
    *[(38, 0.65, 0.46), (42, 0.69, 0.51), (46, 0.72, 0.56), (33, 0.62, 0.40)],
]


@pytest.mark.parametrize(("tp", "accuracy", "sensitivity"), TABLES)
def test_tables_9_to_11(tp, accuracy, sensitivity):
    observed = np.zeros(255)
    observed[82 - tp : 164 - tp] = 1
    matrix = matrices("AC", np.linspace(1, 0, 255), 82, {"AC": Observed.of(observed), "EN": Observed.of(observed)})["A"]
    assert (matrix.tp, round(matrix.accuracy, 2), round(matrix.sensitivity, 2)) == (tp, accuracy, sensitivity)


def test_each_target_competes_on_its_own_two_matrices():
    observed = {"AC": Observed.of(np.array([1.0, 1, 1, 0])), "EN": Observed.of(np.array([0.0, 1, 0, 0]))}
    probability = np.array([0.9, 0.8, 0.2, 0.1])
    assert matrices("AC", probability, 2, observed) == {"A": Matrix(2, 0, 1, 1), "AE": Matrix(1, 1, 0, 2)}
    assert matrices("EN", probability, 2, observed) == {"E": Matrix(1, 1, 0, 2), "EA": Matrix(2, 0, 1, 1)}


def test_unknown_outcomes_are_left_out_of_a_matrix():
    observed = {"AC": Observed.of(np.array([1.0, np.nan, 0, 1])), "EN": Observed.of(np.full(4, np.nan))}
    assert matrices("AC", np.array([0.9, 0.8, 0.2, 0.1]), 2, observed) == {"A": Matrix(1, 0, 1, 1)}


@pytest.mark.parametrize(
    ("quota", "expected"),
    [(0, [0, 0, 0, 0]), (0.5, [0, 0.5, 0, 0]), (1, [0, 1, 0, 0]), (2, [0.5, 1, 0, 0.5]), (4, [1] * 4), (9, [1] * 4)],
)
def test_a_tie_across_the_edge_of_the_quota_shares_the_seats_left(quota, expected):
    assert predicted_positives(np.array([0.5, 0.9, 0.1, 0.5 + 1e-12]), quota).tolist() == expected


def test_hosmer_lemeshow_by_the_textbook():
    rng = np.random.default_rng(0)
    probability = np.sort(rng.random(100))
    outcome = (rng.random(100) < probability).astype(float)
    observed, expected = outcome.reshape(10, 10).sum(axis=1), probability.reshape(10, 10).sum(axis=1)
    statistic = ((observed - expected) ** 2 * (1 / expected + 1 / (10 - expected))).sum()
    sample = Sample(probability[:, None], outcome, np.ones(100))
    assert gates(probability, sample)[1] == pytest.approx(chi2.sf(statistic, 8))
    assert gates((probability > 0.5) * 0.5 + 0.2, sample)[1] is None


@pytest.mark.parametrize("seed", range(5))
def test_the_gates_are_the_same_with_equal_rows_merged(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(1, 9, (200, 2)) / 20
    probability = x.sum(axis=1)  # so different rows tie as well
    outcome = (rng.random(200) < probability).astype(float)
    merged = Sample.of(x, outcome)
    assert len(merged.x) < 100
    area, p_value = gates(merged.x.sum(axis=1), merged)
    assert area == pytest.approx(roc_auc_score(outcome, probability.round(9)))
    assert p_value == pytest.approx(gates(probability, Sample(x, outcome, np.ones(200)))[1])


def test_roc_curve():
    assert roc_curve(np.array([0.9, 0.5, 0.5, 0.1]), np.array([1.0, 1, 0, 0])) == RocCurve(
        (0, 0, 0.5, 1), (0, 0.5, 1, 1)
    )


def test_a_tie_goes_to_the_first_system_and_a_failed_one_never_wins():
    def system(tp, dropped=""):
        return SimpleNamespace(dropped=dropped, metrics=metric_values({"E": Matrix(tp, 9 - tp, 9 - tp, tp)}))

    systems = [system(9, "auc"), system(4), system(6), system(6)]
    best = winners(systems)
    assert list(best) == ["E-accuracy", "E-sensitivity"]
    assert all(winner is systems[2] for winner in best.values())


@pytest.mark.parametrize("seed", range(5))
def test_processings_and_pc1_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, 8)) @ rng.random((8, 8))
    np.testing.assert_allclose(fit_processing("scaling", x).apply(x), MinMaxScaler().fit_transform(x), atol=1e-12)
    components = PCA(0.95).fit_transform(StandardScaler().fit_transform(x))
    np.testing.assert_allclose(fit_processing("pca", x).apply(x), components, atol=1e-9)
    weights = first_component(x)[1]
    np.testing.assert_allclose(np.abs(weights), np.abs(PCA(1).fit(x).components_[0]))
    assert weights.sum() > 0


def test_the_probability_map_never_slopes_down():
    score, enrolled = np.arange(8.0), np.array([1.0, 1, 0, 1, 0, 0, 0, 0])
    assert probability_map(score, enrolled).predict(score[:, None]) == pytest.approx([3 / 8] * 8)
    rising = probability_map(-score, enrolled).predict(-score[:, None])
    assert (np.diff(rising) < 0).all()
    assert rising.sum() == pytest.approx(3)
