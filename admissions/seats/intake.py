"""Who stands on a department's list, and for which seats. The planner, the dashboard and the exports all ask here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from admissions.accounts.merit_first import ScoreCount
from admissions.models import Decision, Department, Method, Quota, Ranking, Run
from admissions.models.plans import Order, OrderBasis
from modeling.frames import FrameSchema
from modeling.known.decisions import has_announced
from modeling.results import Stage
from modeling.seats import listing
from modeling.seats.forecast import UNTESTED_SWING, USUAL_SWING, Forecast, forecast
from modeling.seats.order import chances_anywhere, chances_at_ranks, offer_order
from modeling.seats.quota import seats_to_fill

CURVE = ["curve_level", "curve_slope", "curve_bend"]
# What a ranking says of an applicant. `propensity` is how likely they are to be listed, against the department's others.
PREDICTIONS = FrameSchema(
    {"department_id": int, "applicant_id": int, "probability": float, "level": float}
    | dict.fromkeys(["propensity", *CURVE], float)
)
# An entry on one list, with its steps as they are now. A list of offers is some of these rows, in order.
# Its text is plain objects, whose rows are several times quicker to pick out.
APPLICATIONS = PREDICTIONS.extended(
    number=object,
    name=object,
    turns_up=float,
    total=float,
    tie_breaks=object,
    decision=object,
    position=float,
    pool=object,
    enrolled=float,
)


@dataclass(frozen=True)
class Intake:
    """One of a department's lists in one year, seen through one of a run's rankings if there is one.

    `entries` are those of all its lists, with the columns of APPLICATIONS, in the order of exam numbers, which says
    nothing about anybody. Somebody who was added since the run has the department's average probability, and no level.
    `earlier_quota` is the latest of an earlier year.
    """

    department: Department
    pool: str
    quota: Quota | None
    earlier_quota: int | None
    entries: pd.DataFrame
    run: Run | None
    ranking: Ranking | None

    @cached_property
    def applications(self) -> pd.DataFrame:
        """A row for each of the department's applicants: their entry on this list, if they have one."""
        if self.entries["applicant_id"].is_unique:
            return self.entries
        ours_first = self.entries.iloc[np.argsort(self.entries["pool"].to_numpy() != self.pool, kind="stable")]
        return ours_first.drop_duplicates("applicant_id").sort_index()

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """The entries on this list."""
        is_on_it = self.entries["pool"].to_numpy() == self.pool
        return self.entries if is_on_it.all() else self.entries[is_on_it]

    @property
    def is_scored(self) -> bool:
        return bool(self.entries["probability"].notna().any())

    @property
    def method(self) -> str:
        return self.ranking.method if self.ranking else ""

    @cached_property
    def numbers(self) -> pd.Index:
        return pd.Index(self.applications["number"])

    @cached_property
    def with_scores(self) -> pd.DataFrame:
        """The applications that are still in, and have a total. One of 0 is a score only if they are known to have attended."""
        rows = self.entries[~_is_out(self.entries) & self.entries["total"].notna() & (self.entries["turns_up"] == 1)]
        return rows.sort_values("tie_breaks", kind="stable").drop_duplicates("number", keep="last")

    @cached_property
    def score_count(self) -> ScoreCount:
        return ScoreCount(len(self.with_scores), self.entries.loc[~_is_out(self.entries), "number"].nunique())

    @cached_property
    def listed(self) -> pd.DataFrame:
        """By the loaded decisions, the accepted and then the wait-listed, by position."""
        decision = self.candidates["decision"].to_numpy()
        is_waitlisted = decision == Decision.WAITLISTED.value
        is_listed = is_waitlisted | (decision == Decision.ACCEPTED.value)
        in_order = np.lexsort([self.candidates["position"].to_numpy(), is_waitlisted])
        return self.candidates.iloc[in_order[is_listed[in_order]]]

    @cached_property
    def has_decided(self) -> bool:
        is_decided = self.candidates["decision"].to_numpy() != ""
        if not is_decided.any():
            return False
        is_still_in = ~_is_out(self.candidates)
        quota = self.quota.quota if self.quota else np.nan
        counts = np.array([is_still_in.sum(), (is_still_in & is_decided).sum(), self.accepted, quota], float)
        return bool(has_announced(*counts))

    @cached_property
    def accepted(self) -> int:
        return int((self.candidates["decision"].to_numpy() == Decision.ACCEPTED.value).sum())

    @property
    def longest_list(self) -> int | None:
        """The quota with its wait list, if both are on file."""
        if self.quota is None or self.quota.waitlist is None:
            return None
        return self.seats() + self.quota.waitlist

    def seats(self) -> int:
        """The seats to fill. Without a quota or decisions, an earlier year's stand in."""
        accepted = self.accepted if self.has_decided else self.earlier_quota or 0
        return int(seats_to_fill(self.quota.quota if self.quota else None, accepted))

    @cached_property
    def decided_offers(self) -> pd.DataFrame:
        """`listed`, with ties mixed evenly. If the run came before the decisions, the positions are taken into account."""
        listed = self.listed
        keys = [(listed["decision"] == Decision.WAITLISTED).to_numpy(), listed["position"].fillna(np.inf).to_numpy()]
        offers = listed.iloc[offer_order(keys, listed["probability"].to_numpy())]
        if self._was_ranked_from_lists_alone() and not self.pool and offers["position"].notna().all():
            return self._at_ranks(offers, np.arange(len(offers)) + 1.0)
        return offers

    def offers_in(self, order: Order) -> pd.DataFrame:
        """The candidates who are still in and in that order, with their `place` on this list. Ties go by exam number."""
        rows = self.candidates[~_is_out(self.candidates)]
        in_order = rows["number"].map(order.of_pool(self.pool)).astype(float).dropna().sort_values(kind="stable")
        offers = rows.loc[in_order.index].assign(place=in_order.rank(method="min").astype(int))
        if order.basis == OrderBasis.SCORES:
            scores = self.with_scores.set_index("number")
            offers = offers.assign(**{name: offers["number"].map(scores[name]) for name in ("total", "tie_breaks")})
        # What a place does to a chance is learnt from regular lists.
        return offers if self.pool else self._at_ranks(offers, in_order.rank().to_numpy())

    @cached_property
    def expected_length(self) -> float:
        """Of the list, before there is one."""
        inputs = self.run.inputs if self.run else None
        shares = inputs.listing.get(self.department.id, listing.EVERYBODY) if inputs else listing.EVERYBODY
        is_out = _is_out(self.candidates)
        attending = (self.candidates["turns_up"] == 1) & ~is_out
        turnout = listing.Turnout(len(self.candidates), int(attending.sum()), int(is_out.sum()))
        return listing.expected_length(shares, turnout, self.longest_list)

    def assumed_offers(self) -> pd.DataFrame:
        """For want of a list: everybody who may be on it, with their chance to be listed and then to come."""
        rows = self.candidates[~_is_out(self.candidates) & (self.candidates["decision"] != Decision.REJECTED)]
        if_listed = rows["probability"].to_numpy()
        if not self.pool:
            if_listed = chances_anywhere(rows[CURVE].to_numpy(), self.expected_length, len(self.applications))
        chances = if_listed * listing.chances_of_being_listed(rows["propensity"].to_numpy(), self.expected_length)
        return rows.assign(probability=chances).iloc[offer_order([], chances)]

    @property
    def swing(self) -> float:
        """How good or bad a year to allow for, as the back-test suggests."""
        backtest = self.run.backtest.get(self.method) if self.run else None
        if backtest:
            return backtest.swing
        return UNTESTED_SWING if self.method == Method.MARKET else USUAL_SWING

    def forecast(self, chances: np.ndarray, seats: int, is_assumed: bool = False) -> Forecast:
        """With its intervals capped at the seats."""
        swing = np.hypot(self.swing, listing.LISTING_SWING if is_assumed else 0)
        return forecast(chances, seats, swing, is_capped=True)

    def _was_ranked_from_lists_alone(self) -> bool:
        """Only these two models know what a place in the order does to a chance."""
        if not (self.run and self.method in (Method.CHOICE, Method.MARKET)):
            return False
        known = self.run.stage_of(self.department.id)
        return known is not None and known.stage == Stage.LISTS

    def _at_ranks(self, offers: pd.DataFrame, ranks: np.ndarray) -> pd.DataFrame:
        """With each probability as it is at that place in the order of merit."""
        chances = chances_at_ranks(offers[CURVE].to_numpy(), ranks, max(len(self.applications), 1))
        return offers.assign(probability=np.where(_is_out(offers), 0.0, chances))


def _is_out(entries: pd.DataFrame) -> np.ndarray:
    """Whoever stays away or has withdrawn takes no seat."""
    return (entries["turns_up"].to_numpy() == 0) | (entries["decision"].to_numpy() == Decision.WITHDRAWN.value)
