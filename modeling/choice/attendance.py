"""Who is likely to attend and be put on the list. People stay away from the choices that they like least."""

import numpy as np
from scipy.special import expit

from modeling.choice.blend import LinearModel
from modeling.choice.columns import Columns, take_rows, varying_names
from modeling.choice.groups import group_sum, shrunk_mean
from modeling.choice.table import ChoiceTable
from modeling.market import on_list
from modeling.results import EVEN_PROPENSITY

FEATURES = (
    "utility",
    "relative.utility",
    "relative.ease.offered",
    "relative.ease.rejected",
    "list.size",
    "home.same",
    "home.pull_city",
    "school.share_institution",
    "field.share_subdomain",
)
CENTRING_STRENGTH = 1e-6  # next to no shrinking
DECIMALS = 3


def listing_propensities(table: ChoiceTable, columns: Columns) -> list[float]:
    """For each application of the scored year. They only compare one department's applicants with each other.

    So each feature is measured from its department's mean, and how long the lists are is left to `seats.listing`.
    """
    ours = np.flatnonzero(table.is_ours)
    intake, is_past = table.intake[ours], table.is_past[ours]
    features = {
        name: values - shrunk_mean(intake, values, CENTRING_STRENGTH)
        for name, values in take_rows({name: columns[name] for name in FEATURES}, ours).items()
    }
    is_listed = on_list(table.decision[ours])
    is_example = is_past & (group_sum(intake, is_listed) > 0)
    names = varying_names(take_rows(features, is_example))
    if not names or is_listed[is_example].all():
        return [EVEN_PROPENSITY] * np.count_nonzero(~is_past)
    examples = [features[name][is_example] for name in names]
    model = LinearModel(examples, is_listed[is_example].astype(float), table.weight[ours][is_example])
    return expit(model.log_odds([features[name][~is_past] for name in names])).round(DECIMALS).tolist()
