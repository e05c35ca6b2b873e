"""What is public about the whole country in one year, and what a run made of it."""

from django.db import models
from msgspec import Struct

from admissions.models.fields import ResultField
from admissions.models.runs import Run


class PublicDepartment(Struct, frozen=True, array_like=True):
    """Its regular quota and the last position that its list reached, where the files gave them."""

    school: str
    name: str
    quota: int | None = None
    last_reached: int | None = None


class CountryRecord(Struct, frozen=True):
    """`lists` are those of the people who did not apply to us, as indexes of `departments`, and say nothing else of anybody.

    Both are sorted, so that not even the order of a file's rows is kept.
    """

    departments: tuple[PublicDepartment, ...] = ()
    lists: tuple[tuple[int, ...], ...] = ()


class Country(models.Model):
    year = models.PositiveSmallIntegerField(primary_key=True)
    record: ResultField[CountryRecord] = ResultField(CountryRecord)

    @classmethod
    def record_of(cls, year: int) -> CountryRecord:
        return cls.objects.filter(year=year).values_list("record", flat=True).first() or CountryRecord()

    @classmethod
    def store(cls, year: int, record: CountryRecord) -> None:
        cls.objects.filter(year=year).delete()
        if record.departments:
            cls.objects.create(year=year, record=record)


class Waitlist(Struct, frozen=True):
    """The last wait-list position that will be placed: its median, `reached`, and its 90% interval. `expected` is seats filled.

    `department_id` is null for a department that none of our applicants chose.
    """

    institution: str
    department: str
    quota: int
    reached: int
    low: int
    high: int
    expected: float
    chance_full: float
    last_year: int | None
    department_id: int | None
    ours: bool


class SimulatedWaitlists(Struct, frozen=True):
    """A row for each of the season's departments, or null for one without a quota or a list."""

    rows: tuple[Waitlist | None, ...]


class Simulation(models.Model):
    """A run's simulated placement. `season` holds its arrays, which name nobody, for asking what another quota would do."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    waitlists: ResultField[SimulatedWaitlists] = ResultField(SimulatedWaitlists)
    season = models.BinaryField()
