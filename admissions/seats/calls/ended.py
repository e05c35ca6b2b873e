"""How often each answer on the phone came true."""

from django.db.models import Max, QuerySet
from msgspec import Struct

from admissions.models import CallNote, Department, Year
from admissions.runs.known import known_of
from admissions.runs.market import load_market
from admissions.storage.memos import remembered
from modeling.market import settled_offers

Heard = CallNote.Heard


class AnswerOutcome(Struct, frozen=True):
    """Of the `people` whose last answer about their offer this was, those known to have been `offered` a seat, and `placed` in it."""

    heard: str
    people: int
    offered: int
    placed: int

    @property
    def came_true(self) -> float | None:
        """The share of the offered. Only two of the answers foretell anything."""
        kept_word = {Heard.COMING.value: self.placed, Heard.ELSEWHERE.value: self.offered - self.placed}
        return kept_word[self.heard] / self.offered if self.offered and self.heard in kept_word else None


def answer_outcomes(year: int, only: Department | None = None) -> list[AnswerOutcome]:
    """Empty until the outcome of somebody who was phoned is known. "No answer" does not replace an earlier answer."""
    notes = _notes_on_offers(year).order_by("id")
    last_answers: dict[tuple[int, int], str] = {}
    for department_id, applicant_id, heard in (notes.filter(department=only) if only else notes).values_list(
        "department", "applicant", "heard"
    ):
        if heard != Heard.NO_ANSWER or (department_id, applicant_id) not in last_answers:
            last_answers[department_id, applicant_id] = heard
    if not (last_answers and any(each.has_outcomes for each in known_of(year).lists)):
        return []

    outcomes = _outcomes_of_offers(Year.objects.get(year=year))
    rows = []
    for answer in Heard.values:
        people = [application for application, heard in last_answers.items() if heard == answer]
        came = [outcomes[application] for application in people if application in outcomes]
        rows.append(AnswerOutcome(answer, len(people), len(came), sum(came)))
    return rows if any(row.offered for row in rows) else []


def _notes_on_offers(year: int) -> QuerySet[CallNote]:
    return CallNote.objects.filter(year=year, topic=CallNote.Topic.OFFER)


def _outcomes_of_offers(year: Year) -> dict[tuple[int, int], bool]:
    """Whether each offer to somebody who was phoned was taken, by the ids of department and applicant, where that is known."""
    notes = _notes_on_offers(year.year)

    def work() -> list[tuple[int, int, bool]]:
        own = load_market(year.year, first_year=year.year).own()
        was_phoned = own["applicant"].isin(list(notes.values_list("applicant", flat=True)))
        offers = own[was_phoned & settled_offers(own["offered"], own["enrolled"])]
        return list(zip(offers["department"], offers["applicant"], offers["enrolled"] == 1, strict=True))

    made_from = year.revision, notes.aggregate(Max("id"))
    rows = remembered(f"offers {year.year}", made_from, work, list[tuple[int, int, bool]])
    return {(department_id, applicant_id): came for department_id, applicant_id, came in rows}
