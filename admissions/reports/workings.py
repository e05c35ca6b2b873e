"""Standard errors of the published method's chosen systems. A run does not store them, so they are worked out on demand."""

from admissions.catalogue.links import ancestors_of
from admissions.models import Ranking
from admissions.runs.market import load_market
from modeling.paper.report import Winner
from modeling.paper.uncertainty import CoefficientEstimate, standard_errors


def coefficient_estimates(ranking: Ranking, winner: Winner) -> list[CoefficientEstimate] | None:
    """None if the data has changed so that it no longer gives that system."""
    year, department_id = ranking.run.year, ranking.department_id
    family = [department_id, *ancestors_of(department_id)]
    market = load_market(year, first_year=min(winner.years), applying_to=family)
    return standard_errors(market.before_outcomes(year), department_id, year, winner)
