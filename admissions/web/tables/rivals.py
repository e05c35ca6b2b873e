"""Rivals, over all years and year by year."""

from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from admissions.reports.rivals import Rival, RivalCounts
from admissions.web.formatting import aside, percent
from admissions.web.tables.base import Column, NumberColumn, PercentColumn, Table, YearColumn

COUNTS = ("shared", "share", "won", "lost", "win_rate")


class ContestsColumn(NumberColumn):
    """With no contest on record there is no count: it may be the record that lacks them."""

    def render(self, value: float | None, record: RivalCounts) -> str:
        return super().render(self.value(value, record), record)

    def value(self, value: float | None, record: RivalCounts) -> float | None:
        return value if record.contests else None


class RivalCountsTable(Table):
    CONTESTS = ("won", "lost", "win_rate")

    rival = Column(_("Rival"), "name", css="long")
    shared = NumberColumn(_("Shared applicants"))
    share = PercentColumn(_("Share of our applicants"), visible=False)
    won = ContestsColumn(_("Chose us"))
    lost = ContestsColumn(_("Chose them"))
    win_rate = PercentColumn(_("Share who chose us"))


class RivalsTable(RivalCountsTable):
    shared = NumberColumn(_("Shared applicants, this year"))
    won = ContestsColumn(_("Chose us, all years"))
    lost = ContestsColumn(_("Chose them, all years"))
    low = PercentColumn(_("Low end of the range"), visible=False)
    high = PercentColumn(_("High end of the range"), visible=False)

    export_sequence = ("rival", *COUNTS, "low", "high")

    class Meta:
        sequence = ("rival", "shared", "won", "lost", "...")

    def render_win_rate(self, value: float | None, record: Rival) -> str:
        interval = "" if value is None else f"({percent(record.low)}–{percent(record.high)})"
        return format_html("{}{}", percent(value), aside(interval))


class RivalYearsTable(RivalCountsTable):
    year = YearColumn()

    export_sequence = ("rival", "year", *COUNTS)
