import pandas as pd

from modeling.synthetic import OURS, Size, simulate
from tests.support.markets import SMALL


def test_the_default_market_has_the_papers_shape_and_obeys_placement():
    files = simulate(Size(years=1))
    own = files.choices[files.choices["institution"] == OURS]
    assert own["department"].nunique() == 34
    assert 7500 < len(own) < 8800
    assert files.choices.groupby("applicant")["enrolled"].sum().max() == 1
    assert (own["enrolled"] <= own["offered"]).all()
    assert (own.groupby("department")["enrolled"].sum() - files.quotas.set_index("department")["quota"]).max() == 0


def test_a_seed_decides_everything():
    pd.testing.assert_frame_equal(simulate(SMALL, seed=3).choices, simulate(SMALL, seed=3).choices)
    assert not simulate(SMALL, seed=3).choices.equals(simulate(SMALL, seed=4).choices)


def test_undecided_hides_only_the_last_year():
    known = simulate(SMALL).undecided().choices.groupby("year")[["decision", "enrolled"]].count()
    assert (known.iloc[:-1] > 0).all(axis=None)
    assert known.iloc[-1].sum() == 0
