"""Why an applicant's probability is what it is, in plain words."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec import Struct

from admissions.catalogue.labels import full_names
from admissions.models import Score
from modeling.results import Topic


class Wording(NamedTuple):
    """What to say when a topic raises the probability, and when it lowers it."""

    raises: Promise | str
    lowers: Promise


REASONS: dict[Topic, Wording] = {
    "competition": Wording(
        gettext_lazy("The rest of their list is weaker competition than usual."),
        gettext_lazy("The rest of their list is stronger competition than usual."),
    ),
    "field": Wording(
        gettext_lazy("The subjects on their list favour yours."),
        gettext_lazy("The subjects on their list point elsewhere."),
    ),
    "school": Wording(
        gettext_lazy("The schools on their list suggest that they like ours."),
        gettext_lazy("The schools on their list suggest that they would rather go elsewhere."),
    ),
    "home": Wording(
        gettext_lazy("Where they live and where they applied favour our campus."),
        gettext_lazy("Where they live and where they applied favour other places."),
    ),
    "standing": Wording(
        gettext_lazy("Applicants at this place on your list come more often."),
        gettext_lazy("Applicants at this place on your list come less often."),
    ),
    "rival": Wording("", gettext_lazy("They may be offered %(rival)s, their strongest alternative.")),
}


class ReadableReason(Struct, frozen=True):
    """What one topic adds to the probability, in words too."""

    topic: Topic
    effect: float
    text: str


class NamedDestination(Struct, frozen=True):
    """Where else the applicant may enrol."""

    name: str
    probability: float


class ReadableExplanation(Struct, frozen=True):
    """The choice model's reasons and the other likely outcomes, strongest first."""

    reasons: tuple[ReadableReason, ...]
    elsewhere: tuple[NamedDestination, ...]


def explain_score(score: Score | None) -> ReadableExplanation | None:
    """Only the choice model gives an explanation."""
    if score is None or (explanation := score.detail) is None:
        return None
    mentioned = [reason.rival_id for reason in explanation.reasons]
    mentioned += [place.department_id for place in explanation.elsewhere]
    names = full_names(filter(None, mentioned))

    def name_of(department_id: int | None) -> str:
        return names[department_id] if department_id else _("Nowhere on this list")

    reasons = []
    for reason in explanation.reasons:
        wording = REASONS[reason.topic]
        text = str(wording.lowers if reason.effect < 0 else wording.raises) % {"rival": name_of(reason.rival_id)}
        reasons.append(ReadableReason(reason.topic, reason.effect, text))
    elsewhere = [NamedDestination(name_of(place.department_id), place.probability) for place in explanation.elsewhere]
    return ReadableExplanation(tuple(reasons), tuple(elsewhere))
