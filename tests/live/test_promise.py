"""Slow only because it takes well over a thousand lists to tell three points."""

import pytest

from tests.support.promise import all_trials, in_synthetic_market, promises_kept

pytestmark = pytest.mark.live


def test_on_simulated_markets_a_suggested_list_fills_as_it_promises():
    kept = promises_kept(all_trials(in_synthetic_market, range(90)))
    assert (kept["lists"] > 1200).all()
    assert list(kept["filled"]) == pytest.approx(list(kept["promised"]), abs=0.03)
    assert list(kept["seats_promised"]) == pytest.approx(list(kept["seats_filled"]), rel=0.05)
