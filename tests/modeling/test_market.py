import numpy as np
import pytest

from modeling.market import with_implied_outcomes
from tests.support.frames import market_of_frames

PROGRAMMES = [{"institution": school, "department": "Law"} for school in ("Us", "Rival")]


def offered(school, enrolled, last_reached=None, pool=(0, 0, 0)):
    rows = [
        {"year": 2020, "applicant": i, "institution": school, "department": "Law", "decision": "waitlisted"}
        | {"position": i + 1, "enrolled": outcome, "pool": pool[i]}
        for i, outcome in enumerate(enrolled)
    ]
    quotas = [{"year": 2020, "institution": "Us", "department": "Law", "quota": 1, "last_reached": last_reached}]
    return with_implied_outcomes(market_of_frames(rows, PROGRAMMES, quotas)).choices["offered"].to_numpy()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("Us", [0, 1, 0]), [1, 1, 0]),
        (("Us", [1, 0, 0], 2), [1, 1, 0]),
        (("Us", [0, 0, 0]), [0, 0, 0]),
        (("Us", [None, None, None]), [np.nan] * 3),
        (("Rival", [0, 1, 0]), [1, 1, np.nan]),
        (("Us", [0, 0, 1], None, (0, 0, 1)), [0, 0, 1]),
    ],
)
def test_how_far_a_wait_list_got(arguments, expected):
    np.testing.assert_array_equal(offered(*arguments), expected)


def test_a_placement_answers_the_rest_of_the_list_but_silence_does_not():
    rows = [
        {"year": 2020, "applicant": applicant, "institution": school, "department": "Law", "decision": "accepted"}
        | {"enrolled": 1 if (applicant, school) == ("a", "Rival") else None}
        for applicant in "ab"
        for school in ("Us", "Rival")
    ]
    enrolled = with_implied_outcomes(market_of_frames(rows, PROGRAMMES)).choices["enrolled"]
    np.testing.assert_array_equal(enrolled, [0, 1, np.nan, np.nan])


def test_history_comes_from_ancestors_only_where_a_department_has_none():
    programmes = [{"institution": "Us", "department": name} for name in ("Oldest", "Old", "New")]
    listed = [(2018, "Oldest"), (2019, "Old"), (2020, "Old"), (2020, "New"), (2021, "New")]
    rows = [{"year": y, "applicant": "a", "institution": "Us", "department": name} for y, name in listed]
    market = market_of_frames(rows, programmes, links=[(0, 1), (1, 2)])
    [(department, history)] = market.histories(2021, market.own())
    assert department == 2
    assert history[["year", "department"]].to_numpy().tolist() == [[2018, 0], [2019, 1], [2020, 2], [2021, 2]]
