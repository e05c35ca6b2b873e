"""The steps of an application, and which of them cannot go together."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Case, CheckConstraint, Q, When

# These are about the person at the department, and so are the same on each of its lists that they stand on.
BEFORE_DECISION = ("paid", "attended", "total")
# These say where somebody stands on one list, and only make sense together.
LISTING = ("decision", "position", "pool")
AFTER_PLACEMENT = ("gave_up", "registered")

# A field's name and one of its values.
State = tuple[str, str | bool]


@dataclass(frozen=True)
class Contradiction:
    """No choice is in any of the states `one` and also in any of the `other`. `code` names the message about it."""

    code: str
    one: tuple[State, ...]
    other: tuple[State, ...]

    def is_in(self, values: Any) -> Any:
        """For one choice's fields, whether it is so. For a frame's columns, which rows are."""
        one, other = (reduce(or_, (values[name] == value for name, value in side)) for side in (self.one, self.other))
        return one & other

    def constraint(self) -> CheckConstraint:
        one, other = (reduce(or_, map(Q, side)) for side in (self.one, self.other))
        return CheckConstraint(condition=~(one & other), name=f"never_{self.code}")


_REJECTED, _UNOFFERED = ("decision", "rejected"), ("offered", False)
_SEATED = ("enrolled", True), ("gave_up", True), ("registered", True)
# Not having paid contradicts nothing, since people pay after that was noted. Nor does giving up a seat in which one
# was not placed: vocational rivals hand theirs out before the central placement.
CONTRADICTIONS = (
    Contradiction("enrolled_unoffered", one=_SEATED, other=(_REJECTED, _UNOFFERED)),
    Contradiction("offered_rejected", one=(("offered", True),), other=(_REJECTED,)),
    Contradiction(
        "absent_listed",
        one=(("attended", False),),
        other=(("decision", "accepted"), ("decision", "waitlisted"), ("offered", True), *_SEATED),
    ),
    Contradiction("registered_unplaced", one=(("registered", True),), other=(("enrolled", False), ("gave_up", True))),
)
# 1 or 0 for whether an applicant attends, or null. Not having paid counts as staying away, until more is known.
TURNS_UP = Case(
    When(attended=False, then=0),
    When(Q(attended=True) | Q(decision__in=["accepted", "waitlisted"]) | Q(total__gt=0) | Q(enrolled=True), then=1),
    When(paid=False, then=0),
)
