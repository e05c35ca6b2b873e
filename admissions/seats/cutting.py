"""Where a cut falls on a merit list, and what it does to the seats. A tie is never split."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from msgspec import Struct, field
from msgspec.structs import asdict

from admissions.models import Decision
from admissions.models.plans import USUAL_CERTAINTY, Cut, Draft, ListSummary
from admissions.seats.merit_lists import MeritList
from modeling.seats.forecast import Forecast, Outlook, forecast
from modeling.seats.quota import seats_to_fill

FORECASTS_KEPT = 64


class PlanRow(Struct, frozen=True):
    """An applicant under a plan. They are `tied` if they share the last seat with more people than it holds (增額).

    `probability` is at their `place` in the order, which the ranked list's does not know. `reached` is the chance that
    the wait list gets to them. All three are null while no model output may be seen.
    """

    number: str = field(name="applicant")
    name: str
    decision: str
    position: int | None
    probability: float | None
    reached: float | None
    ranked_probability: float | None
    place: int
    total: float | None
    tie_breaks: str
    tied: bool


class PlanForecast(Outlook, frozen=True):
    """What one list would fill. `seats` stops at the quota; `coming` is how many of the accepted would come, which may not.

    `shortest_waitlist` and `suggested_cutoff` fill the quota with the `certainty` asked for, in percent; they are null
    if nothing does. `most_seats` would fill if everybody were listed. `curve` is the chance of filling the quota by
    wait list length.
    """

    method: str
    quota: int
    accepted: int
    waitlisted: int
    certainty: int
    shortest_waitlist: int | None
    suggested_cutoff: float | None
    most_seats: float
    coming: float
    coming_low: int
    coming_high: int
    curve: tuple[float, ...]


class Step(Struct, frozen=True):
    """One place where a list can end, with the seats `expected` to fill and their 90% interval, if there is a forecast."""

    pool: str
    cutoff: float | None
    accepted: int
    waitlisted: int
    expected: float | None = None
    low: int | None = None
    high: int | None = None
    chance_full: float | None = None


@lru_cache(FORECASTS_KEPT)
def _forecast(chances: tuple[float, ...], seats: int, swing: float) -> Forecast:
    """It is the same wherever the line is dragged."""
    return forecast(np.array(chances), seats, swing)


@dataclass(frozen=True)
class CutList:
    """A merit list under a cut. An end counts the candidates before it.

    Somebody who stands on the `regular` list as well needs an extra quota's seat only if they get none there.
    """

    merit: MeritList
    asked: Cut
    certainty: int = USUAL_CERTAINTY
    regular: CutList | None = None

    @cached_property
    def _cut(self) -> Cut:
        return self.merit.usual if self.asked == Cut(self.merit.pool) else self.asked

    @property
    def seats_offered(self) -> int:
        return self.merit.seats if self._cut.accepted is None else self._cut.accepted

    @property
    def seats(self) -> int:
        return int(seats_to_fill(self.merit.quota, self.seats_offered))

    @cached_property
    def ends(self) -> list[int]:
        """Every place where the list can end: between two totals or, without scores, two places."""
        keys = [each.total if self.merit.has_scores else each.place for each in self.merit.candidates]
        between = [end for end, (above, below) in enumerate(pairwise(keys), 1) if above != below]
        return [0, *between, len(keys)] if keys else [0]

    def end_from(self, length: int) -> int:
        """The first end that lists so many, or else the last."""
        return self.ends[min(bisect_left(self.ends, length), len(self.ends) - 1)]

    @cached_property
    def last_seat(self) -> int:
        """Where the accepted end if the cut-off is low enough."""
        return bisect_right(self.merit.candidates, self.seats_offered, key=lambda each: each.place)

    @cached_property
    def list_end(self) -> int:
        cut, candidates = self._cut, self.merit.candidates
        if self.merit.has_scores and cut.cutoff is not None:
            return sum((each.total or 0) >= cut.cutoff for each in candidates)
        if cut.waitlisted is not None:
            return self.end_from(self.last_seat + cut.waitlisted)
        if self.forecast is None:
            return self.end_from(self.last_seat + self.seats)
        return len(candidates) if self.suggested_end is None else self.suggested_end

    @property
    def accepted_end(self) -> int:
        return min(self.last_seat, self.list_end)

    @cached_property
    def forecast(self) -> Forecast | None:
        merit = self.merit
        if not (merit.has_probabilities and merit.candidates and self.seats):
            return None
        seated = self.regular.chances_of_an_offer if self.regular else {}
        chances = tuple((each.probability or 0) * (1 - seated.get(each.number, 0)) for each in merit.candidates)
        return _forecast(chances, self.seats, merit.swing)

    @cached_property
    def chances_of_an_offer(self) -> dict[str, float]:
        """By exam number, for those who are listed. The tied are reached together."""
        if self.forecast is None:
            return {}
        reached = [1.0] * self.accepted_end + self.forecast.chance_reached[self.accepted_end :].tolist()
        return {each.number: reached[each.place - 1] for each in self.merit.candidates[: self.list_end]}

    @cached_property
    def suggested_end(self) -> int | None:
        fewest = self.forecast.fewest_offers(self.certainty / 100) if self.forecast else None
        return None if fewest is None else self.end_from(max(fewest, self.last_seat))

    def total_at(self, end: int) -> float | None:
        return self.merit.candidates[end - 1].total if end and self.merit.has_scores else None

    @property
    def summary(self) -> ListSummary:
        """A cut-off that was typed stays as it is, though nobody has just that total."""
        is_typed = self.merit.has_scores and self._cut.cutoff is not None
        return ListSummary(
            pool=self.merit.pool,
            quota=self.merit.quota,
            cutoff=self._cut.cutoff if is_typed else self.total_at(self.list_end),
            accepted=self.accepted_end,
            tied=max(self.accepted_end - self.seats_offered, 0),
            waitlisted=self.list_end - self.accepted_end,
        )

    @property
    def settled(self) -> Cut:
        """The cut as a plan keeps it, with nothing left to a suggestion that may change. With scores it follows the quota."""
        summary = self.summary
        accepted = self._cut.accepted if self.merit.has_scores or not self.seats else self.seats_offered
        return Cut(summary.pool, accepted, summary.waitlisted, summary.cutoff)

    def step(self, end: int) -> Step:
        accepted = min(self.last_seat, end)
        outlook = asdict(self.forecast.outlook(end)).values() if self.forecast else ()
        return Step(self.merit.pool, self.total_at(end), accepted, end - accepted, *outlook)

    def row(self, index: int) -> PlanRow:
        each, accepted_end = self.merit.candidates[index], self.accepted_end
        decision, position, reached = Decision.REJECTED, None, None
        if index < accepted_end:
            decision, position = Decision.ACCEPTED, each.place
        elif index < self.list_end:
            decision, position = Decision.WAITLISTED, each.place - accepted_end
            reached = self.chances_of_an_offer.get(each.number)
        is_tied = accepted_end > self.seats_offered and each.place == self.merit.candidates[accepted_end - 1].place
        return PlanRow(
            number=each.number,
            name=each.name,
            decision=decision.value,
            position=position,
            probability=each.probability,
            reached=reached,
            ranked_probability=each.ranked_probability,
            place=each.place,
            total=each.total,
            tie_breaks=each.tie_breaks,
            tied=is_tied,
        )

    def rows(self) -> tuple[PlanRow, ...]:
        return tuple(map(self.row, range(len(self.merit.candidates))))

    @cached_property
    def outlook(self) -> PlanForecast | None:
        if (result := self.forecast) is None:
            return None
        accepted, suggested = self.accepted_end, self.suggested_end
        return PlanForecast(
            **asdict(result.outlook(self.list_end)),
            method=self.merit.method,
            quota=result.quota,
            accepted=accepted,
            waitlisted=self.list_end - accepted,
            certainty=self.certainty,
            shortest_waitlist=None if suggested is None else suggested - self.last_seat,
            suggested_cutoff=self.total_at(suggested or 0),
            most_seats=float(result.filled[-1]),
            coming=float(result.expected[accepted]),
            coming_low=int(result.low[accepted]),
            coming_high=int(result.high[accepted]),
            curve=tuple(result.chance_full[accepted:].round(4).tolist()),
        )


def cut_lists(lists: list[MeritList], draft: Draft) -> list[CutList]:
    """One department's, the regular one first."""
    planned: list[CutList] = []
    for each in lists:
        planned.append(CutList(each, draft.cut_of(each.pool), draft.certainty, planned[0] if planned else None))
    return planned


def settled_draft(lists: list[CutList]) -> Draft:
    return Draft(tuple(each.settled for each in lists), lists[0].certainty)


def steps_of(lists: list[MeritList]) -> list[Step]:
    """A step for each distinct total, the highest first. An extra quota's are with everybody on the regular list."""
    planned = cut_lists(lists, Draft((Cut(cutoff=0),)))
    return [each.step(end) for each in planned if each.merit.has_scores and each.seats for end in each.ends[1:]]
