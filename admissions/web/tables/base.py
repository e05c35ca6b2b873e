"""The table and the columns that all others build on.

Columns, ordering and headers are django-tables2's. Its own loop over the cells inspects each function for each cell,
which is too slow for a list of a thousand, so here every `render` and `value` takes `value` and `record`, and is called
directly, as is a column's `link`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

import django_tables2 as tables
import pandas as pd
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from django_tables2.columns import BoundColumn

from admissions.core.calendar import local_minute, local_year
from admissions.models import Decision
from admissions.web import formatting
from admissions.web.formatting import NOTHING

PAGE_SIZE = 50
Link = Callable[[Any, Any], str]  # from a record and its table to an address


class Table(tables.Table):
    """Rendered by `{% render_table %}`. What cells need beyond their record is passed by keyword, as attributes."""

    # The columns of the download, in order; they may include those that the page does not show.
    export_sequence: Sequence[str] = ()
    # What an empty table offers, to clear a search.
    reset_text: Promise | None = None
    # Whether it shows probabilities, and so must say that they are no measure of merit.
    shows_probabilities = False

    def __init__(
        self,
        rows: Iterable[Any],
        exclude: Sequence[str] = (),
        extra_columns: Sequence[tuple[str, Column]] = (),
        **context: Any,
    ) -> None:
        super().__init__(rows, orderable=False, exclude=exclude, extra_columns=extra_columns)
        for name, value in context.items():
            setattr(self, name, value)

    def paged(self, request: HttpRequest, size: int = PAGE_SIZE, parameter: str = "page") -> Table:
        """A second table on a page needs a `parameter` of its own."""
        self.page_parameter = parameter
        self.paginate(per_page=size)
        self.page = self.paginator.get_page(request.GET.get(parameter))
        return self

    def records(self) -> Any:
        """Those of the current page, or else all: a list, or a queryset that has not been run yet."""
        return self.paginated_rows.data[:]

    def row_class(self, record: Any) -> str:
        return ""

    def before_row(self, count: int) -> str:
        """Safe markup to go after so many rows."""
        return ""

    def body(self) -> SafeString:
        cell_writers = [self._cell_writer(column) for column in self.columns]
        rows: list[str] = []
        for record in self.records():
            opening = format_html('<tr class="{}">', style) if (style := self.row_class(record)) else "<tr>"
            rows.append(
                f"{self.before_row(len(rows))}{opening}{''.join([write(record) for write in cell_writers])}</tr>"
            )
        return mark_safe("\n".join(rows) + self.before_row(len(rows)))

    def _cell_writer(self, column: BoundColumn) -> Callable[[Any], str]:
        read, element = _reader(column), "th" if column.column.heads_row else "td"
        attributes = 'scope="row"' if column.column.heads_row else column.attrs["td"].as_html()

        def write(record: Any) -> str:
            content = column.render(value=read(record), record=record)
            if link := column.column.address_of:
                content = format_html('<a href="{}">{}</a>', link(record, self), content)
            return f"<{element} {attributes}>{conditional_escape(content)}</{element}>"

        return write

    def as_sheet(self) -> pd.DataFrame:
        """For a download, with headers in the reader's language."""
        records = list(self.records())

        def values(column: BoundColumn) -> Iterator[object]:
            read = _reader(column)
            return (column.column.value(value=read(record), record=record) for record in records)

        columns = [self.columns[name] for name in self.export_sequence]
        return pd.DataFrame({str(column.column.export_label): pd.array(list(values(column))) for column in columns})


def _reader(column: BoundColumn) -> Callable[[Any], Any]:
    return attrgetter(".".join(column.accessor.bits))


class Column(tables.Column):
    """Text. `css` is its cells' class, and one that `heads_row` names the row for a screen reader."""

    css = ""

    def __init__(
        self,
        label: Promise | str,
        accessor: str | None = None,
        *,
        export_label: Promise | None = None,
        css: str = "",
        heads_row: bool = False,
        link: Link | None = None,
        **options: Any,
    ) -> None:
        attrs = {"cell": {"class": f"{self.css} {css}".strip()}}
        super().__init__(label, accessor, attrs=attrs, empty_values=(), **options)
        self.export_label = export_label or label
        self.heads_row = heads_row
        self.address_of = link

    def render(self, value: Any, record: Any) -> object:
        return NOTHING if value is None or value == "" else value

    def value(self, value: Any, record: Any) -> object:
        return value


