"""What is stored with a run, beside the results of `modeling`."""

from msgspec import Struct

from modeling.results import DepartmentMeasures, DepartmentStage, Evaluation, ListingShares


class YearSize(Struct, frozen=True):
    """How many people applied to us in one year, and how many applications they made."""

    year: int
    applicants: int
    applications: int


class RunInputs(Struct, frozen=True):
    """What a run had to go on.

    `lacking` names the columns that the data had no value of, `stages` and `listing` are by department id, and
    `replayed` is the year of the back-test. In a first year there is no past to learn from. `grades` are the
    subjects that the choice model used.
    """

    years: tuple[YearSize, ...]
    lacking: tuple[str, ...]
    stages: dict[int, DepartmentStage]
    replayed: int | None
    listing: dict[int, ListingShares] = {}
    is_first_year: bool = False
    grades: tuple[str, ...] = ()


class RankingSummary(Struct, frozen=True):
    """The department's back-test and, from the published method's report, the few values that lists need.

    `replays` are by year, and are added after the run: the same as the back-test, for the other past years.
    """

    mp: float | None = None
    combination: str | None = None
    flat: bool | None = None
    backtest: DepartmentMeasures | None = None
    replays: dict[int, DepartmentMeasures] = {}


class OutcomeReport(Struct, frozen=True):
    """Each method against what happened, and the digest of the `code` that worked it out."""

    code: str = ""
    evaluations: dict[str, Evaluation] = {}
