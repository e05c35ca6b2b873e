from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import roc_auc_score

from modeling import synthetic
from modeling.choice import bars, grades
from modeling.choice.table import ChoiceTable
from tests.support.markets import synthetic_market

YEAR = 2026


@pytest.fixture(scope="module")
def market():
    """Every other department offers its seats by maths alone, and the rest by English."""
    market = synthetic_market(synthetic.Size(departments=4, applications=1500, years=3))
    choices, people = market.choices, market.choices["applicant"].unique()
    marks = pd.DataFrame(np.random.default_rng(0).normal(10, 2, (len(people), 2)), people, ["maths", "english"])
    deciding = marks.loc[choices["applicant"]].to_numpy()[np.arange(len(choices)), market.department_rows % 2]
    return replace(market, choices=choices.assign(offered=(deciding > 10.5).astype(float)), grades=marks)


def table_of(market):
    return ChoiceTable(market.before_outcomes(YEAR), YEAR)


def people_of(market, year):
    return market.choices.loc[market.choices["year"] == year, "applicant"].unique()


@pytest.mark.parametrize("graded_years", [(2024, 2025, 2026), (2025, 2026)])
def test_a_bar_learns_which_subject_its_department_looks_at(market, graded_years):
    graded = np.concatenate([people_of(market, year) for year in graded_years])
    columns = grades.read_grades(table_of(replace(market, grades=market.grades.loc[graded])))

    assert (np.isnan(columns[grades.MARGIN]) == ~market.choices["year"].isin(graded_years)).all()
    for year in graded_years:
        rows = (market.choices["year"] == year).to_numpy()
        by_bar, by_mean = (
            roc_auc_score(market.choices["offered"][rows], columns[name][rows])
            for name in (grades.MARGIN, grades.SHARE_BELOW)
        )
        assert by_bar > by_mean + 0.05


def test_an_easier_exam_changes_nothing(market):
    easier = market.grades.copy()
    easier.loc[people_of(market, YEAR), "maths"] = 3 + 1.5 * easier["maths"]
    before, after = (grades.read_grades(table_of(replace(market, grades=each))) for each in (market.grades, easier))
    pd.testing.assert_frame_equal(pd.DataFrame(before), pd.DataFrame(after), atol=0.02)


def test_a_past_years_margins_owe_nothing_to_its_own_offers(market):
    is_2025 = (market.choices["year"] == 2025).to_numpy()
    upside_down = market.choices.assign(offered=market.choices["offered"].mask(is_2025, lambda offered: 1 - offered))
    before, after = (
        grades.read_grades(table_of(replace(market, choices=each)))[grades.MARGIN]
        for each in (market.choices, upside_down)
    )
    np.testing.assert_array_equal(before[is_2025], after[is_2025])
    assert np.abs(before - after)[~is_2025].mean() > 0.5


def test_a_subject_that_was_not_taken_leaves_a_margin_and_no_grades_at_all_leave_none(market):
    without_maths, without_any = people_of(market, YEAR)[:2]
    marks = market.grades.drop(without_any)
    marks.loc[without_maths, "maths"] = np.nan
    table = table_of(replace(market, grades=marks))
    assert (np.isnan(grades.read_grades(table)[grades.MARGIN]) == (table.applicant_id == without_any)).all()


def test_the_bars_gradient_agrees_with_finite_differences(market):
    table, random = table_of(market), np.random.default_rng(1)
    groups = bars._groups_of_departments(table)[:, :12]
    offers = bars.PastOffers(table, groups, random.normal(size=(len(table), 3)).astype(np.float32), np.arange(200))
    weights = random.normal(0, 0.2, groups.shape[1] * 3)
    by_differences = approx_fprime(weights, lambda each: offers.value_and_gradient(each)[0], 1e-3)
    np.testing.assert_allclose(offers.value_and_gradient(weights)[1], by_differences, rtol=0.02, atol=0.5)


@pytest.mark.parametrize(("share_kept", "odds"), [(1, 1), (0.8, 0.64), (0.4, 1.3**-2)])
def test_a_larger_crowd_lowers_the_odds_of_an_offer_up_to_a_limit(market, share_kept, odds):
    now = market.choices[market.choices["year"] == YEAR]
    kept = people_of(market, YEAR)[: round(share_kept * now["applicant"].nunique())]
    last_year = now[now["applicant"].isin(kept)].assign(year=YEAR - 1, applicant=lambda rows: rows["applicant"] + 10**6)
    table = table_of(replace(market, choices=pd.concat([last_year, now], ignore_index=True)))

    never, even, surely = grades.in_this_years_crowd(table, np.array([0, 0.5, 1]))
    assert (never, surely) == (0, pytest.approx(1))
    assert even / (1 - even) == pytest.approx(odds, abs=0.05)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("offered", [0.0, 1.0, np.nan])
@pytest.mark.parametrize("marks", [lambda all_: all_, lambda all_: all_ * 0 + 15, lambda all_: all_.iloc[::400]])
def test_offers_or_grades_that_teach_nothing_break_nothing(market, offered, marks):
    table = table_of(replace(market, choices=market.choices.assign(offered=offered), grades=marks(market.grades)))
    assert not any(np.isinf(values).any() for values in grades.read_grades(table).values())
