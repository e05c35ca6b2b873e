import pandas as pd

from modeling.synthetic import OURS, Size, simulate
from tests.support.markets import SMALL


def test_the_default_market_has_the_papers_shape_and_obeys_placement():
    files = simulate(Size(years=1))
    own = files.choices[files.choices["institution"] == OURS]
    quotas = files.quotas.set_index(["department", "pool"])["quota"]
    empty = quotas - own.groupby(["department", "pool"])["enrolled"].sum()
    assert own["department"].nunique() == 34
    assert 7500 < len(own) < 8800
    assert 3 < len(own) / quotas.xs("", level="pool").sum() < 3.4
    assert 0.15 < 1 - own["attended"].mean() < 0.25
    assert files.choices.groupby("applicant")["enrolled"].sum().max() == 1
    assert (own["enrolled"] <= own["offered"]).all()
    assert empty.min() == 0
    assert 3 < (empty.xs("", level="pool") > 0).sum() < 17
    assert own.duplicated(["applicant", "department"]).any()
    assert {"withdrawn", "rejected"} < set(own["decision"])
    assert 0 < own["gave_up"].sum() < own["registered"].sum() < own["enrolled"].sum()


def test_a_seed_decides_everything():
    pd.testing.assert_frame_equal(simulate(SMALL, seed=3).choices, simulate(SMALL, seed=3).choices)
    assert not simulate(SMALL, seed=3).choices.equals(simulate(SMALL, seed=4).choices)


def test_undecided_hides_only_the_last_year():
    known = simulate(SMALL).undecided().choices.groupby("year")[["decision", "enrolled"]].count()
    assert (known.iloc[:-1] > 0).all(axis=None)
    assert known.iloc[-1].sum() == 0
