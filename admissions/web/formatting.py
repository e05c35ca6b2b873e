"""How values are written on pages. Tables call these, and every template has them as filters and tags."""

from functools import cache

from django import template
from django.utils.html import format_html, json_script
from django.utils.translation import gettext as _
from plotly.graph_objects import Figure

from admissions.catalogue.taiwan import SUBDOMAINS
from admissions.core import calendar
from admissions.models import CallNote, Decision, Run, Upload
from admissions.models.previews import Understood
from admissions.web import wording
from modeling.results import DepartmentStage

NOTHING = "–"
YES_OR_NO_COLUMNS = ("paid", "attended", "offered", "enrolled", "gave_up", "registered")

register = template.Library()
register.filter("term", wording.term)
register.filter("column_name", wording.column_label)
register.filter("method_name", wording.method_label)
register.filter("day", calendar.local_day)
register.filter("minute", calendar.local_minute)
register.filter("year_number", calendar.local_year)
register.filter("year_numbers", calendar.local_years)


@register.filter
def percent(value: float | None, decimals: int = 0) -> str:
    return NOTHING if value is None or value == "" else f"{value:.{decimals}%}"


@register.filter
def chance(value: float | None) -> str:
    """A forecast never claims to be certain."""
    if value is None:
        return NOTHING
    if value < 0.005:
        return "<1%"
    return ">99%" if value >= 0.995 else f"{value:.0%}"


@register.filter
def fixed(value: float | None, decimals: int = 0) -> str:
    return NOTHING if value is None or value == "" else f"{value:,.{decimals}f}"


@register.filter
def score(value: float | None) -> str:
    """With every decimal that it has."""
    return NOTHING if value is None else f"{value:.10g}"


@register.filter
def typed(value: object) -> str:
    """As a person would type it, whatever the page's language."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


@register.filter
def points(effect: float) -> str:
    return f"{'▲' if effect > 0 else '▼'} {abs(100 * effect):.0f}"


@register.filter("year")
def year_name(year: int) -> str:
    """In English it has both numbers, since the office's files have either."""
    roc = int(year) - calendar.ROC_EPOCH
    if calendar.is_chinese():
        return _("Year %(year)s") % {"year": roc}
    return _("%(year)s (ROC %(roc)s)") % {"year": year, "roc": roc}


@register.filter
def heard_name(heard: str) -> str:
    return str(CallNote.Heard(heard).label)


@register.filter
def subdomain_name(code: str) -> str:
    return f"{code} {SUBDOMAINS.get(code, '')}".strip()


@register.filter
def stage_name(known: DepartmentStage) -> str:
    return str(wording.STAGES[known.stage])


@register.filter
def gap_reason(gap: str) -> str:
    return str(wording.GAPS[gap])


@register.filter
def remark(code: str) -> str:
    return str(wording.REMARKS[code])


@register.filter
def lack_text(code: str) -> str:
    return str(wording.LACKS[code])


@register.filter
def answer_text(meaning: str) -> str:
    return str(wording.ANSWERS.get(meaning, meaning))


@register.filter
def file_kind(kind: str) -> str:
    return str(wording.FILE_KINDS.get(kind, NOTHING))


@register.filter
def understood(shown: Understood) -> str:
    if shown.column in YES_OR_NO_COLUMNS:
        return answer_text("yes" if shown.value == "1" else "no")
    if shown.column == "year":
        return year_name(int(shown.value))
    return answer_text(shown.value) if shown.column == "decision" else shown.value


def tag(text: object, style: str = "") -> str:
    """`style` is a class of static/seatwise.css: `done`, `waitlisted` for a warning, or a decision or a state."""
    return format_html('<span class="tag {}">{}</span>', style, text)


def aside(text: object) -> str:
    return format_html(' <span class="muted small">{}</span>', text) if text else ""


def below(text: object) -> str:
    return format_html('<small class="below">{}</small>', text) if text else ""


@register.simple_tag
def bar(value: float | None) -> str:
    return NOTHING if value is None else _bar_markup(chance(value), round(100 * value))


@cache  # a list has thousands of bars, and only about a hundred different ones
def _bar_markup(text: str, width: int) -> str:
    markup = '<span class="chance"><b>{}</b><span class="bar"><i style="width:{}%"></i></span></span>'
    return format_html(markup, text, width)


@register.simple_tag
def level(value: int) -> str:
    return format_html('<span class="level level-{0}">{0}</span>', value)


@register.simple_tag
def decision(value: str, position: int | None = None, pool: str = "") -> str:
    if not value:
        return NOTHING
    return tag(" ".join(str(part) for part in (pool, Decision(value).label, position) if part), value)


@register.simple_tag
def run_state(run: Run, is_stale: bool) -> str:
    state = tag(_("Published"), "done") if run.published else tag(run.get_state_display(), run.state)
    return format_html("{} {}", state, tag(_("Made on older data"), "waitlisted") if is_stale else "")


@register.simple_tag
def upload_state(upload: Upload) -> str:
    if upload.undone_years:
        return tag(_("Undone for %(years)s") % {"years": calendar.local_years(upload.undone_years)})
    return tag(upload.get_state_display(), upload.state)


@register.simple_tag(takes_context=True)
def page_link(context: template.RequestContext, parameter: str, number: int) -> str:
    query = context.request.GET.copy()
    query[parameter or "page"] = str(number)
    return f"?{query.urlencode()}"


@register.simple_tag
def not_merit() -> str:
    return str(wording.NOT_MERIT)


@register.simple_tag
def chart(figure: Figure, description: str) -> str:
    """static/seatwise.js draws it; `description` is what a screen reader says instead."""
    markup = '<div class="chart" role="img" aria-label="{}">{}</div>'
    return format_html(markup, description, json_script(figure.to_dict()))
