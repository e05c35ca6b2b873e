"""One department in one year, as far as one person may see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from admissions.accounts import access, audit
from admissions.models import Applicant, Choice, Department, Plan, Quota, Ranking, Roster, Run, Score, Upload, User
from admissions.models.audit import Fact
from admissions.runs.rankings import pick_rankings
from modeling.results import DepartmentStage


class ApplicantRecord(NamedTuple):
    applicant: Applicant
    score: Score | None
    choices: QuerySet[Choice]


@dataclass
class Scope:
    user: User
    department: Department
    year: int
    run: Run | None
    method: str

    @classmethod
    def of(cls, user: User, department_id: int, year: int, run_id: int | None = None, method: str = "") -> Scope:
        """Raises Http404 for what this person may not see. A method that the run lacks gives way to its first."""
        department = get_object_or_404(access.visible_departments(user), id=department_id)
        run = access.run_to_show(user, year, run_id)
        if run and method not in run.methods:
            method = run.lead
        return cls(user, department, year, run, method)

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        """By method."""
        visible = access.visible_rankings(self.user).filter(run=self.run, department=self.department)
        return {ranking.method: ranking for ranking in visible.defer("report")}

    @cached_property
    def ranking(self) -> Ranking | None:
        return pick_rankings(self.rankings.values(), self.method).get(self.department.id)

    @cached_property
    def withheld(self) -> bool:
        """Whether model outputs are being kept back until merit is settled."""
        return access.awaits_order_of_merit(self.user, self.department, self.year)

    @cached_property
    def quota(self) -> Quota | None:
        return Quota.in_force().filter(year=self.year, department=self.department, pool="").first()

    @property
    def applications(self) -> QuerySet[Choice]:
        return Choice.objects.filter(year=self.year, department=self.department)

    @property
    def applicant_ids(self) -> QuerySet[Choice, int]:
        return self.applications.values_list("applicant", flat=True).distinct()

    @property
    def absent_ids(self) -> QuerySet[Choice, int]:
        return self.applicant_ids.filter(attended=False)

    @property
    def unscored(self) -> QuerySet[Applicant]:
        """Those who applied, or turned out to attend, after the run was made. By exam number."""
        scored = Score.objects.filter(ranking=self.ranking).values("applicant")
        ids = list(self.applicant_ids.exclude(attended=False).exclude(applicant__in=scored))
        return Applicant.objects.filter(id__in=ids).order_by("number")

    @property
    def plans(self) -> QuerySet[Plan]:
        """Newest first."""
        return access.visible_plans(self.user).filter(department=self.department, year=self.year).order_by("-saved_at")

    @property
    def rosters(self) -> QuerySet[Roster]:
        """Newest first."""
        return Roster.objects.filter(department=self.department, year=self.year).order_by("-id")

    @property
    def score_sheets(self) -> QuerySet[Upload]:
        """Newest first."""
        return Upload.objects.filter(department=self.department, year=self.year).order_by("-id")

    @property
    def stage(self) -> DepartmentStage | None:
        return self.run.stage_of(self.department.id) if self.run else None

    def look_at_applicant(self, applicant_id: int) -> ApplicantRecord:
        """Somebody who was scored here or applies here now. Looking goes on the audit log."""
        scores = self.ranking.scores.all() if self.ranking else Score.objects.none()
        if score := scores.select_related("applicant").filter(applicant=applicant_id).first():
            applicant = score.applicant
        else:
            visible = access.visible_applicants(self.user, self.department)
            applicant = get_object_or_404(visible, id=applicant_id, year=self.year)
        self.record(audit.Action.VIEWED, "applicant", applicant=applicant)
        return ApplicantRecord(applicant, score, applicant.choices_by_name())

    def record(
        self, action: str, subject: str = "", facts: Iterable[Fact] = (), applicant: Applicant | None = None
    ) -> None:
        audit.record(
            self.user.email, action, subject, facts, year=self.year, department=self.department, applicant=applicant
        )
