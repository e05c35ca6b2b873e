"""How deep a list like each department's went last year, learnt from all the other departments.

One list's depth is much luck, and the simulation has errors of its own. So the country's last depths are regressed on
what this year's lists and the simulation say about each department, and each gets the answer that its own depth had no part in.
"""

import numpy as np
from scipy import sparse
lazy from sklearn.ensemble import ExtraTreesRegressor  # slow to import
lazy from sklearn.linear_model import Ridge
lazy from sklearn.model_selection import KFold, cross_val_predict
lazy from sklearn.preprocessing import OneHotEncoder, scale

from modeling.choice.groups import count_pairs
from modeling.seats.market.season import Season

FEWEST_EXAMPLES = 100
FEWEST_SEATS = 3
HALF_TRUSTED_SEATS = 15
FOLDS = 10
RIDGE = 1.5
# Beside a school's indicator, a larger scale is penalised less.
FEATURE_SCALE, SUBJECT_SCALE = 3, 0.6
FOREST = {"n_estimators": 200, "min_samples_leaf": 4, "max_features": 0.5, "bootstrap": True, "oob_score": True}


def typical_depths(season: Season, simulated: np.ndarray) -> np.ndarray | None:
    """`simulated` are depths that last year's had no part in. None if too few of those are on file."""
    seats, applicants = season.seats.clip(min=1), np.bincount(season.department, minlength=len(season.seats))
    is_example = ~np.isnan(season.last_depth) & (seats >= FEWEST_SEATS) & (applicants > 0)
    if is_example.sum() < FEWEST_EXAMPLES:
        return None
    offers_per_seat = np.log1p(season.last_depth / seats)[is_example]
    weighting = {"sample_weight": (seats / (seats + HALF_TRUSTED_SEATS))[is_example]}
    features = np.column_stack([np.log1p(simulated / seats), np.log(seats), *_of_lists(season, applicants.clip(min=1))])

    school, subject = (OneHotEncoder().fit_transform(codes[:, None]) for codes in (season.school, season.subject))
    design = sparse.hstack([FEATURE_SCALE * scale(features), school, SUBJECT_SCALE * subject], format="csr")
    linear = Ridge(RIDGE).fit(design[is_example], offers_per_seat, **weighting).predict(design)
    folds = KFold(FOLDS, shuffle=True, random_state=0)
    linear[is_example] = cross_val_predict(
        Ridge(RIDGE), design[is_example], offers_per_seat, cv=folds, params=weighting
    )

    features = np.column_stack([features, linear])
    forest = ExtraTreesRegressor(**FOREST, random_state=0).fit(features[is_example], offers_per_seat, **weighting)
    predicted = forest.predict(features)
    predicted[is_example] = forest.oob_prediction_
    return seats * np.expm1(predicted)


def _of_lists(season: Season, applicants: np.ndarray) -> list[np.ndarray]:
    """How crowded and how high a department is, and how long, high and single-minded its applicants' lists are."""
    person, department = season.person, season.department
    list_size = np.bincount(person)[person]
    above_the_list = season.level[department] - np.bincount(person, season.level[department])[person] / list_size
    in_same_school = count_pairs(person, season.school[department])
    of_choices = [np.log(list_size), list_size == 1, above_the_list, in_same_school]
    means = [np.bincount(department, values, len(applicants)) / applicants for values in of_choices]
    return [np.log(applicants / season.seats.clip(min=1)), season.level, season.is_public, *means]
