import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

from modeling.ranks import auc, mean_rank

scores = st.lists(st.integers(0, 8), min_size=2, max_size=40).map(lambda values: np.array(values) / 7)


@given(scores)
def test_mean_rank_agrees_with_scipy(values):
    np.testing.assert_array_equal(mean_rank(values), rankdata(-values))
    np.testing.assert_array_equal(mean_rank(values, values), rankdata(-values))


@given(scores)
def test_auc_agrees_with_scikit_learn(values):
    outcome = np.arange(len(values)) % 2
    assert auc(values, outcome) == pytest.approx(roc_auc_score(outcome, values))
