from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from admissions.models.applicants import Applicant
from admissions.models.catalogue import Department
from admissions.models.fields import ResultField
from admissions.models.run_results import OutcomeReport, RankingSummary, RunInputs
from modeling.paper.report import PaperReport
from modeling.results import DepartmentStage, Explanation, UniversityMeasures
from modeling.settings import Settings


class Method(models.TextChoices):
    CHOICE = "choice", _("Choice model")
    MARKET = "market", _("Market model")
    PAPER = "paper", _("Published method")
    PAPER_AIC = "paper-aic", _("Published method with AIC")
    PAPER_BIC = "paper-bic", _("Published method with BIC")
    POOLED = "pooled", _("University-wide stand-in")


class Run(models.Model):
    """One scoring of one year.

    `revision` is the data's when the run took its snapshot, and `inputs` is None before that. `lead` is the method
    that committees see first, and `backtest` is by method.
    """

    class State(models.TextChoices):
        RUNNING = "running", _("Running")
        FINISHED = "finished", _("Finished")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    year = models.PositiveSmallIntegerField()
    owner = models.TextField(blank=True)
    state = models.TextField(choices=State, default=State.RUNNING)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    methods = models.JSONField(default=list)  # values of Method
    settings: ResultField[Settings] = ResultField(Settings, default=dict)
    version = models.TextField()
    revision = models.PositiveIntegerField(default=0)
    inputs: ResultField[RunInputs | None] = ResultField(RunInputs, optional=True, default=dict)
    lead = models.TextField(choices=Method, blank=True)
    backtest: ResultField[dict[str, UniversityMeasures]] = ResultField(dict[str, UniversityMeasures], default=dict)
    published = models.BooleanField(default=False)
    is_fully_replayed = models.BooleanField(default=False)  # see runs/replays.py

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["year"], condition=Q(state="running"), name="one_running_run_per_year"),
            models.UniqueConstraint(fields=["year"], condition=Q(published=True), name="one_published_run_per_year"),
            models.CheckConstraint(condition=Q(published=False) | Q(state="finished"), name="published_is_finished"),
        ]

    @property
    def replayed_year(self) -> int | None:
        return self.inputs.replayed if self.inputs else None

    @property
    def is_untested(self) -> bool:
        """Whether it had no past year of ours to learn from or be tested on."""
        return self.inputs is not None and self.inputs.is_first_year

    def stage_of(self, department_id: int) -> DepartmentStage | None:
        return self.inputs.stages.get(department_id) if self.inputs else None


class Ranking(models.Model):
    """One method's list for one department; `gap` says why there is none."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rankings")
    department = models.ForeignKey(Department, models.PROTECT, related_name="rankings")
    method = models.TextField(choices=Method)
    gap = models.TextField(blank=True)
    summary: ResultField[RankingSummary] = ResultField(RankingSummary, default=dict)
    report: ResultField[PaperReport] = ResultField(PaperReport, default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "department", "method"], name="one_ranking_per_method")]


class Score(models.Model):
    """One applicant on one ranking. Ties share the better `rank`."""

    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="scores", db_index=False)
    applicant = models.ForeignKey(Applicant, models.CASCADE, related_name="scores")
    rank = models.PositiveIntegerField()
    score = models.FloatField()
    probability = models.FloatField()
    level = models.PositiveSmallIntegerField()
    detail: ResultField[Explanation | None] = ResultField(Explanation, null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ranking", "applicant"], name="one_score_per_applicant"),
            models.CheckConstraint(condition=Q(probability__range=(0, 1)), name="probability_range"),
            models.CheckConstraint(condition=Q(level__range=(1, 5)), name="level_range"),
        ]


class Outcome(models.Model):
    """How a run fared against what happened, as of one revision of its year."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    revision = models.PositiveIntegerField()
    report: ResultField[OutcomeReport] = ResultField(OutcomeReport)
