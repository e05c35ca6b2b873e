"""A preview's questions as the page asks them."""

from typing import NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext as _

from admissions.imports.messages import Problem
from admissions.imports.understand.headers import COLUMNS
from admissions.models import Upload
from admissions.models.previews import AS_WRITTEN, Question
from admissions.web.formatting import answer_text, year_name
from admissions.web.wording import AS_WRITTEN_LABELS


class Option(NamedTuple):
    meaning: str
    label: str


class AskedQuestion(NamedTuple):
    written: str
    text: str
    options: list[Option]


def asked_questions(upload: Upload) -> list[AskedQuestion]:
    questions = upload.preview.questions if upload.preview else ()
    return [AskedQuestion(each.written, Problem(each.code, each.written).text, _options(each)) for each in questions]


def _options(question: Question) -> list[Option]:
    if question.code == "which_year":
        return [Option(year, year_name(int(year))) for year in question.likely]
    options = [Option(name, _("%(name)s (likely)") % {"name": name}) for name in question.likely]
    if question.code in AS_WRITTEN_LABELS:
        options.append(Option(AS_WRITTEN, str(AS_WRITTEN_LABELS[question.code])))
    return options + [Option(meaning, answer_text(meaning)) for meaning in question.others]


def given_answers(upload: Upload, posted: QueryDict) -> dict[str, str]:
    """Those given earlier and not taken back, with the new ones. The form names both by their place, counted from 1."""
    taken_back = posted.getlist("take_back")
    answers = dict(pair for place, pair in enumerate(upload.options.answers.items(), 1) if str(place) not in taken_back)
    for index, question in enumerate(asked_questions(upload)):
        for place, option in enumerate(question.options, 1):
            if posted.get(f"answer-{index}") == str(place):
                answers[question.written] = option.meaning
    return answers


def given_sheet_headers(upload: Upload, posted: QueryDict) -> dict[str, dict[str, str]]:
    """Those given earlier, with the one header of each sheet that the form has just given another meaning."""
    given = dict(upload.options.sheet_headers)
    for index, sheet in enumerate(upload.preview.sheets if upload.preview else ()):
        column = posted.get(f"sheet-{index}-column")
        for place, header in enumerate(sheet.header_texts, 1):
            if posted.get(f"sheet-{index}-header") == str(place) and column in ("", *COLUMNS):
                given[sheet.label] = given.get(sheet.label, {}) | {header: str(column)}
    return given
