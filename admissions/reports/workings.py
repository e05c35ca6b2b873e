"""Standard errors of the published method's chosen systems. A run does not store them, so they are worked out on demand."""

from admissions.models import Link, Ranking
from admissions.runs.market import load_market
from admissions.storage import bulk
from modeling.market import LINKS, ancestors
from modeling.paper.report import Winner
from modeling.paper.uncertainty import CoefficientEstimate, standard_errors


def coefficient_estimates(ranking: Ranking, winner: Winner) -> list[CoefficientEstimate] | None:
    """None if the data has changed so that it no longer gives that system."""
    year, department_id = ranking.run.year, ranking.department_id
    links = LINKS.conform(bulk.read(Link.objects.all(), *LINKS.columns))
    family = [department_id, *ancestors(links, department_id)]
    market = load_market(year, first_year=min(winner.years), applying_to=family)
    return standard_errors(market.before_outcomes(year), department_id, year, winner)
