"""An order of merit with its two cuts, saved or not."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from django.db.models import F

from admissions.models import Applicant, Decision, Plan, PlanEntry

USUAL_CERTAINTY = 95


@dataclass(frozen=True)
class Draft:
    """`order` holds exam numbers, best first. The two lengths may run past its end; `certainty` is in percent."""

    order: list[str]
    accepted: int
    waitlisted: int
    certainty: int = USUAL_CERTAINTY

    @property
    def accepted_end(self) -> int:
        return min(self.accepted, len(self.order))

    @property
    def list_end(self) -> int:
        """Where the wait list ends."""
        return min(self.accepted + self.waitlisted, len(self.order))

    def decisions(self) -> list[tuple[str, int | None]]:
        """Each applicant's decision, and their position among the accepted or on the wait list."""
        accepted = [(Decision.ACCEPTED.value, position + 1) for position in range(self.accepted_end)]
        waiting = [(Decision.WAITLISTED.value, position + 1) for position in range(self.list_end - self.accepted_end)]
        rejected = [(Decision.REJECTED.value, None)] * (len(self.order) - self.list_end)
        return [*accepted, *waiting, *rejected]

    def only(self, remaining: Container[str]) -> "Draft":
        """Without everybody else. The lists get shorter, so that nobody's decision changes."""
        is_gone = [number not in remaining for number in self.order]
        return replace(
            self,
            order=[number for number in self.order if number in remaining],
            accepted=self.accepted - sum(is_gone[: self.accepted_end]),
            waitlisted=self.waitlisted - sum(is_gone[self.accepted_end : self.list_end]),
        )


def drafts_of(plans: Iterable[Plan]) -> dict[Plan, Draft]:
    """Saved plans as they were saved."""
    drafts = {plan: Draft([], plan.accepted, plan.waitlisted, plan.certainty) for plan in plans}
    orders = {plan.id: draft.order for plan, draft in drafts.items()}
    entries = PlanEntry.objects.filter(plan__in=orders).order_by("place")
    for plan_id, number in entries.values_list("plan", "applicant__number"):
        orders[plan_id].append(number)
    return drafts


def shorten_plans_by(applicant: Applicant) -> None:
    """For an applicant who is about to be deleted, which takes their entries away."""
    for plan, draft in drafts_of(Plan.objects.filter(entries__applicant=applicant)).items():
        shorter = draft.only(set(draft.order) - {applicant.number})
        Plan.objects.filter(id=plan.id).update(
            accepted=shorter.accepted, waitlisted=shorter.waitlisted, version=F("version") + 1
        )
