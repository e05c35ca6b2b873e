"""Why a probability is what it is, and where the rest of it goes.

A reason is the answer to a what-if: the fitted model is asked again, with one topic made typical of the department's
applicants, or without the strongest rival's offer. The reason's effect is the real chance less that one.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from modeling.choice.blend import ScoredContests
from modeling.choice.columns import Columns
from modeling.choice.contests import Contests
from modeling.choice.features import contest_features
from modeling.choice.groups import shrunk_mean
from modeling.choice.signals import LIKING_TOPICS
from modeling.choice.table import ChoiceTable
from modeling.explaining import destinations_worth_showing, reasons_worth_showing, strongest_of_each
from modeling.results import Destination, Reason, Topic

TYPICAL_STRENGTH = 1e-6  # next to no shrinking: the typical value is the department's mean
COMPETITION_PREFIXES = ("rivals.", "relative.", "elsewhere.", "list.")


def find_reasons(table: ChoiceTable, scored: ScoredContests) -> list[tuple[Reason, ...]]:
    """Each contest's reasons, the strongest first. `scored` holds the scored year's contests only."""
    contests = scored.contests
    strongest = strongest_of_each(contests.rivals.contest, _rival_pulls(contests))
    chance = expit(scored.log_odds)
    effects = {topic: chance - scored.chances_if(features) for topic, features in _what_ifs(table, scored, strongest)}
    effects["rival"] = effects["rival"].clip(max=0)  # the trees' noise aside, a rival cannot help

    rivals = contests.rivals
    return reasons_worth_showing(effects, rivals.contest[strongest], table.department_ids(rivals.row[strongest]))


def find_destinations(table: ChoiceTable, contests: Contests, chance: np.ndarray) -> list[tuple[Destination, ...]]:
    """Where else each applicant may enrol, the likeliest first.

    The chance that they do not come is shared among the rivals and "nowhere", in the utility model's proportions.
    """
    rivals = contests.rivals
    nowhere = contests.nowhere_odds() / _expected_odds(contests)
    return destinations_worth_showing(
        rivals.contest, table.department_ids(rivals.row), _rival_pulls(contests), nowhere, chance
    )


def _what_ifs(table: ChoiceTable, scored: ScoredContests, strongest: np.ndarray) -> Iterator[tuple[Topic, Columns]]:
    """Each topic, with the features that the contests would have if it played no part."""
    contests = scored.contests
    intake = table.intake[contests.rows]
    yield "competition", _make_typical(scored.features, COMPETITION_PREFIXES, intake)
    yield "standing", _make_typical(scored.features, ("standing.",), intake)
    for topic in LIKING_TOPICS:
        yield topic, contest_features(table, _with_typical_liking(contests, topic, intake))
    yield "rival", contest_features(table, _without_offers(contests, strongest))


def _typical(values: np.ndarray, intake: np.ndarray) -> np.ndarray:
    """The department's mean in place of each known value."""
    return np.where(np.isnan(values), np.nan, shrunk_mean(intake, values, TYPICAL_STRENGTH))


def _make_typical(columns: Columns, prefixes: tuple[str, ...], intake: np.ndarray) -> Columns:
    return columns | {name: _typical(values, intake) for name, values in columns.items() if name.startswith(prefixes)}


def _with_typical_liking(contests: Contests, topic: Topic, intake: np.ndarray) -> Contests:
    """The contests with one topic's signals made typical, and also that topic's part of our utility."""
    columns = _make_typical(contests.columns, (f"{topic}.",), intake)
    part = columns[f"utility.{topic}"]
    change = _typical(part, intake) - part
    for name in ("utility", "relative.utility"):
        columns[name] = columns[name] + change
    return replace(contests, columns=columns)


def _without_offers(contests: Contests, rivals: np.ndarray) -> Contests:
    offer_chance = contests.rivals.offer_chance.copy()
    offer_chance[rivals] = 0
    return replace(contests, rivals=replace(contests.rivals, offer_chance=offer_chance))


def _expected_odds(contests: Contests) -> np.ndarray:
    """For each contest, the sum of all its options' odds: 1 for us, and each rival's times its chance of an offer."""
    of_rivals = contests.sum_over_rivals(contests.rivals.offer_chance * contests.rival_odds())
    return of_rivals + contests.nowhere_odds() + 1


def _rival_pulls(contests: Contests) -> np.ndarray:
    """Roughly the chance that each rival gets the applicant: that of its offer, times its share of the odds if so."""
    rivals, odds = contests.rivals, contests.rival_odds()
    odds_of_others = _expected_odds(contests)[rivals.contest] - rivals.offer_chance * odds
    return rivals.offer_chance * odds / (odds_of_others + odds)
