from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from msgspec import structs

from modeling.logistic import fit
from modeling.paper.features import list_features
from modeling.paper.report import Coefficient
from modeling.paper.search import PaperRanker
from modeling.paper.uncertainty import standard_errors
from modeling.rankers import scoring_task
from modeling.settings import Settings
from tests.support.markets import synthetic_market

YEAR = 2026


@pytest.fixture(scope="module")
def market():
    return synthetic_market()


@pytest.fixture(scope="module")
def rankings(market):
    piece = next(PaperRanker().split(scoring_task(market, YEAR, Settings())))
    return PaperRanker().solve(piece, YEAR, Settings())


@pytest.fixture
def department(rankings):
    return rankings[0].department


@pytest.fixture
def winners(rankings):
    """One of each kind that won anything."""
    return {
        (winner.processing, winner.location, winner.combination): winner
        for ranking in rankings
        for combination in ranking.report.combinations.values()
        for winner in combination.winners
    }.values()


def only_lists_of(market, department, years):
    choices = market.choices
    applied = choices.loc[(choices["department"] == department) & choices["year"].isin(years), "applicant"]
    return replace(market, choices=choices[choices["applicant"].isin(applied)].reset_index(drop=True))


def test_a_winner_is_rebuilt_from_its_own_applicants_lists(market, department, winners):
    assert {winner.processing for winner in winners} >= {"none", "pca"}
    for winner in winners:
        estimates = standard_errors(only_lists_of(market, department, [*winner.years, YEAR]), department, YEAR, winner)
        assert tuple(Coefficient(estimate.term, estimate.value) for estimate in estimates) == winner.coefficients
        assert all(0 < estimate.standard_error < np.inf for estimate in estimates)


def test_well_conditioned_errors_are_those_of_a_plain_fit(market, department, winners):
    years, terms = (2023, 2024), ["choices", "universities"]
    own = market.own()
    rows = own[(own["department"] == department) & own["year"].isin(years) & own["enrolled"].notna()]
    x, y = list_features(market).loc[rows["applicant"], terms].to_numpy(), rows["enrolled"].to_numpy()
    winner = structs.replace(
        next(iter(winners)),
        combination="A",
        years=years,
        location=False,
        processing="none",
        target="EN",
        coefficients=tuple(map(Coefficient, ["intercept", *terms], fit(x, y).weights.round(5), strict=True)),
    )
    errors = [estimate.standard_error for estimate in standard_errors(market, department, YEAR, winner)]
    np.testing.assert_allclose(errors, sm.Logit(y, sm.add_constant(x)).fit(disp=0).bse, rtol=3e-3)  # the ridge


def test_there_are_no_errors_once_the_data_has_changed(market, department, winners):
    winner = next(iter(winners))
    choices = market.choices
    modelled = choices[(choices["department"] == department) & choices["year"].isin(winner.years)]

    def errors_without(applicants):
        erased = replace(market, choices=choices[~choices["applicant"].isin(applicants)])
        return standard_errors(erased, department, YEAR, winner)

    assert errors_without([]) is not None
    assert errors_without(modelled["applicant"].iloc[:3]) is None
    assert errors_without(modelled["applicant"]) is None
    assert errors_without(choices["applicant"]) is None
    renamed = structs.replace(winner, coefficients=(*winner.coefficients, Coefficient("count:Closed", 1.0)))
    assert standard_errors(market, department, YEAR, renamed) is None
