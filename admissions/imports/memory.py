"""What the office has said that headers, names and words mean, kept for later uploads."""

from collections.abc import Container

from django.db import transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue.names import key
from admissions.core.errors import Refused
from admissions.imports.understand.cells import year_in_name
from admissions.imports.understand.headers import COLUMNS, TIE_BREAKS, Vocabulary, is_built_in, layout_of
from admissions.models import Answer, HeaderAlias, Site
from admissions.models.previews import AS_WRITTEN, SheetSummary, UploadOptions


def vocabulary_for(options: UploadOptions, wanted: Container[str]) -> Vocabulary:
    remembered = {(alias.header, alias.layout): alias.column for alias in HeaderAlias.objects.all()}
    return Vocabulary(options.headers, remembered, wanted)


def answers_for(options: UploadOptions) -> dict[str, str]:
    """By the key of what was written."""
    remembered = dict(Answer.objects.values_list("key", "meaning"))
    return remembered | {key(written): meaning for written, meaning in options.answers.items()}


def remember(options: UploadOptions, sheets: list[SheetSummary]) -> None:
    """A new meaning for a header that has one of its own holds only for sheets with the very same headers.

    What was taken as written is known from now on, and a sheet's year says nothing about another file's.
    Nor do one department's tie-breaks about another's.
    """
    for header, column in options.headers.items():
        if column in TIE_BREAKS:
            continue
        layouts = {layout_of(headers) for sheet in sheets if key(header) in map(key, headers := sheet.header_texts)}
        for layout in layouts if is_built_in(header) else [""]:
            HeaderAlias.objects.update_or_create(header=key(header), layout=layout, defaults={"column": column})
    sheet_names = {key(sheet.sheet) for sheet in sheets if year_in_name(sheet.sheet)}
    for written, meaning in options.answers.items():
        if meaning == AS_WRITTEN:
            Answer.objects.filter(key=key(written)).delete()
        elif key(written) not in sheet_names:
            Answer.objects.update_or_create(key=key(written), defaults={"written": written, "meaning": meaning})


@transaction.atomic
def change(remembered: Answer | HeaderAlias, meaning: str | None, actor: str) -> None:
    """None forgets it. Data that is already loaded stays as it is."""
    Site.advance()  # so that a preview made before is checked again
    if meaning is None:
        remembered.delete()
    elif isinstance(remembered, Answer):
        remembered.meaning = meaning
        remembered.save()
    elif meaning in ("", *COLUMNS):
        remembered.column = meaning
        remembered.save()
    else:
        raise Refused(_("That is none of Seatwise's columns."))
    audit.record(actor, audit.Action.CORRECTED, "remembered")
