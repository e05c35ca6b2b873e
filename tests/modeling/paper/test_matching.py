import numpy as np
import pytest

from modeling.market import ACCEPTED, REJECTED, UNDECIDED, WAITLISTED
from modeling.paper.matching import levels, matching_performance, trend_rates, trends


@pytest.mark.parametrize("decision", [UNDECIDED, WAITLISTED])
def test_the_papers_levels_for_246(decision):
    expected = [5] * 49 + [4] * 49 + [3] * 49 + [2] * 49 + [1] * 50
    assert levels(-np.arange(246.0), np.full(246, decision)).tolist() == expected


def test_the_rejected_take_the_level_that_their_score_falls_into():
    score = np.array([*range(10), 99, 4.5, -1])
    assert levels(score, np.array([ACCEPTED] * 10 + [REJECTED] * 3)).tolist() == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 3, 1]


def test_equal_scores_share_a_level():
    assert set(levels(np.ones(10), np.zeros(10))) == {3}


def test_the_papers_mp():
    assert matching_performance([3, 12, 13, 23, 31]) == pytest.approx(3.60)
    assert matching_performance([0, 0, 1, 1, 2]) == 6


def test_trends_use_a_quarter_of_the_sample_sd():
    assert trends([0.2, 1.0, 1.23, 1.3, 2.8]) == ["D", "I", "I", "U", "U"]


def test_two_downward_trends_do_not_match():
    assert trend_rates(list("UIDU"), list("UIDD")) == (0.25, 0.5)
