"""An upload's life: received, checked, previewed, then committed or abandoned."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue import places, traits
from admissions.catalogue.names import key
from admissions.core.errors import Refused
from admissions.imports import limits, state
from admissions.imports.plan import Plan, make_plan
from admissions.imports.understand import cells
from admissions.jobs import queue
from admissions.models import HeaderAlias, Job, Site, Undo, Upload, UploadFile
from admissions.models.previews import UploadOptions

PREVIEW_LIFE = timedelta(days=1)
PLANNED = 70  # the percentage of an import that is done when it starts to write


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise Refused(
            _("One upload may hold at most %(size)s MB. Upload fewer files at a time, or gzip them.")
            % {"size": limits.UPLOAD_BYTES // limits.MB}
        )


@transaction.atomic
def receive(files: Sequence["File[bytes]"], options: UploadOptions, owner: str, confirmed: bool = False) -> Upload:
    """Store the files and queue their check, or with `confirmed` their import."""
    check_size(sum(file.size for file in files))
    names = [cells.tidy(PurePath(file.name or "").name.encode(errors="replace").decode()) for file in files]
    upload = Upload.objects.create(owner=owner, names=names, options=options)
    for name, file in zip(names, files, strict=True):
        UploadFile.objects.create(upload=upload, name=name, content=file.read())
    _queue(upload, Job.Kind.IMPORT if confirmed else Job.Kind.CHECK)
    return upload


def _queue(upload: Upload, kind: str) -> None:
    upload.state = Upload.State.CHECKING if kind == Job.Kind.CHECK else Upload.State.IMPORTING
    upload.save()
    queue.enqueue(kind, upload=upload)


def _previewed(upload: Upload) -> Upload:
    upload = Upload.objects.select_for_update().get(id=upload.id)
    if upload.state != Upload.State.PREVIEW:
        raise Refused(_("This upload is not waiting for an answer."))
    return upload


@transaction.atomic
def recheck(upload: Upload, options: UploadOptions) -> None:
    upload = _previewed(upload)
    upload.options = options
    _queue(upload, Job.Kind.CHECK)


@transaction.atomic
def confirm(upload: Upload, actor: str) -> None:
    upload = _previewed(upload)
    if upload.preview is None or upload.preview.blocked:
        raise Refused(_("This upload has problems that must be settled first."))
    upload.owner = actor
    _queue(upload, Job.Kind.IMPORT)


@transaction.atomic
def abandon(upload: Upload) -> None:
    queue.cancel(upload.jobs.all())
    upload.refresh_from_db()
    if upload.state in Upload.PENDING:
        upload.preview = None
        upload.close(Upload.State.ABANDONED)


def abandon_forgotten() -> None:
    """Delete the files of previews that nobody came back for."""
    for upload in Upload.objects.filter(state=Upload.State.PREVIEW, created_at__lt=timezone.now() - PREVIEW_LIFE):
        abandon(upload)


def fail(job: Job, error: str) -> None:
    """A failed check or import ends its upload."""
    assert job.upload is not None
    with queue.completing(job, error):
        job.upload.close(Upload.State.FAILED)


def _plan(job: Job, upload: Upload, share: int) -> Plan:
    ids = list(upload.files.order_by("name", "id").values_list("id", flat=True))

    def files() -> Iterator[tuple[str, bytes]]:
        for file_id in ids:
            if (file := UploadFile.objects.filter(id=file_id).first()) is None:
                raise queue.Superseded
            yield file.name, bytes(file.content)

    def done(fraction: float) -> None:
        if not queue.attempt(job).update(progress=int(share * fraction)):
            raise queue.Superseded

    return make_plan(files(), len(ids), upload.options, done)


def check(job: Job) -> None:
    assert job.upload is not None
    preview = _plan(job, job.upload, 100).preview()
    with queue.completing(job):
        Upload.objects.filter(id=job.upload.id).update(state=Upload.State.PREVIEW, preview=preview)


def commit(job: Job) -> None:
    """Import, unless it would no longer do what the office saw in the preview."""
    upload = job.upload
    assert upload is not None
    plan = _plan(job, upload, PLANNED)
    queue.attempt(job).update(progress=PLANNED)
    with queue.completing(job):
        if Site.lock().revision != plan.revision:
            plan = make_plan(
                ((f.name, bytes(f.content)) for f in upload.files.order_by("name", "id")),
                len(upload.names),
                plan.options,
                lambda _: None,
            )
        moved = upload.preview and any(
            getattr(upload.preview, part) != getattr(plan.preview(), part) for part in ("years", "catalogue")
        )
        if moved:
            plan.report.add("data_moved")
        upload.preview = plan.preview()
        if moved or plan.blocked:
            upload.state = Upload.State.PREVIEW
            upload.save()
        else:
            _write(plan, upload)
            upload.close(Upload.State.IMPORTED)
            audit.record(upload.owner, audit.Action.UPLOADED, f"#{upload.id}")


def _write(plan: Plan, upload: Upload) -> None:
    register, changes = plan.register, [change for change in plan.changes if change]
    for number, given in plan.given.items():
        register.departments[number][1].given = given
    traits.save(register.departments[number][1] for number in plan.given if number > 0)
    real_ids = register.save(set(plan.given).union(*(change.departments() for change in changes)))
    for change in changes:
        change.write(real_ids)
        Undo.objects.update_or_create(
            year_id=change.year, defaults={"upload": upload, "snapshot": state.freeze(change.before)}
        )
    places.add_new()
    known = {number for number in real_ids if number > 0}
    Site.advance(catalogue=any(department.id in known for department in traits.refresh()))
    for header, column in plan.options.headers.items():
        HeaderAlias.objects.update_or_create(header=key(header), defaults={"column": column})
