import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

from modeling.ranks import auc, mean_rank, seat_shares

scores = st.lists(st.integers(0, 8), min_size=2, max_size=40).map(lambda values: np.array(values) / 7)


@given(scores)
def test_mean_rank_agrees_with_scipy(values):
    np.testing.assert_array_equal(mean_rank(values), rankdata(-values))
    np.testing.assert_array_equal(mean_rank(values, values), rankdata(-values))


@given(scores, st.integers(0, 50))
def test_seat_shares_fill_the_quota(values, quota):
    assert seat_shares(values, quota).sum() == pytest.approx(min(quota, len(values)))


@given(scores)
def test_auc_agrees_with_scikit_learn(values):
    outcome = np.arange(len(values)) % 2
    assert auc(values, outcome) == pytest.approx(roc_auc_score(outcome, values))


def test_a_tie_across_the_edge_shares_the_seats_left():
    assert seat_shares(np.array([0.9, 0.5, 0.5 + 1e-12, 0.5, 0.5, 0.1]), 2).tolist() == [1, 0.25, 0.25, 0.25, 0.25, 0]
