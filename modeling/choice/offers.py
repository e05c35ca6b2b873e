"""Each of our applications with its rivals, and the chance that each of those makes an offer, at one stage."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

from modeling.choice.history import EASES
from modeling.choice.lists import Lists, shrunk_mean, tally, total
from modeling.choice.utility import availability
from modeling.market import ACCEPTED, REJECTED, UNDECIDED, WAITLISTED, WITHDRAWN

Columns = dict[str, np.ndarray]
MOST_PAIRS = 150_000
ABOUT_RIVAL = (
    *("standing.decision", "standing.depth", "standing.position", "standing.share", "standing.surprise"),
    *(
        "elsewhere.depth",
        "elsewhere.rejected",
        "elsewhere.margin",
        "ease.offered",
        "ease.rejected",
        "relative.ease.offered",
    ),
    *("record.reach", "record.offered", "record.seen", "demand.growth", "list.size"),
)
ABOUT_US = (
    "standing.decision",
    "standing.depth",
    "standing.share",
    "ease.offered",
    "relative.ease.offered",
    "record.offered",
)


@dataclass(frozen=True)
class Contest:
    """`focal` are rows of ours, with their `columns`. Each pair has its `owner` (a position in `focal`) and its `rival` row."""

    focal: np.ndarray
    columns: Columns
    owner: np.ndarray
    rival: np.ndarray
    rival_utility: np.ndarray
    rival_ease: np.ndarray
    offer: np.ndarray

    def only(self, keep: np.ndarray) -> "Contest":
        pairs, columns = keep[self.owner], {name: values[keep] for name, values in self.columns.items()}
        about_pairs = (values[pairs] for values in (self.rival, self.rival_utility, self.rival_ease, self.offer))
        return Contest(self.focal[keep], columns, (keep.cumsum() - 1)[self.owner[pairs]], *about_pairs)


def merit_rank(lists: Lists, decision: np.ndarray) -> np.ndarray:
    """The place on one list made of the accepted and then the wait-listed."""
    accepted = total(lists.intake, decision == ACCEPTED)
    return np.select(
        [decision == ACCEPTED, decision == WAITLISTED], [lists.position, accepted + lists.position], np.nan
    )


def _standing(lists: Lists, known: Columns, decision: np.ndarray) -> Columns:
    """Where the applicant stands on this list, and on their other lists."""
    position = np.select(
        [decision == ACCEPTED, decision == WAITLISTED], [-(lists.position**-0.5), np.log1p(lists.position)], np.nan
    )
    depth = position - known["record.reach"]
    share = pd.Series(merit_rank(lists, decision)).groupby(lists.intake).rank().to_numpy() / tally(lists.intake)
    decided = np.where(decision == UNDECIDED, np.nan, 1.0)
    ability, depth_elsewhere = lists.rest(-share - known["ease.offered"]), lists.rest(depth)
    return {
        "standing.decision": decided * decision,
        "standing.position": position,
        "standing.depth": depth,
        "standing.share": share,
        "standing.surprise": depth - shrunk_mean(lists.intake, depth - depth_elsewhere, np.ones(lists.rows), 5, 0.0),
        "elsewhere.ability": ability,
        "elsewhere.margin": ability + known["ease.offered"],
        "elsewhere.depth": depth_elsewhere,
        "elsewhere.rejected": lists.rest(decided * (decision == REJECTED)),
        "elsewhere.accepted": lists.rest(decided * (decision == ACCEPTED)),
    }


def matrix(columns: Columns, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    return np.column_stack([values[rows] for values in columns.values()]).astype(np.float32)


def informative(columns: Columns, rows: np.ndarray) -> list[str]:
    """The columns that vary among these rows."""
    return [
        name
        for name, values in columns.items()
        if len(known := values[rows][~np.isnan(values[rows])]) and np.ptp(known * 1.0) > 1e-6
    ]


def contest(lists: Lists, known: Columns, visible: np.ndarray) -> Contest:
    """Only the decisions of the `visible` rows are read."""
    decision = np.where(visible, lists.decision, UNDECIDED)
    columns = known | _standing(lists, known, decision)
    columns |= {f"relative.{name}": known[name] - lists.rest(known[name]) for name in (*EASES, "utility")}
    focal = np.flatnonzero(lists.ours & (~lists.past | ((lists.offered == 1) & ~np.isnan(lists.enrolled))))
    owner, rival = lists.companions(focal)
    ours = focal[owner]

    def about(pairs: np.ndarray) -> Columns:
        a, b = ours[pairs], rival[pairs]
        return (
            {name: columns[name][b] for name in ABOUT_RIVAL}
            | {f"our.{name}": columns[name][a] for name in ABOUT_US}
            | {f"gap.{name}": columns[name][b] - columns[name][a] for name in (*EASES, "utility")}
            | {
                f"same.{t}": lists.codes[t][a] == lists.codes[t][b]
                for t in ("institution", "subject", "subdomain", "city")
            }
        )

    offer = (decision[rival] == ACCEPTED).astype(float)
    open_ = ~np.isin(decision[rival], (ACCEPTED, REJECTED, WITHDRAWN))
    training = np.flatnonzero(open_ & lists.past[ours])
    training = training[:: len(training) // MOST_PAIRS + 1]
    offered, examples = availability(lists)[rival[training]], about(training)
    offer[open_] = offered.mean() if len(offered) else 0.5
    if names := informative(examples, np.arange(len(training))):
        model = HistGradientBoostingRegressor(
            max_iter=50, learning_rate=0.18, min_samples_leaf=100, max_bins=63, early_stopping=False, random_state=0
        )
        model.fit(matrix({name: examples[name] for name in names}), offered, sample_weight=lists.weight[ours[training]])
        for pairs in np.array_split(np.flatnonzero(open_), open_.sum() // MOST_PAIRS + 1):
            offer[pairs] = model.predict(
                matrix({name: values for name, values in about(pairs).items() if name in names})
            ).clip(0, 1)
    return Contest(
        focal,
        {name: values[focal] for name, values in columns.items()},
        owner,
        rival,
        known["utility"][rival],
        known["ease.offered"][rival],
        offer,
    )
