"""From a contest's features to log-odds: the mean of a logistic model and boosted trees, fitted on our past offers.

The logistic model is steady where examples are few. The trees, which also see its answer, add what is not linear.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier

from modeling import logistic
from modeling.choice.columns import Columns, take_rows, varying_names
from modeling.choice.contests import Contests
from modeling.choice.effort import Effort
from modeling.choice.features import contest_features
from modeling.choice.groups import group_sum
from modeling.choice.table import ChoiceTable, recency_weights
from modeling.choice.trees import BoostedTrees

LINEAR_RIDGE = 30.0
FURTHEST = 5  # standard deviations: a value far outside anything seen must not run away with the linear model
LEAST_SPREAD = 1e-6
TOTAL_LEARNING_RATE = 8.0  # shared evenly among the trees
TREE_SETTINGS = {"max_leaf_nodes": 14, "min_samples_leaf": 80, "l2_regularization": 30, "max_features": 0.3}

SHIFT_DECAY = 0.1  # in a shift, a year counts this much of the one after it
UNIVERSITY_SHIFT_RIDGE = 1.0
DEPARTMENT_SHIFT_RIDGE = 20.0


class LinearModel:
    """A logistic model on standardised columns. An unknown value counts as the mean, with an effect of its own."""

    def __init__(self, columns: list[np.ndarray], enrolled: np.ndarray, weight: np.ndarray) -> None:
        self.means = [np.nanmean(values) for values in columns]
        self.spreads = [np.nanstd(values) + LEAST_SPREAD for values in columns]
        self.has_gaps = [np.isnan(values).any() for values in columns]
        inputs = np.array(self._inputs(columns), dtype=float).T
        self.intercept, *self.slopes = logistic.fit(inputs, enrolled, LINEAR_RIDGE, weight).weights

    def _inputs(self, columns: list[np.ndarray]) -> list[np.ndarray]:
        inputs = []
        for values, mean, spread, has_gaps in zip(columns, self.means, self.spreads, self.has_gaps, strict=True):
            is_unknown = np.isnan(values)
            standardised = ((values - mean) / spread).clip(-FURTHEST, FURTHEST)
            standardised[is_unknown] = 0
            inputs.append(standardised)
            if has_gaps:
                inputs.append(is_unknown)
        return inputs

    def log_odds(self, columns: list[np.ndarray]) -> np.ndarray:
        log_odds = np.full(len(columns[0]), self.intercept)
        for slope, values in zip(self.slopes, self._inputs(columns), strict=True):
            log_odds += slope * values
        return log_odds


class Blend:
    """Both models, fitted on the features that vary among the examples."""

    def __init__(self, examples: Columns, enrolled: np.ndarray, weight: np.ndarray, effort: Effort) -> None:
        self.names = varying_names(examples)
        columns = self._columns(examples)
        self.linear = LinearModel(columns, enrolled, weight)
        linear_log_odds = self.linear.log_odds(columns).astype(np.float32)
        tree_count = effort.blend_trees(len(enrolled))
        estimator = HistGradientBoostingClassifier(
            max_iter=tree_count, learning_rate=TOTAL_LEARNING_RATE / tree_count, **TREE_SETTINGS
        )
        self.trees = BoostedTrees(estimator, [*columns, linear_log_odds], enrolled, weight)

    def _columns(self, features: Columns) -> list[np.ndarray]:
        if not self.names:  # a constant column, with which both models give everybody the past yield
            return [np.zeros(len(features["utility"]), np.float32)]
        return [features[name].astype(np.float32, copy=False) for name in self.names]

    def linear_log_odds(self, features: Columns) -> np.ndarray:
        return self.linear.log_odds(self._columns(features))

    def log_odds(self, features: Columns) -> np.ndarray:
        columns = self._columns(features)
        by_linear = self.linear.log_odds(columns)
        by_trees = self.trees.predict([*columns, by_linear.astype(np.float32)])
        return (by_linear + by_trees) / 2


@dataclass(frozen=True)
class ScoredContests:
    """Contests with their features and log-odds. Those are the blend's answer plus `shift`: see `recent_shift`."""

    contests: Contests
    features: Columns
    blend: Blend
    shift: np.ndarray
    log_odds: np.ndarray

    def select(self, is_kept: np.ndarray) -> ScoredContests:
        features = take_rows(self.features, is_kept)
        contests = self.contests.select(is_kept)
        return ScoredContests(contests, features, self.blend, self.shift[is_kept], self.log_odds[is_kept])

    def chances_if(self, features: Columns) -> np.ndarray:
        """The chances that the same contests would get with other features."""
        return expit(self.blend.log_odds(features) + self.shift)


def score_contests(table: ChoiceTable, contests: Contests, effort: Effort) -> ScoredContests:
    """Fit the blend on the past contests, and score all of them."""
    features = contest_features(table, contests)
    is_past = table.is_past[contests.rows]
    past_rows = contests.rows[is_past]
    blend = Blend(take_rows(features, is_past), table.enrolled[past_rows], table.weight[past_rows], effort)
    log_odds = blend.log_odds(features)
    shift = recent_shift(table, contests.rows, log_odds, is_past)
    return ScoredContests(contests, features, blend, shift, log_odds + shift)


def recent_shift(table: ChoiceTable, rows: np.ndarray, log_odds: np.ndarray, is_example: np.ndarray) -> np.ndarray:
    """What to add to each row's log-odds for how far off they were lately, in the university and in its department.

    Tastes drift, and a model of several years lags behind. Each of the two shifts is one Newton step for an intercept
    with a ridge, mostly on the last year's examples.
    """
    weight = recency_weights(table.years_ago[rows], is_example, SHIFT_DECAY)
    chance = expit(log_odds)
    residual = weight * (np.nan_to_num(table.enrolled[rows]) - chance)
    variance = weight * chance * (1 - chance)
    university_shift = residual.sum() / (variance.sum() + UNIVERSITY_SHIFT_RIDGE)

    lineage = table.trait("lineage")[rows]
    residual_left = group_sum(lineage, residual - university_shift * variance)
    department_shift = residual_left / (group_sum(lineage, variance) + DEPARTMENT_SHIFT_RIDGE)
    return university_shift + department_shift
