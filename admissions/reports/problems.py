"""Every row that an upload has something to say about, to be mended in the file."""

import pandas as pd
from django.utils.translation import gettext as _

from admissions.imports import uploads
from admissions.imports.messages import LEVEL_LABELS
from admissions.models import Upload


def problem_table(upload: Upload) -> pd.DataFrame:
    """With headers and messages in the reader's language."""
    rows = [
        (str(LEVEL_LABELS[message.level]), example.file, example.sheet, example.row, example.text)
        for message in uploads.problem_rows(upload)
        for example in message.examples
    ]
    table = pd.DataFrame(rows, columns=[_("What"), _("File"), _("Sheet"), _("Row"), _("Message")])
    return table.astype({_("Row"): "Int64"})
