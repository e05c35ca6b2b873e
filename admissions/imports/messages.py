"""What an import can say. A worker stores the code and its values; the reader's language is applied on display."""

from typing import Literal

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from admissions.core.calendar import local_year
from admissions.imports.understand.headers import COLUMNS
from admissions.models.previews import AllMessages, Example, Message, Preview

Level = Literal["error", "question", "conflict", "note"]
LEVEL_LABELS = {"error": _("Error"), "question": _("Question"), "conflict": _("Conflict"), "note": _("Note")}

# Nothing is imported until these are mended.
ERRORS = {
    "unreadable": _("The file is damaged, protected by a password, or not a CSV, XLSX, XLS or ODS file."),
    "zip_archive": _("This is a zip archive. Unzip it, and upload the files in it."),
    "other_format": _("This is %(value)s, and not a spreadsheet. Put its table into Excel, and save that as XLSX."),
    "encoding": _("The text is not UTF-8, Big5 (CP950) or Excel's Unicode text. Save the file as CSV UTF-8."),
    "quotes": _("A quotation mark here is not closed where it should be."),
    "too_large": _("The file unpacks to more than %(value)s MB. Split it, or save it as CSV."),
    "too_many_rows": _("One upload may have at most %(value)s rows. Upload fewer years at a time."),
    "too_many_columns": _("A sheet may have at most %(value)s columns."),
    "too_many_choices": _("An applicant may have at most %(value)s choices. Check the column of exam numbers."),
    "empty": _("The file has no rows of data."),
    "missing_column": _("No column was recognised as “%(value)s”. Say which one it is, or rename its header."),
    "numbers_alone": _(
        "Only the exam numbers were recognised. Say what another column means, or add one such as 放棄入學 or 註冊, with 是 in it."
    ),
    "repeated_column": _("More than one column means “%(value)s”. Say which to ignore, or rename its header."),
    "no_such_sheet": _("These files have no sheet “%(value)s”. Name it as the preview does: the file, then the sheet."),
    "no_year": _("The year is not in a column, the sheet's name or the file's name. State the year."),
    "other_year": _("You stated the year %(value)s, but the files say another. Leave it out, or mend the files."),
    "no_institution": _("Seatwise does not know which university is yours. Add a quotas file, or state its name."),
    "other_institution": _(
        "This installation belongs to %(value)s, and these files or options name another university."
    ),
    "nobody": _("Nobody in these files applied to %(value)s. Check its name, and upload the lists before the results."),
    "not_our_department": _(
        "No school is given, and “%(value)s” is not one of our departments. Say which column is the school, or add one."
    ),
    "anonymous_year": _(
        "The exam numbers of %(value)s have been stripped, so its applicants can no longer be matched."
    ),
    "list_locked": _("This department's list has been approved. The office must reopen it first."),
    "other_sheet": _("No row is of %(value)s in this year. Check the file, and what its columns were taken as."),
    "nothing_to_order_by": _(
        "No column was recognised as the total score or the rank, and the rows are in no order of merit. Say which column it is."
    ),
    "ordered_twice": _("Exam number %(value)s has two places in the order."),
    "ranks_restart": _("The ranks start again from 1. Say which column has 正取 and 備取, or give overall ranks."),
}
# Nor until these are answered.
QUESTIONS = {
    "which_year": _("The name of the sheet “%(value)s” and the name of its file give different years. Which is it?"),
    "which_school": _("“%(value)s” would be a new school. Is it short for a known one?"),
    "whose_results": _(
        "No row of “%(value)s” is ours, and its schools are new. If they are high schools, mark that column as not used. Are they rivals?"
    ),
    "which_department": _("“%(value)s” is not among this year's departments of ours. Is it one of them, or a new one?"),
    "plain_order": _(
        "No column of “%(value)s” was recognised as the total score or the rank. If one is, say so below. If not, are its rows in order of merit, best first?"
    ),
}
# The office may choose to load the rest without these applicants or rows.
CONFLICTS = {
    "no_number": _("The exam number is missing."),
    "bad_number": _("“%(value)s” is not an exam number."),
    "masked_number": _("The exam number “%(value)s” is partly hidden, so it may be several people's."),
    "attached_number": _("“%(value)s” is a known exam number with something attached."),
    "shared_row": _("The exam numbers “%(value)s” share a row that has one position or score."),
    "unsaved_formula": _(
        "A formula here was saved without its result. Open the file in a spreadsheet, and save it again."
    ),
    "unknown_code": _(
        "No file of this year has said which department has the code %(value)s. Upload one with codes and names."
    ),
    "other_code": _("The code %(value)s is that of another department than the row names."),
    "contrary_row": _("The row contradicts itself: “%(value)s” does not go with its decision."),
    "rounded_number": _("The exam number “%(value)s” has lost digits. Export it again, formatted as text."),
    "lost_zeros": _("“%(value)s” differs from another exam number only by leading zeros. Format the column as text."),
    "no_department": _("The school or the department is missing."),
    "no_school": _("The school cannot be told from the department in “%(value)s”."),
    "bad_text": _("“%(value)s” is a spreadsheet error, or too long for a name."),
    "bad_year": _("“%(value)s” is not a year, such as 2024 or 113."),
    "bad_decision": _("“%(value)s” is not a decision, such as accepted, waitlisted, rejected, 正取 or 備3."),
    "bad_position": _("“%(value)s” is not a position: it must be a whole number from 1 that agrees with the decision."),
    "bad_count": _("“%(value)s” is not a whole number."),
    "no_quota": _("The quota is missing."),
    "bad_flag": _("“%(value)s” is neither yes nor no."),
    "bad_score": _("“%(value)s” is not a score."),
    "contrary_steps": _("The row's columns disagree on whether the applicant paid, attended or gave up."),
    "bad_trait": _("“%(value)s” is not a sector (public, private), a kind (general, vocational) or a field code."),
    "extra_cells": _("The row has more cells than the header (“%(value)s”). A comma in a name needs quotation marks."),
    "different_lists": _("Exam number %(value)s is on rows with different lists."),
    "different_people": _("Exam number %(value)s is on rows with different names or exam locations."),
    "different_grades": _("Exam number %(value)s is on rows with different grades or high schools."),
    "different_results": _("Exam number %(value)s has different results for one department."),
    "different_values": _("“%(value)s” is on several rows with different values."),
    "enrolled_twice": _("Exam number %(value)s would be enrolled in two places."),
    "enrolled_unoffered": _("Exam number %(value)s would be enrolled though rejected or not offered a seat."),
    "offered_rejected": _("Exam number %(value)s would be offered a seat though rejected."),
    "absent_listed": _("Exam number %(value)s would be absent, and yet on the list or placed. Mend one of the two."),
    "registered_unplaced": _("Exam number %(value)s would be registered though not placed here, or having given up."),
    "stray_step": _("The row does not say which of the applications of %(value)s it is about. Add the department."),
    "list_grew_too_long": _("With these rows, %(value)s would have more choices than any applicant may."),
    "respelled_choice": _(
        "Exam number %(value)s already has that rival under a slightly different name. Spell it as their list does."
    ),
    "placed_off_list": _("Exam number %(value)s was placed in a department that is not on their list."),
    "not_an_applicant": _("“%(value)s” is not an applicant of this department."),
    "unknown_pool": _("The department has no extra quota “%(value)s”. Mend its name, or ask the office to add it."),
    "absent_scored": _(
        "Exam number %(value)s is on record as absent, and has a total here. If they attended, add a column 到考 that says so."
    ),
}
NOTES = {
    "by_totals": _("The order will follow the total scores. Applicants with one in this sheet: %(value)s."),
    "by_ranks": _("There are no totals, so the ranks are saved as a new plan. Applicants in its order: %(value)s."),
    "by_rows": _("The order of the rows is saved as a new plan. Applicants in it: %(value)s."),
    "no_order": _("No total score, rank or order is taken from this sheet: only who attended, and on which list."),
    "earlier_scores": _("Applicants who are not in this sheet, and keep their total from an earlier one: %(value)s."),
    "absent_elsewhere": _("缺考 under “%(value)s” is taken as an absence."),
    "gave_up_elsewhere": _("放棄入學 under “%(value)s” is taken as having given the seat up."),
    "other_department": _("This row is of another department or year, and is not used."),
    "rank_alone": _(
        "An overall rank with no decision is not stored. To plan from ranks, load them in the department's planner."
    ),
    "not_ours": _("People who did not apply to us, and are not stored: %(value)s."),
    "nameless_lists": _(
        "People who did not apply to us: %(value)s. Only their lists of departments are kept, with no exam number, name or place, in place of any kept before."
    ),
    "other_quotas": _("Quotas or depths that are kept for simulating the country's placement: %(value)s."),
    "unclear_public": _("The figures of “%(value)s” cannot be read, or differ between rows, and are left out."),
    "ignored_columns": _("These columns are not used: %(value)s."),
    "ignored_sheet": _("This sheet is hidden or has no table that Seatwise knows, and is not used."),
    "ignored_row": _("This row is a total or a note, and is not used."),
    "hidden_row": _("This row is hidden, and is loaded like the others."),
    "stated_year": _("The name gives another year. The one that you stated, %(value)s, is used."),
    "overall_rank": _("The ranks in %(value)s run on through the wait list, so its positions are counted from here."),
    "placement_added": _("The placement in %(value)s is not on the applicant's list, and is added to it."),
    "answered": _("As you answered: %(value)s"),
    "bare_rejected": _("Choices that show no result where others do, and count as rejected: %(value)s."),
    "whole_intake": _(
        "Everybody in this file was placed with us, so it is taken as our whole intake: in the departments that it names (%(value)s), the others did not come. If it is partial, say so."
    ),
    "kept_corrections": _(
        "Values that were corrected by hand or approved, and are kept though these files differ: %(value)s."
    ),
    "data_moved": _("The data changed after your preview. This is what the upload would do now."),
}
TEXTS = ERRORS | QUESTIONS | CONFLICTS | NOTES
ABOUT_A_COLUMN = ("missing_column", "repeated_column")
ABOUT_A_YEAR = ("other_year", "anonymous_year", "stated_year")


