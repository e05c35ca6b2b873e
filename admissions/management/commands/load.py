from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File

from admissions.errors import Refused
from admissions.imports import uploads
from admissions.imports.files import SUFFIXES
from admissions.imports.headers import COLUMNS
from admissions.imports.messages import spell_out
from admissions.imports.options import REMOVALS, Options
from admissions.jobs import local, queue
from admissions.management import base
from admissions.models import Job, Upload

HINTS = {
    "no_year": "--year Y",
    "no_institution": "--institution NAME",
    "missing_column": "--map HEADER=COLUMN",
    "repeated_column": "--map HEADER=",
    "kept_corrections": "--overwrite-corrections",
}


class Command(base.Command):
    help = "Import files or folders, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--year", type=base.year, help="for files that do not say their year")
        parser.add_argument("--institution", default="", metavar="NAME", help="our own university")
        parser.add_argument("--skip-conflicts", action="store_true", help="load the rest without the applicants named")
        parser.add_argument("--remove", choices=REMOVALS[1:], default="", help="remove what the files no longer have")
        parser.add_argument("--overwrite-corrections", action="store_true", help="replace values corrected by hand")
        parser.add_argument(
            "--map", action="append", default=[], metavar="HEADER=COLUMN", help="remembered once loaded"
        )
        parser.add_argument("--preview", action="store_true", help="say what would change, and change nothing")

    def run(self, **options: Any) -> None:
        headers = {header: column for header, _, column in (entry.rpartition("=") for entry in options["map"])}
        if "" in headers or set(headers.values()) - {"", *COLUMNS}:
            raise Refused(f"--map takes HEADER=COLUMN, where COLUMN is empty or one of: {', '.join(COLUMNS)}")
        chosen = Options(
            *(options[name] for name in ("year", "institution", "skip_conflicts", "remove", "overwrite_corrections")),
            headers,
        )
        with ExitStack() as stack:
            try:
                files = [File(stack.enter_context(path.open("rb"))) for path in _files(options["paths"])]
            except OSError as error:
                raise Refused(f"{error.filename}: {error.strerror}") from error
            upload = uploads.receive(files, chosen, "", confirmed=not options["preview"])
        try:
            local.drain(upload.jobs.all(), 1, lambda: self.show_progress(upload))
            upload.refresh_from_db()
            self.report(upload)
        finally:
            queue.abandon(upload)

    def show_progress(self, upload: Upload) -> None:
        percent = upload.jobs.values_list("progress", flat=True).last() or 0
        self.say_once("Saving" if percent == uploads.PLANNED else f"Reading and checking: {percent // 10 * 10}%")

    def report(self, upload: Upload) -> None:
        if upload.state in (Upload.State.FAILED, Upload.State.ABANDONED):
            job = upload.jobs.filter(state=Job.State.FAILED).last()
            raise Refused(f"Nothing was imported. {job.get_error_display() if job else 'The upload was abandoned.'}")
        messages = spell_out(upload.preview)
        for message in messages:
            hint = f" ({HINTS[message['code']]})" if message["code"] in HINTS else ""
            for example in message["examples"]:
                self.say(": ".join(filter(None, [message["level"], example["where"], example["text"] + hint])))
            if message["more"]:
                self.say(f"{message['level']}: and {message['more']} more like it")
        if upload.preview["blocked"]:
            skippable = all(message["level"] != "error" for message in messages)
            raise Refused(
                "Nothing was imported." + " Mend these rows, or load the rest with --skip-conflicts." * skippable
            )
        if any((catalogue := upload.preview["catalogue"]).values()):
            self.stdout.write(f"catalogue: {catalogue['added']} added, {catalogue['changed']} changed")
        for year in upload.preview["years"]:
            for name in ("applicants", "choices", "quotas"):
                counts = year[name]
                self.stdout.write(
                    f"{year['year']} {name}: {counts['added']} added, {counts['changed']} changed, {counts['removed']} removed"
                )
            if year["skipped"]:
                self.say(f"note: {year['year']}: {year['skipped']} applicants were left out for their conflicts")
            if year["absent"]["choices"]:
                self.say(
                    f"note: {year['year']}: {year['absent']['choices']} stored choices of these applicants are not in the files, and are kept (--remove lists)"
                )
            if year["absent"]["applicants"]:
                self.say(
                    f"note: {year['year']}: {year['absent']['applicants']} stored applicants are not in the files, and are kept (--remove year)"
                )


def _files(paths: list[Path]) -> Iterator[Path]:
    """A folder stands for the tables directly in it, without the lock files that office programs leave."""
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := [
            p for p in sorted(path.iterdir()) if p.suffix.lower() in SUFFIXES and p.is_file() and p.name[0] not in ".~"
        ]:
            yield from found
        else:
            raise Refused(f"{path} holds no CSV, XLSX, XLS or ODS file.")
