"""Tell a file's format from its first bytes, since its name may be wrong, and hand it to that format's reader."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read import excel, opendocument, text
from admissions.imports.read.sheets import Sheet

SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xlsm", ".xls", ".ods")
GZIP_SIGNATURE = b"\x1f\x8b"
ZIP_SIGNATURE = b"PK\x03\x04"  # XLSX and ODS are both zip archives
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
PDF_SIGNATURE = b"%PDF"
UNPACKING_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile)


def read_sheets(content: bytes, count_headers: text.HeaderCounter) -> Iterator[Sheet]:
    """Raises Problem, at once or while rows are being read, if the file cannot be read."""
    if content.startswith(GZIP_SIGNATURE):
        content = _gunzip(content)
    if content.startswith(ZIP_SIGNATURE):
        sheets = _read_zipped_workbook(content)
    elif content.startswith(XLS_SIGNATURE):
        sheets = excel.read_xls(content)
    elif content.startswith(PDF_SIGNATURE):
        raise Problem("other_format", "PDF")
    else:
        sheets = text.read_text(content, count_headers)
    for sheet in _damage_as_problem(sheets):
        yield replace(sheet, rows=_damage_as_problem(sheet.rows))


def _gunzip(content: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.UNPACKED_BYTES + 1)
    except UNPACKING_ERRORS as error:
        raise Problem("unreadable") from error
    _check_unpacked_size(len(unpacked))
    return unpacked


def _read_zipped_workbook(content: bytes) -> Iterator[Sheet]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except UNPACKING_ERRORS as error:
        raise Problem("unreadable") from error
    _check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    if opendocument.CONTENT in archive.namelist():
        return opendocument.read_ods(archive)
    if "[Content_Types].xml" not in archive.namelist():
        raise Problem("zip_archive")
    return excel.read_xlsx(content)


def _check_unpacked_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Problem("too_large", limits.UNPACKED_BYTES // limits.MB)


def _damage_as_problem[Item](items: Iterator[Item]) -> Iterator[Item]:
    """The libraries raise many types of error for a damaged workbook, and only once its rows are read."""
    try:
        yield from items
    except Problem, MemoryError:
        raise
    except Exception as error:
        raise Problem("unreadable") from error