def _text_of(code: str, value: object) -> str:
    if code in ABOUT_A_COLUMN:
        value = " / ".join(str(COLUMNS[name].label) if name in COLUMNS else name for name in str(value).split(" / "))
    is_year = code in ABOUT_A_YEAR and str(value).isdecimal()  # an erasure may have blanked it
    return TEXTS[code] % {"value": local_year(int(str(value))) if is_year else value}


class Problem(Exception):
    """Something wrong with a cell, a row or a file. `code` is a key of TEXTS, and `value` is what that text quotes."""

    def __init__(self, code: str, value: object = "", row: int | None = None) -> None:
        super().__init__(code)
        self.code = code
        self.value = value
        self.row = row

    @property
    def text(self) -> str:
        """The message in the current language."""
        return _text_of(self.code, self.value)


class ReadableExample(Struct, frozen=True):
    """One place where a message applies. `where` and `text` say the place and the message in the reader's language."""

    file: str
    sheet: str
    row: int | None
    value: str
    where: str
    text: str


class ReadableMessage(Struct, frozen=True):
    """One kind of error, conflict or note. It arose `count` times, which is `more` times than there are examples."""

    code: str
    count: int
    level: Level
    more: int
    examples: tuple[ReadableExample, ...]


def level_of(code: str) -> Level:
    if code in ERRORS:
        return "error"
    if code in QUESTIONS:
        return "question"
    if code in CONFLICTS:
        return "conflict"
    return "note"


def spell_out(preview: Preview | AllMessages) -> list[ReadableMessage]:
    """A preview's messages in the current language, worst first."""
    by_code = {message.code: message for message in preview.messages}
    return [_readable_message(by_code[code]) for code in TEXTS if code in by_code]


def _readable_message(message: Message) -> ReadableMessage:
    return ReadableMessage(
        code=message.code,
        count=message.count,
        level=level_of(message.code),
        more=message.count - len(message.examples),
        examples=tuple(_readable_example(message.code, example) for example in message.examples),
    )


def _readable_example(code: str, example: Example) -> ReadableExample:
    value_on_one_line = " ".join(example.value.split())
    return ReadableExample(
        file=example.file,
        sheet=example.sheet,
        row=example.row,
        value=example.value,
        where=_where(example),
        text=_text_of(code, value_on_one_line),
    )


def _where(example: Example) -> str:
    parts = []
    if example.file:
        parts.append(example.file)
    if example.sheet:
        parts.append(gettext("sheet %(name)s") % {"name": example.sheet})
    if example.row:
        parts.append(gettext("row %(number)s") % {"number": example.row})
    return ", ".join(parts)
