"""One department's lists as one person may see them: in order, cut, and with what each cut would fill."""

from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from admissions.models import Method, Plan, Site
from admissions.models.plans import Draft, ListSummary, Order, OrderBasis
from admissions.runs.scope import Scope
from admissions.seats.cutting import CutList, PlanForecast, PlanRow, cut_lists
from admissions.seats.depths import depths_reached
from admissions.seats.intake import Intake
from admissions.seats.loading import load_intakes_of
from admissions.seats.merit_lists import LeftOut, MeritList, merit_list
from admissions.seats.orders import loaded_order, order_of_plan
from admissions.storage.memos import remembered
from admissions.storage.plans import read_orders


class ListAnswer(ListSummary, frozen=True):
    """One list in its whole order. It has no forecast without a run, or while this person may see no model output."""

    rows: tuple[PlanRow, ...]
    left_out: tuple[LeftOut, ...]
    forecast: PlanForecast | None


class PlanAnswer(ListAnswer, frozen=True):
    """The regular list, with what its order follows, and the list of each `extra` quota."""

    basis: OrderBasis
    extra: tuple[ListAnswer, ...]


class PlanDifference(NamedTuple):
    """An applicant on one list under two plans; None under one whose order does not have them."""

    pool: str
    number: str
    name: str
    first: PlanRow | None
    second: PlanRow | None


class Standing(Struct, frozen=True):
    """What the planner starts from. There are no `lists` while there is no order of merit."""

    lists: list[MeritList]
    applicants: int
    scored: int
    has_scores: bool


class Planner:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        # Unlike the published method, the choice model knows what a place in the order does to a chance.
        self.ranking = scope.rankings.get(Method.CHOICE) or scope.ranking
        self._standings: dict[tuple[str, object], Standing] = {}

    @cached_property
    def intakes(self) -> list[Intake]:
        """The regular one first."""
        return load_intakes_of(self.scope.department, self.scope.year, self.scope.run, self.ranking)

    def order(self, plan: Plan | None) -> Order | None:
        """The plan's, or else the one that is loaded."""
        return order_of_plan(plan, read_orders([plan]), self.intakes[0]) if plan else loaded_order(self.intakes)

    def standing(self, plan: Plan | None) -> Standing:
        """Remembered, since it is asked for again at every move of the line, and several times for one page."""

        def work() -> Standing:
            order, regular = self.order(plan), self.intakes[0]
            count = regular.score_count
            return Standing(
                self.lists_in(order) if order else [], len(regular.applications), count.scored, count.is_loaded
            )

        scope = self.scope
        whose, saved_at = plan.basis if plan else "loaded", None
        if plan and plan.basis != OrderBasis.SCORES:
            whose, saved_at = f"plan {plan.id}", plan.saved_at
        rankings = [ranking and ranking.id for ranking in (self.ranking, scope.ranking)]
        key = f"standing {scope.department.id} {scope.year} {whose} {rankings}"
        made_from = Site.get().revision, saved_at
        if (key, made_from) not in self._standings:
            self._standings[key, made_from] = remembered(key, made_from, work, Standing)
        return self._standings[key, made_from]

    def lists(self, plan: Plan | None, draft: Draft | None = None) -> list[CutList]:
        """Under the plan's own draft, unless another is given."""
        return cut_lists(self.standing(plan).lists, draft or (plan.draft if plan else Draft()))

    def lists_in(self, order: Order) -> list[MeritList]:
        ranking = self.scope.ranking
        ranked = dict(ranking.scores.values_list("applicant", "probability")) if ranking else {}
        depths = depths_reached([self.scope.department], self.scope.year - 1)
        return [
            replace(merit_list(each, order, ranked), last_depth=depths.get((each.department.id, each.pool)))
            for each in self.intakes
        ]


def answer_of(lists: list[CutList]) -> PlanAnswer:
    regular, *extra = (
        ListAnswer(**asdict(each.summary), rows=each.rows(), left_out=each.merit.left_out, forecast=each.outlook)
        for each in lists
    )
    return PlanAnswer(**asdict(regular), basis=lists[0].merit.basis, extra=tuple(extra))


def differences(first: list[CutList], second: list[CutList]) -> list[PlanDifference]:
    """The applicants whose decision or position differs, in the first plan's order and then the second's."""
    in_first, in_second = (
        {(each.merit.pool, row.number): row for each in lists for row in each.rows()} for lists in (first, second)
    )

    def outcome(row: PlanRow | None) -> tuple[str, int | None] | None:
        return (row.decision, row.position) if row else None

    return [
        PlanDifference(*key, row.name, in_first.get(key), in_second.get(key))
        for key, row in (in_first | in_second).items()
        if outcome(in_first.get(key)) != outcome(in_second.get(key))
    ]
