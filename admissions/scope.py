"""One department in one year, as far as one person may see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404

from admissions import access, audit
from admissions.models import Applicant, Choice, Department, Quota, Ranking, Run, Score, Spelling, User
from admissions.runs import rankings


def visible_run(user: User, year: int, run_id: int | None = None) -> Run | None:
    """The run asked for, else the published one, else (for the office) the newest finished one."""
    runs = access.runs(user).filter(year=year, state=Run.State.FINISHED)
    return get_object_or_404(runs, id=run_id) if run_id is not None else runs.order_by("-published", "-id").first()


def departments_in(user: User, year: int | None = None) -> QuerySet[Department]:
    """The person's departments that have applicants or a quota, in one year or in any."""
    named = Spelling.objects.filter(department=OuterRef("id"), **({"year": year} if year else {}))
    return access.departments(user).filter(Exists(named)).order_by("name")


@dataclass
class Scope:
    user: User
    department: Department
    year: int
    run: Run | None
    method: str

    @classmethod
    def of(cls, user: User, department_id: int, year: int, run_id: int | None = None, method: str = "") -> "Scope":
        department = get_object_or_404(access.departments(user), id=department_id)
        run = visible_run(user, year, run_id)
        return cls(user, department, year, run, method if not run or method in run.methods else run.lead)

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        found = access.rankings(self.user).filter(run=self.run, department=self.department).defer("report")
        return {ranking.method: ranking for ranking in found}

    @cached_property
    def ranking(self) -> Ranking | None:
        return rankings.shown(self.rankings.values(), self.method).get(self.department.id)

    @cached_property
    def withheld(self) -> bool:
        """Whether model outputs are being kept back until an order of merit is saved."""
        return access.merit_first(self.user) and not self.department.plans.filter(year=self.year).exists()

    @cached_property
    def quota(self) -> Quota | None:
        return Quota.objects.filter(year=self.year, department=self.department).first()

    @property
    def applications(self) -> QuerySet[Choice]:
        return Choice.objects.filter(year=self.year, department=self.department)

    @property
    def stage(self) -> dict[str, Any] | None:
        return self.run.inputs["stages"].get(str(self.department.id)) if self.run else None

    def applicant(self, applicant_id: int) -> tuple[Applicant, Score | None, QuerySet[Choice]]:
        """An applicant with their score and their list; looking is recorded.

        The list is by name, so that it cannot pass for their own order of preference, which nobody here knows.
        """
        score = (
            self.ranking.scores.select_related("applicant").filter(applicant=applicant_id).first()
            if self.ranking
            else None
        )
        mine = access.applicants(self.user, self.department)
        person = score.applicant if score else get_object_or_404(mine, id=applicant_id, year=self.year)
        self.record(audit.Action.VIEWED, "applicant", applicant=person)
        order = "-department__institution__ours", "department__institution__name", "department__name"
        return person, score, person.choices.select_related("department__institution").order_by(*order)

    def record(self, action: str, subject: str, **about: Any) -> None:
        audit.record(self.user.email, action, subject, year=self.year, department=self.department, **about)
