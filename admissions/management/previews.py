"""An upload's preview as `load` prints it."""

import shlex

from django.utils.translation import gettext as _

from admissions.core.calendar import local_year
from admissions.imports.messages import LEVEL_LABELS, ReadableMessage
from admissions.management import base
from admissions.models.previews import AS_WRITTEN, NewNames, Preview, Question, YearSummary

# The option that answers a message.
HINTS = {
    "no_year": "--year Y",
    "no_institution": "--institution NAME",
    "missing_column": "--map HEADER=COLUMN",
    "numbers_alone": "--map HEADER=COLUMN",
    "repeated_column": "--map HEADER=",
    "whole_intake": "--partial",
    "nothing_to_order_by": "--map HEADER=total",
    "earlier_scores": "--replace-scores",
    "kept_corrections": "--overwrite-corrections",
}


class PreviewPrinter:
    """What it says are messages, and what it writes are results: see `base.Command`."""

    def __init__(self, command: base.Command) -> None:
        self.say, self.stdout = command.say, command.stdout

    def say_message(self, message: ReadableMessage, preview: Preview) -> None:
        questions = {question.written: question for question in preview.questions if question.code == message.code}
        for example in message.examples:
            hint = _how_to_answer(questions[example.value]) if example.value in questions else HINTS.get(message.code)
            parts = [
                str(LEVEL_LABELS[message.level]),
                example.where,
                f"{example.text} ({hint})" if hint else example.text,
            ]
            self.say(": ".join(part for part in parts if part))
        if message.more:
            self.say(_("and %(number)s more like it") % {"number": message.more} + " (--problems FILE)")

    def say_new_names(self, new: NewNames) -> None:
        labelled = {
            _("New departments of ours"): new.departments,
            _("New extra quotas"): new.pools,
            _("New schools"): new.schools,
        }
        for label, names in labelled.items():
            if names:
                self.say(f"{label}: {', '.join(names)}")

    def write_sheets(self, preview: Preview) -> None:
        write = self.stdout.write
        for sheet in preview.sheets:
            write(f"{sheet.label}: {sheet.kind or 'not understood'}, {sheet.rows} rows")
            for meaning in sheet.headers:
                write(f"  {meaning.header} -> {meaning.column or 'not used'}")
            for each in sheet.from_name:
                write(f"  the sheet's name -> {each.column}")
            for sample in sheet.samples:
                write(f"  row {sample.row}: {' | '.join(cell.text for cell in sample.written)}")
                for record in sample.understood:
                    write(f"    {' '.join(f'{each.column}={each.value}' for each in record)}")

    def write_counts(self, preview: Preview) -> None:
        catalogue = preview.catalogue
        if catalogue.added or catalogue.changed:
            self.stdout.write(f"catalogue: {catalogue.added} added, {catalogue.changed} changed")
        for summary in preview.years:
            tables = {"applicants": summary.applicants, "choices": summary.choices, "quotas": summary.quotas}
            for name, rows in tables.items():
                self.stdout.write(
                    f"{summary.year} {name}: {rows.added} added, {rows.changed} changed, {rows.removed} removed"
                )
            self.say_what_is_not_counted(summary)

    def say_what_is_not_counted(self, summary: YearSummary) -> None:
        if summary.skipped:
            text = _("Applicants of %(y)s who have conflicts, and are not counted above: %(total)s.")
            self.say(text % {"y": local_year(summary.year), "total": summary.skipped})
        absent = summary.absent
        if absent.choices or absent.applicants:
            text = _(
                "Stored for %(y)s but not in these files: choices of these applicants (%(choices)s), and other applicants (%(applicants)s). They are kept unless you choose to remove them."
            )
            values = {"y": local_year(summary.year), "choices": absent.choices, "applicants": absent.applicants}
            self.say(text % values + " (--remove lists, --remove year)")


def _how_to_answer(question: Question) -> str:
    meanings = {
        "which_year": question.likely,
        "which_school": (*question.likely, AS_WRITTEN),
        "which_department": (*(question.likely or ["DEPARTMENT"]), AS_WRITTEN),
        "plain_order": (AS_WRITTEN, "no"),
        "whose_results": (AS_WRITTEN,),
    }.get(question.code, ["|".join(filter(None, question.others))])
    options = [f"--answer {shlex.quote(f'{question.written}={meaning}')}" for meaning in meanings]
    if question.code == "whose_results":
        options.insert(0, "--map HEADER=")
    return ", ".join(options)
