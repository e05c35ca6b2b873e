"""Where a department's order of merit comes from. Seatwise never proposes one."""

from collections.abc import Container, Sequence

from django.utils.translation import gettext as _

from admissions.core.errors import Refused
from admissions.imports.messages import Problem
from admissions.imports.understand import cells
from admissions.models import Plan, named_scores
from admissions.models.plans import Order, OrderBasis
from admissions.seats.intake import Intake
from modeling.market import MAJORITY
from modeling.seats.merit import places_by_score, places_by_standing

LONGEST_ORDER = 50_000
MOST_ERRORS = 8
QUOTED = 40  # characters, in a message


class NotAnApplicant(Refused):
    def __init__(self, written: str) -> None:
        super().__init__(Problem("not_an_applicant", written[:QUOTED]).text)


def order_by_scores(intake: Intake) -> Order | None:
    """Of all of the department's applicants, if its scores are loaded."""
    if not intake.score_count.is_loaded:
        return None
    scored = intake.with_scores
    places = places_by_score(scored["total"].tolist(), [named_scores.from_text(text) for text in scored["tie_breaks"]])
    return Order(OrderBasis.SCORES, {"": dict(zip(scored["number"].tolist(), places.tolist(), strict=True))})


def loaded_order(intakes: Sequence[Intake]) -> Order | None:
    """From one department's lists, the regular one first: by its scores, else by its decisions or by bare positions."""
    regular = intakes[0]
    if by_scores := order_by_scores(regular):
        return by_scores
    if not regular.has_decided and not regular.candidates["position"].notna().mean() > MAJORITY:
        return None
    places = {}
    for intake in intakes:
        entries = intake.candidates.set_index("number")
        places[intake.pool] = places_by_standing(entries["decision"], entries["position"]).to_dict()
    return Order(OrderBasis.DECISIONS if regular.has_decided else OrderBasis.RANKS, places)


def order_of_plan(plan: Plan, own_orders: dict[int, Order], intake: Intake) -> Order | None:
    """None if it follows scores that have been removed."""
    return order_by_scores(intake) if plan.basis == OrderBasis.SCORES else own_orders[plan.id]


def plain_order(written: Sequence[str], numbers: Container[str]) -> Order:
    """From exam numbers, best first. Raises Refused, naming each line that is wrong."""
    places: dict[str, int] = {}
    errors = []
    for line, text in enumerate(written, 1):
        try:
            number = text if text in numbers else cells.exam_number(text)
            if number not in numbers:
                raise Problem("not_an_applicant")
            if number in places:
                raise Problem("ordered_twice")
            places[number] = line
        except Problem as problem:
            reason = Problem(problem.code, text[:QUOTED]).text
            errors.append(_("Line %(line)s: %(problem)s") % {"line": line, "problem": reason})
    if errors:
        raise Refused("\n".join(errors[:MOST_ERRORS] + ["…"] * (len(errors) > MOST_ERRORS)))
    return Order(OrderBasis.ROWS, {"": places})
