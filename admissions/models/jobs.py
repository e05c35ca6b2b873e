from django.db import models
from django.utils.translation import gettext_lazy as _

from admissions.models.catalogue import Department
from admissions.models.runs import Run
from admissions.models.uploads import Upload


class Job(models.Model):
    """A unit of background work. This row is the truth about it; the broker only tells workers to look."""

    class Kind(models.TextChoices):
        CHECK = "check"
        IMPORT = "import"
        PREPARE = "prepare"
        SOLVE = "solve"
        FINISH = "finish"
        DIGEST = "digest"
        REPLAY = "replay"

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")  # for the other jobs of its run
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    class Error(models.TextChoices):
        LOST = "lost", _("Its worker stopped three times. It may have run out of memory.")
        DISK_FULL = "disk_full", _("The server's disk was full. Free some space, then try again.")
        DATABASE = "database", _("It was tried three times, and the database failed. The worker's log says where.")
        CRASH = "crash", _("An unexpected error stopped it. The worker's log says where.")
        NO_APPLICANTS = "no_applicants", _("The year has no applicants. Upload its choice lists first.")
        NO_HISTORY = (
            "no_history",
            _(
                "No earlier year shows who was offered a seat and who enrolled. Upload a past year's decisions and outcomes, or train all methods: the market model needs none."
            ),
        )
        NO_RANKING = "no_ranking", _("No department could be ranked.")

    ACTIVE = (State.QUEUED, State.RUNNING)
    OPEN = (State.WAITING, *ACTIVE)

    kind = models.TextField(choices=Kind)
    state = models.TextField(choices=State, default=State.QUEUED, db_index=True)
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="jobs")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="jobs")
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    alive_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    progress = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(choices=Error, blank=True)

    # A SOLVE job's piece. `solver` names its ranker; `year` is the run's, or an earlier one for the back-test.
    solver = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    fingerprint = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["fingerprint"])]


class JobData(models.Model):
    """A piece's arrays until it is solved; afterwards, for a back-test, its result. Kept apart so that jobs stay small."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="data")
    arrays = models.BinaryField()


class Worker(models.Model):
    """`alive_at` is when it last took a task or was seen doing one."""

    name = models.TextField(primary_key=True)
    alive_at = models.DateTimeField()
