"""One season, from the lists to September: who attends, what committees decide, and where everybody ends up."""

import numpy as np
import pandas as pd
from scipy.special import expit

# About a fifth stay away: some people more than others, and all from the choices that they like less.
ABSENCE_LOG_ODDS, ABSENCE_BY_PERSON, ABSENCE_BY_LIKING = -1.75, 0.8, 0.5
UNPAID_AMONG_ABSENT = 0.7
MERIT_NOISE = 0.8
MEAN_TOTAL, TOTAL_PER_MERIT = 72, 6
CUT_OFF_DRIFT = 0.05  # how much the share that a committee lists varies between years
WITHDRAWING, GIVING_UP, NOT_REGISTERING = 0.01, 0.05, 0.03
EXTRA_POOL = "原住民"
IN_EXTRA_POOL = 0.02
REGULAR_LIST_BONUS = 1e-6  # by this much, the same seat is preferred from the regular list


def play_season(choices: pd.DataFrame, quotas: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each choice on each of its programme's lists, with every step and what no office knows.

    `choices` have `student`, `programme`, `ability` and `liking`. `quotas` have a row for each list, with `programme`,
    `pool`, `quota`, and the `share_listed` of those who attend. The result has that row's position in `list`, the
    applicant's `standing` among those who attended, and whether they `would` have come if offered the seat.
    """
    entries = _enter_lists(_attend(choices, rng), quotas, rng)
    entries = _place(_decide(entries, quotas, rng), quotas["quota"].to_numpy())
    gave_up = rng.random(len(entries)) < GIVING_UP
    registered = ~gave_up & (rng.random(len(entries)) > NOT_REGISTERING)
    is_placed = entries["enrolled"] == 1
    return entries.assign(
        gave_up=pd.Series(gave_up, dtype="Int64").where(is_placed),
        registered=pd.Series(registered, dtype="Int64").where(is_placed),
    )


def _attend(choices: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    student = choices["student"].to_numpy()
    above_their_usual = choices["liking"] - choices["liking"].groupby(student).transform("mean")
    habit = rng.normal(ABSENCE_LOG_ODDS, ABSENCE_BY_PERSON, student.max() + 1)[student]
    attended = rng.random(len(choices)) > expit(habit - ABSENCE_BY_LIKING * above_their_usual)
    merit = choices["ability"] + rng.normal(0, MERIT_NOISE, len(choices))
    return choices.assign(
        paid=(attended | (rng.random(len(choices)) > UNPAID_AMONG_ABSENT)).astype("Int64"),
        attended=attended.astype("Int64"),
        total=(MEAN_TOTAL + TOTAL_PER_MERIT * merit).clip(0, 100).round(2).where(attended),
        withdraws=attended & (rng.random(len(choices)) < WITHDRAWING),
    )


def _enter_lists(choices: pd.DataFrame, quotas: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Everybody is on the regular list, and a few also on the extra quota's where there is one."""
    student = choices["student"].to_numpy()
    in_pool = choices[(rng.random(student.max() + 1) < IN_EXTRA_POOL)[student]]
    entries = pd.concat(
        [choices.assign(pool=""), in_pool.assign(pool=EXTRA_POOL, liking=in_pool["liking"] - REGULAR_LIST_BONUS)]
    )
    return entries.merge(quotas[["programme", "pool"]].assign(list=np.arange(len(quotas))))


def _decide(entries: pd.DataFrame, quotas: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The order follows the total. A committee's cut-off leaves its usual share on the list, and at least its quota."""
    competes = (entries["attended"] == 1) & ~entries["withdraws"]
    standing = entries["total"].where(competes).groupby(entries["list"]).rank(ascending=False, method="first")
    share_listed = quotas["share_listed"] + rng.normal(0, CUT_OFF_DRIFT, len(quotas))
    lengths = np.maximum(share_listed * np.bincount(entries["list"], competes, len(quotas)), quotas["quota"])
    quota = quotas["quota"].to_numpy()[entries["list"]]
    accepted, listed = standing <= quota, standing <= lengths.to_numpy()[entries["list"]]
    decision = np.select(
        [accepted, listed, competes, entries["withdraws"]], ["accepted", "waitlisted", "rejected", "withdrawn"], ""
    )
    position = standing.where(accepted, standing - quota).where(listed)
    decided = pd.Series(decision, entries.index).where(decision != "")
    return entries.assign(standing=standing, decision=decided, position=position.astype("Int64"))


def _place(entries: pd.DataFrame, seats: np.ndarray) -> pd.DataFrame:
    """Deferred acceptance: everybody takes their best offer, and each list that is over its quota is cut."""
    entries = entries.sort_values(["student", "liking"], ascending=[True, False], ignore_index=True)
    student, on_list, standing = (entries[name].to_numpy() for name in ("student", "list", "standing"))
    is_listed = entries["position"].notna().to_numpy()
    is_wanted = entries["liking"].to_numpy() > 0
    depths = np.full(len(seats), np.inf)
    while True:
        offered = is_listed & (standing <= depths[on_list])
        options = np.flatnonzero(offered & is_wanted)
        taken = options[np.diff(student[options], prepend=-1) > 0]  # each student's first
        takers = np.bincount(on_list[taken], minlength=len(seats))
        queues = taken[np.lexsort((standing[taken], on_list[taken]))]
        last_seated = takers.cumsum() - takers + seats - 1
        is_full = takers >= seats
        depths[is_full] = standing[queues[last_seated[is_full]]]
        if (takers <= seats).all():
            break

    enrolled = np.isin(np.arange(len(entries)), taken)
    liking_of_placement = entries["liking"].where(enrolled, 0).groupby(student).transform("max")
    return entries.assign(
        would=is_wanted & (entries["liking"] >= liking_of_placement),
        offered=pd.array(is_listed & (standing <= depths[on_list]), dtype="Int64"),
        enrolled=pd.array(enrolled, dtype="Int64"),
    )
