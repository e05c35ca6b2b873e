"""From a contest to a probability: a logistic model and boosted trees on the logit's own answer and what is behind it."""

import numpy as np
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier

from modeling.choice.lists import Lists, total
from modeling.choice.offers import Columns, Contest, informative, matrix
from modeling.logistic import fit

SIGNALS = (
    *("list.size", "school.share_institution", "field.share_subject", "field.share_subdomain", "field.taste_lineage"),
    *("field.taste_subject", "home.share_city", "home.same", "home.pull_city", "home.pull_institution"),
    *("demand.share", "demand.growth", "demand.new", "utility"),
)
TOPICS = ("standing.", "elsewhere.", "ease.", "relative.", "record.")
RIDGE = 30.0
RECENCY = 0.1  # in a department's intercept, a year counts this much of the one after it
INTERCEPT_RIDGE = 20.0
# Nodes and weights for the integral of exp(-t) f(t) over t > 0, evenly spaced in log t.
NODES = np.exp(np.linspace(-7, 2.5, 14))
WEIGHTS = NODES * np.exp(-NODES) / (NODES @ np.exp(-NODES))


def odds_against(contest: Contest) -> tuple[np.ndarray, np.ndarray]:
    """The odds on each rival, and on "none of them", against us."""
    utility = contest.columns["utility"]
    return np.exp(contest.rival_utility - utility[contest.owner]), np.exp(-utility)


def chance_by_logit(contest: Contest) -> np.ndarray:
    """The logit's chance for us, averaged over every set of rival offers.

    1 / (1 + x) is the integral of exp(-t) exp(-t x), under which independent offers become a product.
    """
    odds, none = odds_against(contest)

    def survives(t: float) -> np.ndarray:
        each = np.log(1 - contest.offer + contest.offer * np.exp(-t * odds) + 1e-12)
        return np.exp(np.bincount(contest.owner, each, len(none)) - t * none)

    return WEIGHTS @ np.array([survives(t) for t in NODES])


def features(lists: Lists, contest: Contest) -> Columns:
    owner, rival, offer = contest.owner, contest.rival, contest.offer
    ours, (odds, none) = contest.focal[owner], odds_against(contest)
    threat, worst = offer * odds / (1 + odds), np.zeros(len(none))
    np.maximum.at(worst, owner, threat)

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(owner, values, len(none))

    return {name: values for name, values in contest.columns.items() if name in SIGNALS or name.startswith(TOPICS)} | {
        "rivals.logit": logit(chance_by_logit(contest).clip(1e-3, 1 - 1e-3)),
        "rivals.all_offer": -np.log(summed(odds) + none + 0.01),
        "rivals.mean_offer": -np.log(summed(offer * odds) + none + 0.01),
        "rivals.offers": summed(offer),
        "rivals.threat": summed(threat),
        "rivals.worst": worst,
        "rivals.no_threat": np.log(np.exp(summed(np.log1p(-0.99 * threat))) + 1e-3),
        "rivals.ours": summed(threat * lists.ours[rival]),
        "rivals.harder": summed(offer * (contest.rival_ease < contest.columns["ease.offered"][owner])),
        **{
            f"rivals.same_{t}": summed(threat * (lists.codes[t][ours] == lists.codes[t][rival]))
            for t in ("subject", "subdomain", "city")
        },
    }


def recent_shift(lists: Lists, rows: np.ndarray, score: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """An intercept for the university and a shrunken one for each department, mostly from the last year's residuals."""
    weight = np.where(fitted, RECENCY ** (lists.age[rows] - lists.age[rows][fitted].min()).clip(0), 0)
    chance, lineage = expit(score), lists.codes["lineage"][rows]
    residual, variance = weight * (np.nan_to_num(lists.enrolled[rows]) - chance), weight * chance * (1 - chance)
    overall = residual.sum() / (variance.sum() + 1)
    return overall + total(lineage, residual - overall * variance) / (total(lineage, variance) + INTERCEPT_RIDGE)


class Blend:
    """`score` is the log-odds for each of the contest's rows; `rescore` answers what-ifs about the scored year's."""

    def __init__(self, lists: Lists, contest: Contest) -> None:
        columns, past = features(lists, contest), lists.past[contest.focal]
        outcome, weight = lists.enrolled[contest.focal][past], lists.weight[contest.focal][past]
        self.names = informative(columns, past)
        raw = matrix({name: columns[name] for name in self.names} or {"nothing": np.zeros(len(past))})
        self.centre, self.spread = np.nanmean(raw[past], axis=0), np.nanstd(raw[past], axis=0) + 1e-6
        self.gaps = np.isnan(raw[past]).any(axis=0)
        self.linear = fit(self._standard(raw[past]), outcome, RIDGE, weight).weights
        self.trees = HistGradientBoostingClassifier(
            max_iter=160, learning_rate=0.05, max_leaf_nodes=14, min_samples_leaf=80, l2_regularization=30,
            max_features=0.3, max_bins=63, early_stopping=False, random_state=0,
        ).fit(np.column_stack([raw[past], self._linear(raw[past])]), outcome, sample_weight=weight)  # fmt: skip
        score = self._blend(raw)
        shift = recent_shift(lists, contest.focal, score, past)
        self.score, self.shift = score + shift, shift[~past]

    def _standard(self, raw: np.ndarray) -> np.ndarray:
        """Clipped, so that a value far outside anything seen cannot run away with the linear model."""
        return np.hstack(
            [np.nan_to_num((raw - self.centre) / self.spread).clip(-5, 5), np.isnan(raw[:, self.gaps])]
        ).astype(float)

    def _linear(self, raw: np.ndarray) -> np.ndarray:
        return self._standard(raw) @ self.linear[1:] + self.linear[0]

    def _blend(self, raw: np.ndarray) -> np.ndarray:
        linear = self._linear(raw)
        return (linear + self.trees.decision_function(np.column_stack([raw, linear]))) / 2

    def rescore(self, columns: Columns) -> np.ndarray:
        return (
            self._blend(matrix({name: columns[name] for name in self.names} or {"nothing": np.zeros(len(self.shift))}))
            + self.shift
        )
