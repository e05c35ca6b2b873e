"""What was forecast when a run was published or a list approved. It is kept as it was told, whatever becomes of the run or the data."""

from typing import Literal

from django.db import models
from msgspec import Struct

from admissions.models.fields import ResultField
from admissions.models.runs import Run

# What a list is taken from: the loaded decisions, the newest plan, a list as it was approved, or those who are expected to attend and be listed.
# With `no_applicants` and `unscored` there is no list to take, and after the `outcome` there is nothing to forecast.
Basis = Literal["decisions", "plan", "approved", "assumed", "no_applicants", "unscored", "outcome"]


class ListForecast(Struct, frozen=True):
    """The `seats` that one of a department's lists was expected to fill, with a 90% interval."""

    department_id: int
    pool: str
    basis: Basis
    quota: int
    seats: float
    low: int
    high: int
    risk: float


class Forecasts(Struct, frozen=True):
    lists: tuple[ListForecast, ...]


class Statement(models.Model):
    year = models.PositiveSmallIntegerField()
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="statements")
    made_at = models.DateTimeField(auto_now_add=True)
    forecasts: ResultField[Forecasts] = ResultField(Forecasts)