class NumberColumn(Column):
    """`export_decimals` rounds the download, which otherwise has the number as it is."""

    css = "number"

    def __init__(self, *args: Any, decimals: int = 0, export_decimals: int | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.decimals = decimals
        self.export_decimals = export_decimals

    def render(self, value: float | None, record: Any) -> str:
        return formatting.fixed(value, self.decimals)

    def value(self, value: float | None, record: Any) -> float | None:
        return value if value is None or self.export_decimals is None else round(value, self.export_decimals)


class PercentColumn(NumberColumn):
    def render(self, value: float | None, record: Any) -> str:
        return formatting.percent(value, self.decimals)


class ChanceColumn(NumberColumn):
    """A forecast's probability, as a bar."""

    css = ""

    def render(self, value: float | None, record: Any) -> str:
        return formatting.bar(value)


class RangeColumn(NumberColumn):
    """An expected number, followed on the page by the record's `low` and `high`."""

    def render(self, value: float | None, record: Any) -> str:
        if value is None:
            return NOTHING
        return format_html("{}{}", formatting.fixed(value), formatting.aside(f"({record.low}–{record.high})"))


class LabelColumn(Column):
    """A code, shown and downloaded in words."""

    def __init__(self, *args: Any, labels: Mapping[str, object], **options: Any) -> None:
        super().__init__(*args, **options)
        self.labels = labels

    def render(self, value: str, record: Any) -> str:
        return self.value(value, record) or NOTHING

    def value(self, value: str, record: Any) -> str:
        return str(self.labels.get(value, value))


class DecisionColumn(LabelColumn):
    """On the page it has the record's position too, and its extra quota and outcome if it has those."""

    def __init__(self, **options: Any) -> None:
        super().__init__(_("Decision"), labels=dict(Decision.choices), **options)

    def render(self, value: str, record: Any) -> str:
        decision = formatting.decision(value, record.position, getattr(record, "pool", ""))
        if getattr(record, "attended", None) is False:
            return formatting.tag(_("Absent"))
        if getattr(record, "gave_up", False):
            return format_html("{} {}", decision, formatting.tag(_("Gave up")))
        if getattr(record, "enrolled", False):
            return format_html("{} {}", decision, formatting.tag(_("Enrolled"), "done"))
        return decision


class ApplicantColumn(Column):
    """The exam number. On the page the name follows."""

    def __init__(self, **options: Any) -> None:
        super().__init__(_("Applicant"), "number", export_label=_("Exam number"), **options)

    def render(self, value: str, record: Any) -> str:
        return self.with_name(value, record)

    @staticmethod
    def with_name(number: str, record: Any, url: str = "") -> str:
        shown = format_html('<a href="{}">{}</a>', url, number) if url else number
        return format_html('{} <span class="name">{}</span>', shown, record.name)


class TimeColumn(Column):
    css = "time"

    def __init__(self, *args: Any, in_words: Callable[[datetime], str] = local_minute, **options: Any) -> None:
        super().__init__(*args, **options)
        self.in_words = in_words

    def render(self, value: datetime | None, record: Any) -> str:
        return self.in_words(value) if value else NOTHING

    def value(self, value: datetime | None, record: Any) -> str:
        return self.render(value, record)


class YearColumn(Column):
    def __init__(self) -> None:
        super().__init__(_("Year"))

    def render(self, value: int, record: Any) -> str:
        return formatting.year_name(value)

    def value(self, value: int, record: Any) -> int:
        return local_year(value)


class ActorColumn(Column):
    def render(self, value: str, record: Any) -> object:
        return value or _("Command line")


def link_to(view: str, id_field: str = "id") -> Link:
    """To the page of the record itself."""
    return lambda record, _table: reverse(view, args=[attrgetter(id_field)(record)])


def link_to_department(view: str) -> Link:
    """To a page of the record's department, in the table's `year` and with its `query`, if it has one."""
    return lambda record, table: reverse(view, args=[record.department_id, table.year]) + getattr(table, "query", "")
