"""What openpyxl's streaming reader does not tell about an XLSX file: merged cells, hidden rows and unsaved formulas."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse
lazy from openpyxl.utils import coordinate_to_tuple, range_boundaries

from admissions.imports.read.sheets import Merge

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
# Most large sheets have none of the three, and are spared a second reading.
MAY_HAVE_MARKS = re.compile(rb'mergeCell |hidden="[1t]|[<:]f[ >/]')
STRICT = b"http://purl.oclc.org/ooxml/"
STRICT_NAMESPACE = re.compile(re.escape(STRICT) + rb"(\w+)/")


@dataclass
class Marks:
    """Rows count from 1. `unsaved_formulas` has, by row, the columns counted from 0."""

    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    unsaved_formulas: dict[int, list[int]] = field(default_factory=dict)


def find_marks(sheet_xml: bytes) -> Marks:
    marks = Marks()
    if not MAY_HAVE_MARKS.search(sheet_xml):
        return marks
    row_number = 0
    for _event, element in iterparse(io.BytesIO(sheet_xml)):
        if element.tag == f"{MAIN}mergeCell":
            first_column, first_row, _last_column, last_row = range_boundaries(element.attrib["ref"])
            marks.merges.append(Merge(first_row or 0, last_row or 0, (first_column or 1) - 1))
        elif element.tag == f"{MAIN}row":
            row_number = int(element.get("r", row_number + 1))
            if element.get("hidden") in ("1", "true"):
                marks.hidden_rows.add(row_number)
            for index, cell in enumerate(element):
                if _is_unsaved_formula(cell):
                    column = coordinate_to_tuple(cell.attrib["r"])[1] - 1 if "r" in cell.attrib else index
                    marks.unsaved_formulas.setdefault(row_number, []).append(column)
            element.clear()
    return marks


def _is_unsaved_formula(cell: Element) -> bool:
    """A formula that gave empty text has a value, of the type "str"."""
    value = cell.findtext(f"{MAIN}v")
    return cell.find(f"{MAIN}f") is not None and (value is None or (not value and cell.get("t") != "str"))


def as_transitional(content: bytes) -> bytes:
    """Excel's "Strict Open XML" is the usual format under other namespaces, which openpyxl does not know."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if STRICT not in archive.read("_rels/.rels"):
            return content
        converted = io.BytesIO()
        with zipfile.ZipFile(converted, "w") as copy:
            for name in archive.namelist():
                copy.writestr(
                    name, STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name))
                )
    return converted.getvalue()
