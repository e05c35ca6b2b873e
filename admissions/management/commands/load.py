from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from admissions.catalogue.names import key
from admissions.core.errors import Refused
from admissions.imports import uploads
from admissions.imports.messages import LEVEL_LABELS, spell_out
from admissions.imports.read.files import SUFFIXES
from admissions.imports.understand import cells
from admissions.imports.understand.headers import COLUMNS
from admissions.management import base
from admissions.management.previews import PreviewPrinter
from admissions.models import Department, Job, Upload
from admissions.models.previews import REMOVALS, UploadOptions
from admissions.operations import local
from admissions.reports.problems import problem_table
from admissions.reports.spreadsheets import to_csv

HIDDEN_OR_LOCK_FILE = (".", "~")


def unicode_text(argument: str) -> str:
    """An argument in another encoding than the locale's cannot be stored. argparse refuses it on this ValueError."""
    argument.encode()
    return argument


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Import files or folders, all or nothing.")
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--year", type=base.year, help=_("for files that do not say their year"))
        parser.add_argument(
            "--institution", type=unicode_text, default="", metavar="NAME", help=_("our own university")
        )
        parser.add_argument(
            "--department",
            type=unicode_text,
            metavar="NAME",
            help=_("the files are this department's score sheet, for --year"),
        )
        parser.add_argument("--replace-scores", action="store_true", help=_("that sheet replaces the earlier one"))
        parser.add_argument(
            "--skip-conflicts", action="store_true", help=_("load the rest without the applicants named")
        )
        parser.add_argument(
            "--remove", choices=REMOVALS[1:], default="", help=_("remove what the files no longer have")
        )
        parser.add_argument("--overwrite-corrections", action="store_true", help=_("replace values corrected by hand"))
        parser.add_argument("--partial", action="store_true", help=_("a file of those placed with us names only some"))
        parser.add_argument(
            "--map",
            type=unicode_text,
            action="append",
            default=[],
            metavar="HEADER=COLUMN",
            help=_("remembered once loaded"),
        )
        parser.add_argument(
            "--map-in",
            type=unicode_text,
            action="append",
            nargs=2,
            default=[],
            metavar=("SHEET", "HEADER=COLUMN"),
            help=_("for one sheet, named as --preview names it"),
        )
        parser.add_argument(
            "--answer",
            type=unicode_text,
            action="append",
            default=[],
            metavar="WRITTEN=MEANING",
            help=_("what a name or a word means; remembered once loaded"),
        )
        parser.add_argument("--preview", action="store_true", help=_("show what was understood, and change nothing"))
        parser.add_argument("--problems", type=Path, metavar="FILE", help=_("write every problem row there, as CSV"))

    def run(self, **options: Any) -> None:
        upload_options = UploadOptions(
            year=options["year"],
            institution=options["institution"],
            skip_conflicts=options["skip_conflicts"],
            remove=options["remove"],
            overwrite=options["overwrite_corrections"],
            partial_intake=options["partial"],
            replace_scores=options["replace_scores"],
            headers=_mapped_headers(options["map"]),
            sheet_headers=_mapped_in_sheets(options["map_in"]),
            answers=_answers(options["answer"]),
        )
        department = _our_department(options["department"], options["year"]) if options["department"] else None
        with ExitStack() as stack:
            files = []
            for path in options["paths"]:
                files += [File(stack.enter_context(found.open("rb"))) for found in self.files_at(path)]
            upload = uploads.receive(
                files, upload_options, owner="", confirmed=not options["preview"], score_sheet_of=department
            )
        try:
            self.wait_for(upload)
            if options["problems"]:
                options["problems"].write_text(to_csv(problem_table(upload)), encoding="utf-8-sig")
            if options["preview"] and upload.preview:
                PreviewPrinter(self).write_sheets(upload.preview)
            self.report(upload)
        finally:
            uploads.abandon(upload)  # unless it was imported: nobody will come back to answer a command's preview

    def wait_for(self, upload: Upload) -> None:
        def show_progress() -> None:
            percent = upload.jobs.values_list("progress", flat=True).last()
            self.show_progress(_("Importing"), percent or 0)

        local.drain(upload.jobs.all(), 1, show_progress)
        upload.refresh_from_db()

    def report(self, upload: Upload) -> None:
        """Say what the upload did or would do. Raises Refused if it could not be imported."""
        if upload.state in (Upload.State.FAILED, Upload.State.ABANDONED):
            failed_job = upload.jobs.filter(state=Job.State.FAILED).last()
            reason = failed_job.get_error_display() if failed_job else upload.get_state_display()
            raise Refused(f"{_('Nothing was imported.')} {reason}")
        preview = upload.preview
        assert preview is not None
        messages, printer = spell_out(preview), PreviewPrinter(self)
        for message in messages:
            printer.say_message(message, preview)
        if any(message.level in ("error", "question") for message in messages):
            raise Refused(_("Nothing was imported."))
        if preview.blocked:
            raise Refused(_("Nothing was imported. Mend these rows, or load the rest with --skip-conflicts."))
        printer.say_new_names(preview.new)
        printer.write_counts(preview)

    def files_at(self, path: Path) -> list[Path]:
        """A folder stands for the tables directly in it, without the lock files that office programs leave."""
        if not path.is_dir():
            return [path]
        entries = sorted(path.iterdir())
        for entry in entries:
            if not _is_table(entry):
                text = _("This is a folder, a hidden file, or no CSV, XLSX, XLS or ODS file, and is not loaded.")
                self.say(f"{LEVEL_LABELS['note']}: {cells.tidy(entry.name)}: {text}")
        if not (tables := list(filter(_is_table, entries))):
            raise Refused(_("%(path)s holds no CSV, XLSX, XLS or ODS file.") % {"path": path})
        return tables


def _our_department(name: str, year: int | None) -> Department:
    found = Department.objects.filter(institution__ours=True, key=key(name), spellings__year=year or 0).first()
    if found is None:
        raise Refused(_("--department needs --year, and one of our departments in that year."))
    return found


def _mapped_headers(entries: list[str]) -> dict[str, str]:
    """From each `--map HEADER=COLUMN`. The header itself may hold an equals sign."""
    columns_by_header = {}
    for entry in entries:
        header, _equals, column = entry.rpartition("=")
        columns_by_header[header] = column
    unknown_columns = set(columns_by_header.values()) - {"", *COLUMNS}
    if "" in columns_by_header or unknown_columns:
        raise Refused(
            _("--map takes HEADER=COLUMN, where COLUMN is empty or one of: %(names)s") % {"names": ", ".join(COLUMNS)}
        )
    return columns_by_header


def _mapped_in_sheets(pairs: list[list[str]]) -> dict[str, dict[str, str]]:
    return {label: _mapped_headers([entry for its, entry in pairs if its == label]) for label, _entry in pairs}


def _answers(entries: list[str]) -> dict[str, str]:
    answers = {written: meaning for written, _equals, meaning in (entry.rpartition("=") for entry in entries)}
    if "" in answers:
        raise Refused(_("--answer takes WRITTEN=MEANING."))
    return answers


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.is_file() and not path.name.startswith(HIDDEN_OR_LOCK_FILE)
