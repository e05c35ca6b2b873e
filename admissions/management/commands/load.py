from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from admissions.core.errors import Refused
from admissions.imports import uploads
from admissions.imports.files import SUFFIXES
from admissions.imports.headers import COLUMNS
from admissions.imports.messages import spell_out
from admissions.jobs import queue
from admissions.management import base
from admissions.models import Job, Upload
from admissions.models.previews import REMOVALS, UploadOptions
from admissions.operations import local

HINTS = {
    "no_year": "--year Y",
    "no_institution": "--institution NAME",
    "missing_column": "--map HEADER=COLUMN",
    "repeated_column": "--map HEADER=",
    "kept_corrections": "--overwrite-corrections",
}


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Import files or folders, all or nothing.")
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--year", type=base.year, help=_("for files that do not say their year"))
        parser.add_argument("--institution", default="", metavar="NAME", help=_("our own university"))
        parser.add_argument(
            "--skip-conflicts", action="store_true", help=_("load the rest without the applicants named")
        )
        parser.add_argument(
            "--remove", choices=REMOVALS[1:], default="", help=_("remove what the files no longer have")
        )
        parser.add_argument("--overwrite-corrections", action="store_true", help=_("replace values corrected by hand"))
        parser.add_argument(
            "--map", action="append", default=[], metavar="HEADER=COLUMN", help=_("remembered once loaded")
        )
        parser.add_argument("--preview", action="store_true", help=_("say what would change, and change nothing"))

    def run(self, **options: Any) -> None:
        headers = dict(entry.rpartition("=")[::2] for entry in options["map"])
        if "" in headers or set(headers.values()) - {"", *COLUMNS}:
            raise Refused(
                _("--map takes HEADER=COLUMN, where COLUMN is empty or one of: %(names)s")
                % {"names": ", ".join(COLUMNS)}
            )
        chosen = {name: options[name] for name in ("year", "institution", "skip_conflicts", "remove")}
        chosen |= {"overwrite": options["overwrite_corrections"], "headers": headers}
        with ExitStack() as stack:
            files = [File(stack.enter_context(path.open("rb"))) for path in _files(options["paths"])]
            upload = uploads.receive(files, UploadOptions(**chosen), "", confirmed=not options["preview"])
        progress = upload.jobs.values_list("progress", flat=True)
        try:
            local.drain(upload.jobs.all(), 1, lambda: self.show_progress(_("Importing"), progress.last() or 0))
            upload.refresh_from_db()
            self.report(upload)
        finally:
            queue.abandon(upload)

    def report(self, upload: Upload) -> None:
        if upload.state in (Upload.State.FAILED, Upload.State.ABANDONED):
            job = upload.jobs.filter(state=Job.State.FAILED).last()
            raise Refused(
                f"{_('Nothing was imported.')} {job.get_error_display() if job else upload.get_state_display()}"
            )
        messages, labels = (
            spell_out(upload.preview),
            {"error": _("Error"), "conflict": _("Conflict"), "note": _("Note")},
        )
        for message in messages:
            hint = f" ({HINTS[message['code']]})" if message["code"] in HINTS else ""
            for example in message["examples"]:
                self.say(": ".join(filter(None, [labels[message["level"]], example["where"], example["text"] + hint])))
            if message["more"]:
                self.say(_("and %(number)s more like it") % {"number": message["more"]})
        if any(message["level"] == "error" for message in messages):
            raise Refused(_("Nothing was imported."))
        if upload.preview["blocked"]:
            raise Refused(_("Nothing was imported. Mend these rows, or load the rest with --skip-conflicts."))
        if any((catalogue := upload.preview["catalogue"]).values()):
            self.stdout.write("catalogue: {added} added, {changed} changed".format(**catalogue))
        for year in upload.preview["years"]:
            for name in ("applicants", "choices", "quotas"):
                self.stdout.write(
                    f"{year['year']} {name}: "
                    + "{added} added, {changed} changed, {removed} removed".format(**year[name])
                )
            if year["skipped"]:
                self.say(
                    _("%(y)s: %(total)s applicants have conflicts, and are not counted above.")
                    % {"y": year["year"], "total": year["skipped"]}
                )
            if any(year["absent"].values()):
                text = _(
                    "%(y)s: stored but not in these files are %(choices)s choices of these applicants, and %(applicants)s other applicants. They are kept unless you choose to remove them."
                )
                self.say(text % (year["absent"] | {"y": year["year"]}) + " (--remove lists, --remove year)")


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
            raise Refused(_("%(path)s holds no CSV, XLSX, XLS or ODS file.") % {"path": path})
