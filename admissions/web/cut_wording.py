"""What a cut does, in whole sentences."""

from django import template
from django.utils.translation import gettext as _

from admissions.models.plans import ListSummary
from admissions.seats.cutting import CutList, PlanForecast
from admissions.web.formatting import chance, fixed, score

NEXT_TO_NOTHING = 0.05  # seats

register = template.Library()


@register.filter
def list_name(pool: str) -> str:
    return _("Extra quota: %(pool)s") % {"pool": pool} if pool else _("Regular seats")


@register.filter
def in_short(summary: ListSummary) -> str:
    parts = [
        _("Quota %(number)s") % {"number": fixed(summary.quota)},
        _("accepted %(number)s") % {"number": summary.accepted},
        _("added by a tie %(number)s") % {"number": summary.tied} if summary.tied else "",
        _("wait-listed %(number)s") % {"number": summary.waitlisted},
        "" if summary.cutoff is None else _("cut-off score %(score)s") % {"score": score(summary.cutoff)},
    ]
    return " · ".join(filter(None, parts))


def cost(said: PlanForecast) -> str:
    lost = said.most_seats - said.seats
    if lost < NEXT_TO_NOTHING:
        text = _(
            "With a wait list of %(length)s, you will fill about %(seats)s of your quota of %(quota)s, and a longer one would add next to nothing."
        )
    else:
        text = _(
            "With a wait list of %(length)s, you will fill about %(seats)s of your quota of %(quota)s: %(lost)s fewer than if you listed everybody."
        )
    return text % {
        "length": said.waitlisted,
        "seats": fixed(said.seats, 1),
        "quota": said.quota,
        "lost": fixed(lost, 1),
    }


def suggestion(planned: CutList, said: PlanForecast) -> str:
    assert planned.forecast is not None
    if said.shortest_waitlist is None:
        text = _(
            "No cut-off is enough to be %(certainty)s in 100 sure. Even with everybody listed, the chance of filling the quota is %(chance)s, and you can expect a shortfall of %(empty)s."
        )
    elif said.suggested_cutoff is None:
        text = _(
            "To be %(certainty)s in 100 sure of filling the quota, the wait list must have a length of %(length)s."
        )
    else:
        text = _(
            "To be %(certainty)s in 100 sure of filling the quota, set the cut-off at %(score)s, for a wait list of %(length)s."
        )
    return text % {
        "certainty": said.certainty,
        "length": said.shortest_waitlist,
        "score": score(said.suggested_cutoff),
        "chance": chance(float(planned.forecast.chance_full[-1])),
        "empty": fixed(said.quota - said.most_seats, 1),
    }


def warnings(planned: CutList) -> list[str]:
    summary, said, found = planned.summary, planned.outlook, []
    if summary.quota is None:
        found.append(_("The office has not loaded your quota, so the number accepted stands in for it."))
    if summary.tied:
        text = _("There is a tie for the last seat. All of the tied are accepted, which adds %(number)s (增額).")
        found.append(text % {"number": summary.tied})
    numbers = {"accepted": summary.accepted, "quota": planned.seats}
    is_over_quota = summary.accepted - summary.tied > planned.seats
    if is_over_quota and said:
        text = _(
            "You accept %(accepted)s for a quota of %(quota)s. About %(coming)s of them would come (%(low)s to %(high)s), and all who come must be seated."
        )
        found.append(
            text % (numbers | {"coming": fixed(said.coming), "low": said.coming_low, "high": said.coming_high})
        )
    elif is_over_quota:
        found.append(_("You accept %(accepted)s for a quota of %(quota)s. All who come must be seated.") % numbers)
    elif summary.accepted < planned.seats:
        found.append(_("You accept only %(accepted)s for a quota of %(quota)s.") % numbers)
    return found
