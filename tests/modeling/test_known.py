from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling import backtest, synthetic
from modeling.known import what_is_known
from modeling.market import UNDECIDED
from modeling.results import Stage
from tests.support.frames import known_market, market_of_frames
from tests.support.scoring import all_rows, at_stage, score
from tests.support.thinning import THINNINGS, thinned

PROGRAMMES = [{"institution": school, "department": "Law"} for school in ("Us", "Rival")]
NAN = np.nan


def known(rows, quota=1, last_reached=None):
    rows = [
        {"year": 2020, "applicant": i, "institution": "Us", "department": "Law"} | row for i, row in enumerate(rows)
    ]
    quotas = [{"year": 2020, "institution": "Us", "department": "Law", "quota": quota, "last_reached": last_reached}]
    return what_is_known(market_of_frames(rows, PROGRAMMES, quotas))


def wait_list(enrolled, school="Us", **more):
    """One accepted applicant who declined, and then these."""
    waiting = [
        {"decision": "waitlisted", "position": i + 1, "enrolled": came} | more for i, came in enumerate(enrolled)
    ]
    return [{"decision": "accepted", "enrolled": 0}, *(row | {"institution": school} for row in waiting)]


@pytest.mark.parametrize(
    ("rows", "options", "offered"),
    [
        (wait_list([0, 1, 0]), {}, [1, 1, 0]),
        (wait_list([1, 0, 0]), {"last_reached": 2}, [1, 1, 0]),
        (wait_list([0, 1, 0]), {"quota": 2}, [1, 1, 1]),
        (wait_list([1, 1, *[0] * 20]), {"quota": 3}, [1, 1, *[0] * 20]),
        (wait_list([None, None, None]), {}, [NAN] * 3),
        (wait_list([0, 1, 0], position=None), {"quota": 2}, [1, 1, 1]),
        (wait_list([0, 1, 0], "Rival"), {}, [1, NAN, NAN]),
        (wait_list([1, 0, 1], "Rival"), {}, [1, 1, NAN]),
    ],
)
def test_how_far_a_wait_list_got(rows, options, offered):
    np.testing.assert_array_equal(known(rows, **options).market.choices["offered"][1:], offered)


def test_a_wait_list_with_no_order_has_as_many_offers_as_it_reached_and_is_not_judged_by():
    result = known(wait_list([0, 0, 1, 0, 0, 0, 0], position=None), last_reached=4)
    assert ([each.gap for each in result.lists], result.market.choices["offered"].sum()) == (["no_positions"], 1 + 4)
    assert backtest.outcomes(result.market, 2020)["offered"].isna().all()


def test_total_scores_give_a_wait_list_its_order():
    rows = [
        row | {"total": total} for row, total in zip(wait_list([0, 1, 0], position=None), (9, 6, 7, 8), strict=True)
    ]
    assert known(rows).market.choices["offered"].tolist() == [1, 0, 1, 1]


def test_whoever_gave_up_our_seat_was_placed_in_it():
    [law] = known([{"decision": "accepted", "gave_up": 1}, {"decision": "accepted", "enrolled": 0}], quota=2).lists
    assert (law.placed, law.offers, law.gap) == (1, 2, "")


@pytest.mark.parametrize("mark", [{"decision": "withdrawn"}, {"decision": "accepted", "enrolled": 1}, {"attended": 0}])
def test_one_mark_is_no_announcement_and_no_outcome(mark):
    result = known([mark, *[{}] * 30], quota=10)
    assert [(each.has_announced, each.has_outcomes, each.placed) for each in result.lists] == [(False, False, None)]
    assert (result.market.choices["decision"] == UNDECIDED).all()
    assert result.market.complete_years() == []


def test_somebody_on_two_lists_is_one_application_that_took_the_seat():
    entries = [
        {"decision": "accepted", "enrolled": 0},
        {"decision": "waitlisted", "position": 1, "enrolled": 1, "pool": 1},
    ]
    result = known(
        [*(entry | {"applicant": 0} for entry in entries), {"decision": "accepted", "enrolled": 1, "pool": 0}]
    )
    assert [each.placed for each in result.lists] == [1, 1]
    assert result.market.choices["enrolled"].tolist() == [1, 1]


@cache
def season(seed):
    return synthetic.simulate(synthetic.Size(departments=6, applications=1300, years=3), seed=seed)


@settings(max_examples=40)
@given(st.integers(0, 3), st.sampled_from(list(THINNINGS)))
def test_a_thinned_year_gives_no_wrong_count_offer_or_outcome(seed, way):
    files = season(seed).since(2026)
    whole, thin = (
        what_is_known(market_of_frames(each.choices, each.programmes, each.quotas, synthetic.OURS))
        for each in (files, thinned(files, synthetic.OURS, 2026, way))
    )
    for truly, said in zip(whole.lists, thin.lists, strict=True):
        assert said.placed in (truly.placed, None)
    for column in ("offered", "enrolled"):
        truth, said = whole.market.own()[column], thin.market.own()[column]
        assert (truth != said)[said.notna() & ~thin.market.own()["is_estimated"]].sum() <= 0.02 * len(truth), column


@cache
def mean_probability(way, years):
    files = thinned(season(0).since(2026 - years), synthetic.OURS, 2025, way)
    april = at_stage(known_market(files), 2026, Stage.LISTS)
    return all_rows(score("choice", april, 2026))["probability"].mean() if april.complete_years() else None


@pytest.mark.parametrize("way", THINNINGS)
def test_a_thinned_year_leaves_the_probabilities_unbiased_or_is_left_out(way):
    if (thin := mean_probability(way, years=1)) is None:
        thin = mean_probability(way, years=2)
    assert thin == pytest.approx(mean_probability("as it is", years=1), abs=0.05)


def test_a_year_that_has_estimated_offers_gives_way_to_a_whole_one():
    files = thinned(season(0), synthetic.OURS, 2025, "no positions on wait lists")
    assert known_market(files).before_outcomes(2026).complete_years() == [2024]
    assert known_market(files.since(2025)).before_outcomes(2026).complete_years() == [2025]
