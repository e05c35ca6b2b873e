"""Tables as files to download."""

from collections.abc import Mapping

import pandas as pd
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from admissions.core.calendar import ROC_EPOCH, is_chinese
from admissions.models import Decision, Source
from admissions.reports import spreadsheets, workbooks
from admissions.web.wording import column_label

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel garbles Chinese
CODED_COLUMNS = {"decision": Decision.choices, "field_source": Source.choices}


def download(name: str, extension: str, sheets: Mapping[str, pd.DataFrame], note: object = "") -> HttpResponse:
    """`sheets` are by title, with their headers in the reader's language. CSV takes the first; `note` follows its headers."""
    if extension == "csv":
        table = next(iter(sheets.values()))
        if note:
            table = table.assign(**{str(note): ""})
        return _attached(
            HttpResponse(BYTE_ORDER_MARK + spreadsheets.to_csv(table), "text/csv; charset=utf-8"), name, "csv"
        )
    if extension == "xlsx":
        return workbook_download(name, workbooks.to_xlsx(sheets, str(note)))
    raise Http404


def workbook_download(name: str, content: bytes) -> HttpResponse:
    return _attached(HttpResponse(content, XLSX), name, "xlsx")


def _attached(response: HttpResponse, name: str, extension: str) -> HttpResponse:
    response["Content-Disposition"] = content_disposition_header(True, f"{name.replace('/', '-')}.{extension}") or ""
    return response


def fit_to_upload(table: pd.DataFrame) -> pd.DataFrame:
    """A frame in one of the importer's layouts, with headers and values that both people and the importer understand."""
    if is_chinese():
        for name, choices in CODED_COLUMNS.items():
            if name in table:
                table = table.assign(**{name: table[name].replace({code: str(label) for code, label in choices})})
        if "year" in table:
            table = table.assign(year=table["year"] - ROC_EPOCH)
    return table.rename(columns=column_label)
