"""Template filters and tags, available in every template."""

from typing import Any

from django import template
from django.utils.html import format_html, json_script
from django.utils.translation import gettext as _

from admissions.catalogue.taiwan import SUBDOMAINS
from admissions.models import Decision, Method
from admissions.reports.tables import LABELS
from admissions.web import wording

register = template.Library()
register.filter("term", wording.term)
NOTHING = "–"


@register.filter
def percent(value: float | None, decimals: int = 0) -> str:
    return NOTHING if value is None or value == "" else f"{value:.{decimals}%}"


@register.filter
def chance(value: float | None) -> str:
    """A forecast never claims to be certain."""
    if value is None:
        return NOTHING
    return "<1%" if value < 0.005 else ">99%" if value >= 0.995 else f"{value:.0%}"


@register.filter
def fixed(value: float | None, decimals: int = 0) -> str:
    return NOTHING if value is None or value == "" else f"{value:,.{decimals}f}"


@register.filter
def points(effect: float) -> str:
    return f"{'▲' if effect > 0 else '▼'} {abs(100 * effect):.0f}"


@register.filter
def year(value: int) -> str:
    return _("%(year)s (ROC %(roc)s)") % {"year": value, "roc": int(value) - 1911}


@register.filter
def method_name(value: str) -> str:
    return str(Method(value).label) if value else NOTHING


@register.filter
def subdomain_name(code: str) -> str:
    return f"{code} {SUBDOMAINS.get(code, '')}".strip()


@register.filter
def column_name(value: str) -> str:
    return str(LABELS.get(value, value))


@register.simple_tag
def bar(value: float | None) -> str:
    if value is None:
        return NOTHING
    return format_html(
        '<span class="chance"><b>{}</b><span class="bar"><i style="width:{}%"></i></span></span>',
        chance(value),
        round(100 * value),
    )


@register.simple_tag
def level(value: int) -> str:
    return format_html('<span class="level level-{0}">{0}</span>', value)


@register.simple_tag
def decision(value: str, position: int | None = None, pool: str = "") -> str:
    if not value:
        return NOTHING
    return format_html(
        '<span class="tag {}">{}</span>',
        value,
        " ".join(str(part) for part in (pool, Decision(value).label, position) if part),
    )


@register.simple_tag
def chart(figure: dict[str, Any], description: str) -> str:
    """static/seatwise.js draws it; `description` is what a screen reader says instead."""
    return format_html('<div class="chart" role="img" aria-label="{}">{}</div>', description, json_script(figure))
