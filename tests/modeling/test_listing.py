import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling import synthetic
from modeling.market import on_list
from modeling.results import ListingShares
from modeling.seats.listing import Turnout, chances_of_being_listed, expected_length, forecast_shares
from tests.support.markets import synthetic_market

SHARES = ListingShares(attending=0.8, listed=0.6, listed_if_room=0.72)


@pytest.mark.parametrize(
    ("shares", "turnout", "longest", "length"),
    [
        (SHARES, Turnout(100, attending=0, out=0), None, 60),
        (SHARES, Turnout(100, attending=0, out=5), None, 60),
        (SHARES, Turnout(100, attending=0, out=60), None, 30),
        (SHARES, Turnout(100, attending=96, out=4), None, 72),
        (SHARES, Turnout(100, attending=0, out=0), 50, 50),
        (SHARES, Turnout(100, attending=0, out=0), 90, 72),
        (ListingShares(None, 0.6, 0.6), Turnout(100, attending=80, out=20), None, 60),
        (ListingShares(None, 0.6, 0.6), Turnout(100, attending=50, out=50), None, 50),
    ],
)
def test_the_length_of_a_list_worked_out_on_paper(shares, turnout, longest, length):
    assert expected_length(shares, turnout, longest) == pytest.approx(length)


@given(st.lists(st.floats(0, 1), max_size=30), st.floats(0, 1))
def test_the_chances_of_being_listed_add_up_to_the_length_and_keep_their_order(propensities, share):
    propensities = np.sort(propensities)
    chances = chances_of_being_listed(propensities, share * len(propensities))
    assert chances.sum() == pytest.approx(share * len(propensities), abs=1e-3)
    assert (np.diff(chances) >= 0).all()
    assert ((chances >= 0) & (chances <= 1)).all()


def test_the_shares_come_near_what_the_year_brings():
    market = synthetic_market(synthetic.Size(departments=6, applications=1500, years=2))
    shares = forecast_shares(market.before_outcomes(2026), 2026)
    own = market.own().query("year == 2026")
    assert own["department"].map(lambda each: shares[each].attending).mean() == pytest.approx(
        own["attended"].mean(), abs=0.04
    )
    assert own["department"].map(lambda each: shares[each].listed).mean() == pytest.approx(
        on_list(own["decision"]).mean(), abs=0.04
    )
