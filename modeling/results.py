"""The results that leave this package, to be stored and shown.

They are part of the stored format: a field may be added with a default, but not renamed or removed without a
migration. An `array_like` result is stored as a list, in the order of its fields.
"""

from enum import IntEnum
from typing import Literal

from msgspec import Struct

# How many applicants are at each matching level, from 1 to 5.
LevelCounts = tuple[int, ...]


class Stage(IntEnum):
    """How much of the year's decisions a department's numbers could use."""

    LISTS = 0
    OURS = 1
    EVERYBODY = 2


class DepartmentStage(Struct, frozen=True):
    """`rivals_known` is the share of the applicants' other choices whose decision is known."""

    stage: Stage
    rivals_known: float


class ListingShares(Struct, frozen=True, array_like=True):
    """The shares of a department's applicants expected to attend, if that was ever recorded, and to be listed.

    `listed_if_room` is from the lists that were shorter than they were allowed to be.
    """

    attending: float | None
    listed: float
    listed_if_room: float


class CalibrationBin(Struct, frozen=True, array_like=True):
    """A tenth of the probability scale: the mean forecast in it, the share who enrolled, and how many they are."""

    forecast: float
    observed: float
    offers: int


class LocationMeasures(Struct, frozen=True, array_like=True):
    """The offers to people from one exam location, with their mean forecast and the share who enrolled."""

    location: str
    offers: int
    forecast: float
    observed: float


class Fifths(Struct, frozen=True, array_like=True):
    """The share who enrolled in the top and in the bottom fifth of the offered; none where ties leave a fifth empty."""

    top: float | None
    bottom: float | None


class Measures(Struct, frozen=True):
    """How probabilities compared with what those who were offered a seat did.

    `expected` and `variance` are of the number who enrol. The baseline gives everybody last year's yield.
    """

    offers: int
    expected: float
    variance: float
    enrolled: int
    log_loss: float
    baseline_log_loss: float | None
    calibration: tuple[CalibrationBin, ...]
    calibration_error: float
    auc: float | None
    mp: float


class DepartmentMeasures(Measures, frozen=True):
    """One department's measures. `by_level` counts the enrolled at each matching level, from 1 to 5.

    Of the offers at each level, `offered_by_level` counts those whose outcome is known and `came_by_level` those taken.
    """

    by_level: LevelCounts
    fifths: Fifths
    offered_by_level: LevelCounts = ()
    came_by_level: LevelCounts = ()


class UniversityMeasures(Measures, frozen=True):
    """All departments together. `auc` is theirs weighted by offers, and `mp` is their median.

    `swing` is how far a good or a bad year moves a whole department's log-odds.
    """

    departments: int
    swing: float
    locations: tuple[LocationMeasures, ...]


class Evaluation(Struct, frozen=True):
    """One method against one year's outcomes, for the university and by department id."""

    university: UniversityMeasures
    departments: dict[int, DepartmentMeasures]


Topic = Literal["competition", "standing", "school", "field", "home", "rival"]


class Reason(Struct, frozen=True, array_like=True):
    """What one topic adds to an applicant's probability. The topic `rival` comes with that department's id."""

    topic: Topic
    effect: float
    rival_id: int | None


class Destination(Struct, frozen=True, array_like=True):
    """Where else an applicant may enrol. No department means nowhere on their list."""

    department_id: int | None
    probability: float


class Curve(Struct, frozen=True, array_like=True):
    """An applicant's log-odds at standing s in the order of merit: level + slope x s + bend x s²."""

    level: float
    slope: float
    bend: float


EVEN_PROPENSITY = 0.5


class Explanation(Struct, frozen=True):
    """What the choice model knows beyond a probability. Reasons and destinations come strongest first.

    `propensity` says how likely the applicant is to attend and be listed, against the department's other applicants.
    """

    reasons: tuple[Reason, ...]
    elsewhere: tuple[Destination, ...]
    curve: Curve
    propensity: float = EVEN_PROPENSITY
