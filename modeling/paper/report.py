"""The published method's workings for one department, as they are stored and shown; see `modeling.results`."""

from typing import Literal

from msgspec import Struct

from modeling.results import LevelCounts

# Why the method has no ranking for a department; empty where it has one.
Gap = Literal["", "no_history", "no_outcomes", "no_system"]
# Why a system does not compete; empty once it has passed both gates.
Dropped = Literal["", "too_few", "not_converged", "auc", "hosmer_lemeshow"]


class Design(Struct, frozen=True):
    """A row of Table 4: which features, years and processing a system uses, and what it predicts."""

    combination: str
    years: tuple[int, ...]
    location: bool
    processing: str
    target: str


class SystemReport(Design, frozen=True):
    """A candidate system with its gates, and its value on each metric that it competes on, such as `AE-accuracy`."""

    dropped: Dropped
    auc: float | None
    hosmer_lemeshow: float | None
    metrics: dict[str, float]


class Matrix(Struct, frozen=True):
    """A confusion matrix. A tie across the edge of the quota makes the cells fractions."""

    tp: float
    fp: float
    fn: float
    tn: float

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / (self.tp + self.fp + self.fn + self.tn)

    @property
    def sensitivity(self) -> float:
        """The paper's value: its tables swap FP and FN, so the denominator is the predicted positives."""
        return self.tp / (self.tp + self.fp) if self.tp else 0.0


class RocCurve(Struct, frozen=True, array_like=True):
    """The false positive rates, and the true positive rate at each."""

    false_positive_rates: tuple[float, ...]
    true_positive_rates: tuple[float, ...]


class Coefficient(Struct, frozen=True, array_like=True):
    """A term of a fitted system, and its weight."""

    term: str
    value: float


class Winner(Design, frozen=True):
    """The best system on one `metric`, with its `value` on that metric and its `weight` in PC1."""

    metric: str
    value: float
    matrix: Matrix
    weight: float
    auc: float
    roc: RocCurve
    coefficients: tuple[Coefficient, ...]

    @property
    def matrix_name(self) -> str:
        return self.metric.partition("-")[0]


class CombinationReport(Struct, frozen=True):
    """One combination's winners, and how their PC1 matched the enrolled in the criteria year."""

    mp: float
    by_level: LevelCounts
    winners: tuple[Winner, ...]


class PaperReport(Struct, frozen=True):
    """Every system, each combination's winners, and the `combination` chosen with its `mp`.

    `flat` says that PC1 did no better than chance, so that everybody has the same probability. With a `gap`, only
    what was reached before it is filled in. Other methods leave the report empty.
    """

    gap: Gap = ""
    criteria_year: int | None = None
    quota: float | None = None
    systems: tuple[SystemReport, ...] = ()
    combinations: dict[str, CombinationReport] = {}
    combination: str | None = None
    mp: float | None = None
    flat: bool | None = None
