"""The numbers in plain words: how far to trust a list, and why an applicant's probability is what it is."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.models import Department, Ranking, Score

FEWEST_OFFERS = 20
BARELY = 0.55  # an AUC that a department's few offers cannot tell from chance
# topic: what to say when it raises the probability, and when it lowers it
REASONS = {
    "competition": (
        gettext_lazy("The rest of their list is weaker competition than usual."),
        gettext_lazy("The rest of their list is stronger competition than usual."),
    ),
    "field": (
        gettext_lazy("The subjects on their list favour yours."),
        gettext_lazy("The subjects on their list point elsewhere."),
    ),
    "school": (
        gettext_lazy("The schools on their list suggest that they like ours."),
        gettext_lazy("The schools on their list suggest that they would rather go elsewhere."),
    ),
    "home": (
        gettext_lazy("Where they live and where they applied favour our campus."),
        gettext_lazy("Where they live and where they applied favour other places."),
    ),
    "standing": (
        gettext_lazy("Applicants at this place on your list come more often."),
        gettext_lazy("Applicants at this place on your list come less often."),
    ),
    "rival": ("", gettext_lazy("They may be offered %(rival)s, their strongest alternative.")),
}


def trust(ranking: Ranking, year: int | None) -> str:
    """One sentence from the back-test of `year`."""
    result = ranking.summary.get("backtest")
    if not result or result["auc"] is None or result["offers"] < FEWEST_OFFERS or None in result["fifths"]:
        if result and result["offers"] >= FEWEST_OFFERS:
            return _("Replayed on %(year)s, this ranking did no better than chance for your department.") % {
                "year": year
            }
        return _("Your department has too little history to test this ranking on, so treat it with care.")
    top, bottom = (round(10 * share) for share in result["fifths"])
    if result["auc"] < BARELY or top <= bottom:
        return _("Replayed on %(year)s, this ranking did no better than chance for your department.") % {"year": year}
    text = _(
        "Replayed on %(year)s: of those offered a seat, %(top)s in 10 of the top fifth enrolled, and %(bottom)s in 10 of the bottom fifth."
    )
    return text % {"year": year, "top": top, "bottom": bottom}


def rival_names(ids: set[int | None]) -> dict[int | None, str]:
    found = Department.objects.filter(id__in=[number for number in ids if number]).values_list(
        "id", "institution__name", "name"
    )
    return {None: _("Nowhere on this list"), **{number: f"{school} {name}" for number, school, name in found}}


def explanation(score: Score) -> dict[str, list[dict[str, Any]]] | None:
    """Only the choice model gives one."""
    if not score.detail:
        return None
    reasons, elsewhere = score.detail["reasons"], score.detail["elsewhere"]
    names = rival_names({rival for *_rest, rival in reasons} | {place for place, _chance in elsewhere})
    return {
        "reasons": [
            {"topic": topic, "effect": effect, "text": str(REASONS[topic][effect < 0]) % {"rival": names[rival]}}
            for topic, effect, rival in reasons
        ],
        "elsewhere": [{"name": names[place], "probability": chance} for place, chance in elsewhere],
    }
