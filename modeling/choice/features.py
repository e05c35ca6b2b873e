"""Each contest summed up in one row: what is known of the application itself, and how dangerous its rivals are."""

import numpy as np
from scipy.special import logit

from modeling.choice.columns import Columns
from modeling.choice.contests import Contests
from modeling.choice.table import ChoiceTable
from modeling.market import WAITLISTED

# The application's columns that are features as they stand.
OWN_FEATURES = (
    "list.size",
    "school.share_institution",
    "field.share_subject",
    "field.share_subdomain",
    "home.share_city",
    "home.same",
    "home.pull_city",
    "home.pull_institution",
    "field.taste_lineage",
    "field.taste_subject",
    "demand.share",
    "demand.growth",
    "demand.new",
    "ease.offered",
    "ease.accepted",
    "ease.rejected",
    "record.reach",
    "record.offered",
    "record.yield",
    "record.seen",
    "utility",
    "standing.decision",
    "standing.position",
    "standing.depth",
    "standing.share",
    "standing.surprise",
    "elsewhere.ability",
    "elsewhere.margin",
    "elsewhere.depth",
    "elsewhere.rejected",
    "elsewhere.accepted",
    "relative.ease.offered",
    "relative.ease.accepted",
    "relative.ease.rejected",
    "relative.utility",
)
THREAT_TRAITS = ("subject", "subdomain", "city")

# Bounds that keep logarithms finite, and features within a range that a linear model can use.
LEAST_CHANCE = 1e-3
LEAST_ODDS = 0.01
GREATEST_THREAT = 0.99
LEAST_FACTOR = 1e-12

# Nodes and weights for the integral of exp(-t) f(t) over t > 0, evenly spaced in log t.
NODES = np.exp(np.linspace(start=-7, stop=2.5, num=14))
NODE_WEIGHTS = NODES * np.exp(-NODES) / (NODES @ np.exp(-NODES))


def contest_features(table: ChoiceTable, contests: Contests) -> Columns:
    own = {name: contests.columns[name] for name in OWN_FEATURES}
    # No past offer went to the rejected, so the nearest that the models know of is the wait list.
    own["standing.decision"] = np.minimum(own["standing.decision"], WAITLISTED)
    return own | _odds_features(contests) | _threat_features(table, contests)


def chance_by_logit(contests: Contests) -> np.ndarray:
    """The utility model's chance that our offer is taken, averaged over every set of offers that the rivals may make.

    Given the offers, that chance is 1 / (1 + x), where x sums the odds against us. There are too many sets to list.
    But 1 / (1 + x) is the integral of exp(-t) exp(-t x) over t > 0, and for independent offers the mean of exp(-t x)
    is a product with one factor for each rival.
    """
    rival_odds, nowhere_odds = contests.rival_odds(), contests.nowhere_odds()
    offer_chance = contests.rivals.offer_chance
    without_offer = 1 - offer_chance + LEAST_FACTOR
    chance = np.zeros(len(contests))
    for t, weight in zip(NODES, NODE_WEIGHTS, strict=True):
        factors = without_offer + offer_chance * np.exp(-t * rival_odds)
        chance += weight * np.exp(contests.sum_over_rivals(np.log(factors)) - t * nowhere_odds)
    return chance


def _odds_features(contests: Contests) -> Columns:
    """Our log-odds by the utility model: over all sets of offers, if every rival offers, and at the mean offers."""
    rival_odds, offer_chance = contests.rival_odds(), contests.rivals.offer_chance
    other_odds = contests.nowhere_odds() + LEAST_ODDS
    return {
        "rivals.logit": logit(chance_by_logit(contests).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)),
        "rivals.all_offer": -np.log(contests.sum_over_rivals(rival_odds) + other_odds),
        "rivals.mean_offer": -np.log(contests.sum_over_rivals(offer_chance * rival_odds) + other_odds),
    }


def _threat_features(table: ChoiceTable, contests: Contests) -> Columns:
    """A rival's threat is the chance that it makes an offer and that this is preferred to ours."""
    rivals, odds = contests.rivals, contests.rival_odds()
    threat = rivals.offer_chance * odds / (1 + odds)
    worst_threat = np.zeros(len(contests))
    np.maximum.at(worst_threat, rivals.contest, threat)
    chance_of_no_threat = np.exp(contests.sum_over_rivals(np.log1p(-GREATEST_THREAT * threat)))
    is_harder_to_get = rivals.ease < contests.columns["ease.offered"][rivals.contest]
    columns = {
        "rivals.offers": contests.sum_over_rivals(rivals.offer_chance),
        "rivals.threat": contests.sum_over_rivals(threat),
        "rivals.worst": worst_threat,
        "rivals.no_threat": np.log(chance_of_no_threat + LEAST_CHANCE),
        "rivals.ours": contests.sum_over_rivals(threat * table.is_ours[rivals.row]),
        "rivals.harder": contests.sum_over_rivals(rivals.offer_chance * is_harder_to_get),
    }
    our_rows = contests.rows[rivals.contest]
    for trait in THREAT_TRAITS:
        is_alike = table.share_trait(trait, our_rows, rivals.row)
        columns[f"rivals.same_{trait}"] = contests.sum_over_rivals(threat * is_alike)
    return columns
