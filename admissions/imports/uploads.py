"""An upload's life: received, checked, previewed, then committed or abandoned."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import PurePath

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.imports import limits
from admissions.imports.message_log import MOST_ROWS
from admissions.imports.messages import ReadableMessage, spell_out
from admissions.imports.preview import build_preview
from admissions.imports.proposal import InputFile, Progress, Proposal, propose
from admissions.imports.understand.cells import tidy
from admissions.imports.understand.score_sheets import SheetOwner
from admissions.imports.write import write_proposal
from admissions.jobs import queue
from admissions.models import Department, Job, ProblemRows, Site, Upload, UploadFile
from admissions.models.audit import Fact
from admissions.models.previews import AllMessages, Preview, UploadOptions

PREVIEW_LIFE = timedelta(days=1)
PERCENT_BEFORE_WRITING = 70


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise Refused(
            _("One upload may hold at most %(size)s MB. Upload fewer files at a time, or gzip them.")
            % {"size": limits.UPLOAD_BYTES // limits.MB}
        )


@transaction.atomic
def receive(
    files: Sequence[File[bytes]],
    options: UploadOptions,
    owner: str,
    confirmed: bool = False,
    score_sheet_of: Department | None = None,
) -> Upload:
    """Store the files and queue their check, or with `confirmed` their import. A score sheet's year is that of `options`."""
    check_size(sum(file.size for file in files))
    names = [_name_of(file) for file in files]
    upload = Upload(owner=owner, names=names, options=options)
    if score_sheet_of:
        upload.department, upload.year, upload.options = score_sheet_of, options.year, replace(options, year=None)
    upload.save()
    for name, file in zip(names, files, strict=True):
        UploadFile.objects.create(upload=upload, name=name, content=file.read())
    _queue(upload, Job.Kind.IMPORT if confirmed else Job.Kind.CHECK)
    return upload


def files_or_pasted(files: Sequence[File[bytes]], text: str) -> Sequence[File[bytes]]:
    """Rows from a spreadsheet have tabs between their cells. Typed ones may have only spaces."""
    if bool(files) == bool(text.strip()):
        raise Refused(_("Either choose a file or paste the rows."))
    if files:
        return files
    if not re.search(r"[\t,;]", text):
        text = "\n".join("\t".join(line.split()) for line in text.splitlines())
    return [ContentFile(text.encode(errors="replace"), _("Pasted rows"))]


def _name_of(file: File[bytes]) -> str:
    """Without its folder."""
    return tidy(PurePath(file.name or "").name)


def _queue(upload: Upload, kind: str) -> None:
    upload.state = Upload.State.CHECKING if kind == Job.Kind.CHECK else Upload.State.IMPORTING
    upload.save()
    queue.enqueue(kind, upload=upload)


def _lock_for_answer(upload: Upload) -> Upload:
    upload = Upload.objects.select_for_update().get(id=upload.id)
    if upload.state != Upload.State.PREVIEW:
        raise Refused(_("This upload is not waiting for an answer."))
    return upload


@transaction.atomic
def recheck(upload: Upload, options: UploadOptions) -> None:
    """Preview the same files again, with other options."""
    upload = _lock_for_answer(upload)
    upload.options = options
    _queue(upload, Job.Kind.CHECK)


@transaction.atomic
def confirm(upload: Upload, actor: str) -> None:
    """Queue the import of a previewed upload."""
    upload = _lock_for_answer(upload)
    if upload.preview is None or upload.preview.blocked:
        raise Refused(_("This upload has problems that must be settled first."))
    upload.owner = actor
    _queue(upload, Job.Kind.IMPORT)


@transaction.atomic
def abandon(upload: Upload) -> None:
    """Stop its jobs and delete its files. An upload that has already ended stays as it is."""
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


def check(job: Job) -> None:
    """Work out the preview, and wait for the office's answer."""
    upload = job.upload
    assert upload is not None
    proposal = _propose(upload, _progress_of(job, up_to_percent=100))
    preview = build_preview(proposal)
    with queue.completing(job):
        _keep_problem_rows(upload, proposal)
        Upload.objects.filter(id=upload.id).update(state=Upload.State.PREVIEW, preview=preview)


def commit(job: Job) -> None:
    """Import, unless it is blocked or would no longer do what the office saw in the preview."""
    upload = job.upload
    assert upload is not None
    # The slow part is done before taking the lock, and again under it only if the data changed meanwhile.
    proposal = _propose(upload, _progress_of(job, up_to_percent=PERCENT_BEFORE_WRITING))
    queue.attempt(job).update(progress=PERCENT_BEFORE_WRITING)
    with queue.completing(job):
        if Site.lock().revision != proposal.revision:
            proposal = _propose(upload, progress=lambda _share: None)
        data_moved = upload.preview is not None and not _same_effect(upload.preview, build_preview(proposal))
        if data_moved:
            proposal.log.add("data_moved")
        upload.preview = build_preview(proposal)
        _keep_problem_rows(upload, proposal)
        if data_moved or proposal.blocked:
            upload.state = Upload.State.PREVIEW
            upload.save()
        else:
            write_proposal(proposal, upload)
            upload.close(Upload.State.IMPORTED)
            audit.record(
                upload.owner,
                audit.Action.UPLOADED,
                facts=_facts_of(upload.preview),
                upload=upload,
                year=upload.year,
                department=upload.department,
            )


def _keep_problem_rows(upload: Upload, proposal: Proposal) -> None:
    ProblemRows.objects.update_or_create(
        upload=upload, defaults={"messages": AllMessages(proposal.log.messages(MOST_ROWS))}
    )


def problem_rows(upload: Upload) -> list[ReadableMessage]:
    """Every place that a message is about. After an erasure, only those that the preview has."""
    stored = ProblemRows.objects.filter(upload=upload).first()
    return spell_out(stored.messages if stored else upload.preview or AllMessages(()))


def _facts_of(preview: Preview) -> list[Fact]:
    """For the audit log: the years, and how many rows were added, changed and removed."""
    counts = [table for year in preview.years for table in (year.applicants, year.choices, year.quotas)]
    totals = {
        "years": ", ".join(str(year.year) for year in preview.years),
        "added": sum(table.added for table in counts) + preview.catalogue.added,
        "changed": sum(table.changed for table in counts) + preview.catalogue.changed,
        "removed": sum(table.removed for table in counts),
    }
    return audit.changes({}, totals)


def _same_effect(seen: Preview, now: Preview) -> bool:
    return seen.years == now.years and seen.catalogue == now.catalogue


def _propose(upload: Upload, progress: Progress) -> Proposal:
    file_ids = list(upload.files.order_by("name", "id").values_list("id", flat=True))
    owner = SheetOwner.load(upload.department, upload.year) if upload.department and upload.year else None
    return propose(_fetch_one_by_one(file_ids), len(file_ids), upload.options, progress, owner)


def _fetch_one_by_one(file_ids: list[int]) -> Iterator[InputFile]:
    for file_id in file_ids:
        file = UploadFile.objects.filter(id=file_id).first()
        if file is None:  # the upload has been abandoned meanwhile
            raise queue.Superseded
        yield InputFile(file.name, bytes(file.content))


def _progress_of(job: Job, up_to_percent: int) -> Progress:
    """Records the job's progress, and stops the work if the job has been cancelled or given to another worker."""

    def record(share: float) -> None:
        if not queue.attempt(job).update(progress=int(up_to_percent * share)):
            raise queue.Superseded

    return record
