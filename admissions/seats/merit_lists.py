"""A department's lists in their order of merit, before any cut: all that is slow to work out about a plan."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct, field

from admissions.models import Decision
from admissions.models.plans import Cut, Order, OrderBasis
from admissions.seats.intake import Intake

Reason = Literal["absent", "withdrawn", "unplaced"]


class Candidate(Struct, frozen=True, array_like=True):
    """`probability` is at that place, where the method can tell. `ranked_probability` is the ranked list's."""

    applicant_id: int
    number: str
    name: str
    place: int
    total: float | None
    tie_breaks: str
    probability: float | None
    ranked_probability: float | None


class LeftOut(Struct, frozen=True):
    """An applicant who takes no seat: absent, withdrawn, or `unplaced` for want of a score or a place in the order."""

    applicant_id: int
    number: str = field(name="applicant")
    name: str
    reason: Reason


class MeritList(Struct, frozen=True):
    """One pool's. `seats` is its quota or what stands in for it, and `usual` the cut that is on record.

    `last_depth` is the last position that last year's wait list reached.
    """

    pool: str
    basis: OrderBasis
    quota: int | None
    seats: int
    candidates: tuple[Candidate, ...]
    left_out: tuple[LeftOut, ...]
    usual: Cut
    has_probabilities: bool
    swing: float
    method: str
    last_depth: int | None = None

    @property
    def has_scores(self) -> bool:
        return self.basis == OrderBasis.SCORES


def merit_list(intake: Intake, order: Order, ranked_probabilities: Mapping[int, float] | None = None) -> MeritList:
    offers = intake.offers_in(order)
    columns = [_or_none(offers[name]) for name in Candidate.__struct_fields__[:-1]]
    ranked = map((ranked_probabilities or {}).get, columns[0])
    return MeritList(
        pool=intake.pool,
        basis=order.basis,
        quota=intake.quota.quota if intake.quota else None,
        seats=intake.seats(),
        candidates=tuple(map(Candidate, *columns, ranked, strict=True)),
        left_out=_left_out(intake, offers),
        usual=_usual_cut(intake),
        has_probabilities=intake.is_scored,
        swing=intake.swing,
        method=intake.method,
    )


def _or_none(values: pd.Series) -> list:
    return values.astype(object).where(values.notna(), None).tolist()


def _left_out(intake: Intake, offers: pd.DataFrame) -> tuple[LeftOut, ...]:
    rows = intake.candidates.drop(offers.index)
    reasons = np.select(
        [rows["decision"] == Decision.WITHDRAWN, rows["turns_up"] == 0], ["withdrawn", "absent"], "unplaced"
    )
    people = rows[["applicant_id", "number", "name"]].assign(reason=reasons)
    return tuple(LeftOut(*person) for person in people.itertuples(index=False))


def _usual_cut(intake: Intake) -> Cut:
    """The loaded decisions', or else none."""
    if not intake.has_decided:
        return Cut(intake.pool)
    accepted = None if intake.accepted == intake.seats() else intake.accepted
    return Cut(intake.pool, accepted, waitlisted=len(intake.listed) - intake.accepted)
