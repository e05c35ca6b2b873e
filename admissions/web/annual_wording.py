"""The few sentences that open the year's report. Each is said only where the figures that it needs are known."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from admissions.reports.annual.figures import Figures
from admissions.reports.annual.units import Part, Unit, UnitReport, UnitYear
from admissions.web.formatting import fixed, percent


def unit_name(unit: Unit) -> str:
    return unit.name or _("No college")


def opening_sentences(report: UnitReport) -> list[str]:
    now, before = report.now.figures, report.before.figures if report.before else None
    sentences = [
        _applications(now, before),
        _seats_filled(now, before),
        _flow_back(now, before),
        _depth(now, before),
        _worst_change(report.parts),
        _main_rival(report.now, report.before),
        "" if before else _("Last year is not on file, so there is nothing to compare with."),
    ]
    return list(filter(None, sentences))


def _applications(now: Figures, before: Figures | None) -> str:
    if not now.screened:
        return _("No applicants are on record.")
    values = {"count": fixed(now.screened)}
    if not (before and before.screened):
        text = ngettext(
            "%(count)s application passed the screening.", "%(count)s applications passed the screening.", now.screened
        )
        return text % values
    change = now.screened / before.screened - 1
    if change > 0:
        text = _("Applications that passed the screening rose by %(change)s, from %(before)s to %(count)s.")
    elif change < 0:
        text = _("Applications that passed the screening fell by %(change)s, from %(before)s to %(count)s.")
    else:
        text = _("Applications that passed the screening stayed at %(count)s.")
    return text % (values | {"change": percent(abs(change), 1), "before": fixed(before.screened)})


def _seats_filled(now: Figures, before: Figures | None) -> str:
    if now.filled_share is None or now.quota is None or now.empty is None:
        return _("How many seats were filled is not known until every quota and placement is on file.")
    values = {"share": percent(now.filled_share, 1), "filled": fixed(now.quota - now.empty), "quota": fixed(now.quota)}
    if before is None or before.filled_share is None:
        return _("%(share)s of the seats were filled (%(filled)s of %(quota)s).") % values
    text = _("%(share)s of the seats were filled (%(filled)s of %(quota)s), against %(before)s last year.")
    return text % (values | {"before": percent(before.filled_share, 1)})


def _flow_back(now: Figures, before: Figures | None) -> str:
    if now.flow_back is None:
        return ""
    if before is None or before.flow_back is None:
        text = ngettext(
            "%(count)s seat flows back to the summer's channel.",
            "%(count)s seats flow back to the summer's channel.",
            now.flow_back,
        )
    else:
        text = ngettext(
            "%(count)s seat flows back to the summer's channel, against %(before)s last year.",
            "%(count)s seats flow back to the summer's channel, against %(before)s last year.",
            now.flow_back,
        )
    return text % {"count": fixed(now.flow_back), "before": fixed(before.flow_back if before else None)}


def _depth(now: Figures, before: Figures | None) -> str:
    if not (now.depth and before and before.depth):
        return ""
    text = _("The wait list reached position %(depth)s, against %(before)s last year.")
    return text % {"depth": now.depth, "before": before.depth}


def _worst_change(parts: tuple[Part, ...]) -> str:
    """Only if every department's empty seats are known, or the worst could be among the others."""
    changes = []
    for part in parts:
        if part.unit.kind == "department" and part.before:
            if part.now.empty is None or part.before.empty is None:
                return ""
            changes.append((part.now.empty - part.before.empty, part.unit.name, part.before.empty, part.now.empty))
    if not changes or max(changes)[0] <= 0:
        return ""
    _growth, name, before, empty = max(changes)
    return _("Empty seats grew most in %(name)s, from %(before)s to %(count)s.") % {
        "name": name,
        "before": before,
        "count": empty,
    }


def _main_rival(now: UnitYear, before: UnitYear | None) -> str:
    named = {name: count for name, count in (now.lost_to or {}).items() if name}
    if not named:
        return ""
    name = max(named, key=named.__getitem__)
    values = {"name": name, "count": fixed(named[name])}
    if before is None or before.lost_to is None:
        return _("Of those who turned down a seat, the largest group went to %(name)s: %(count)s.") % values
    text = _(
        "Of those who turned down a seat, the largest group went to %(name)s: %(count)s, against %(before)s last year."
    )
    return text % (values | {"before": fixed(before.lost_to.get(name, 0))})
