"""Who stands on a department's list, and for which seats. The planner, the dashboard and the exports all ask here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import logit

from admissions.models import Choice, Decision, Department, Method, Quota, Ranking, Run, Score
from admissions.seats.drafts import Draft
from admissions.storage import bulk
from modeling.frames import FrameSchema
from modeling.results import Curve, Explanation, Stage
from modeling.seats.forecast import USUAL_SWING, Forecast, forecast
from modeling.seats.order import chances_in_order, offer_order
from modeling.seats.quota import seats_to_fill

CURVE = ["curve_level", "curve_slope", "curve_bend"]
# What a ranking says of an applicant. `rival_id` is the department that they are likeliest to go to instead.
PREDICTIONS = FrameSchema(
    {"department_id": int, "applicant_id": int, "probability": float, "level": float, "rival_id": float}
    | dict.fromkeys(CURVE, float)
)
# An application with its decision and outcome as they are now. A list of offers is some of these rows, in order.
APPLICATIONS = PREDICTIONS.extended(number=str, name=str, decision=str, position=float, pool=str, enrolled=float)
LEAST_PROBABILITY = 1e-9  # keeps log-odds finite


@dataclass(frozen=True)
class Intake:
    """One department in one year, seen through one of a run's rankings if there is one.

    `applications` has the columns of APPLICATIONS, in the order of exam numbers, which says nothing about anybody.
    Somebody who was added since the run has the department's average probability, and no level.
    """

    department: Department
    quota: Quota | None
    applications: pd.DataFrame
    run: Run | None
    ranking: Ranking | None

    @cached_property
    def numbers(self) -> pd.Index:
        return pd.Index(self.applications["number"])

    @cached_property
    def listed(self) -> pd.DataFrame:
        """By the loaded decisions, the accepted and then the wait-listed, by position. Extra quotas are apart."""
        rows = self.applications
        is_listed = rows["decision"].isin([Decision.ACCEPTED, Decision.WAITLISTED]) & (rows["pool"] == "")
        return rows[is_listed].sort_values(["decision", "position"], kind="stable")

    @property
    def has_decided(self) -> bool:
        return len(self.listed) > 0

    @cached_property
    def accepted(self) -> int:
        return int((self.listed["decision"] == Decision.ACCEPTED).sum())

    def seats(self, draft: Draft | None = None) -> int:
        """The regular seats to fill, under a draft or else under the loaded decisions."""
        return int(seats_to_fill(self.quota.quota if self.quota else None, draft.accepted if draft else self.accepted))

    def still_applying(self, draft: Draft) -> Draft:
        """A saved draft without anybody who is no longer an applicant here."""
        return draft.only(set(self.numbers))

    def decided_offers(self) -> pd.DataFrame:
        """`listed`, with ties mixed evenly. If the run came before the decisions, the positions are taken into account."""
        listed = self.listed
        keys = [(listed["decision"] == Decision.WAITLISTED).to_numpy(), listed["position"].fillna(np.inf).to_numpy()]
        offers = listed.iloc[offer_order(keys, listed["probability"].to_numpy())]
        if self._was_ranked_from_lists_alone() and offers["position"].notna().all():
            return self._at_their_places(offers)
        return offers

    def drafted_offers(self, draft: Draft) -> pd.DataFrame:
        """Everybody in a draft's order, those past the end of its wait list included."""
        return self._at_their_places(self.applications.iloc[self.numbers.get_indexer(draft.order)])

    def assumed_offers(self) -> pd.DataFrame:
        """For want of a list: typical applicants, as many as the quota and its wait list allow, or else all."""
        length = None
        if self.quota and self.quota.waitlist is not None:
            length = self.quota.quota + self.quota.waitlist
        typical_first = offer_order([], self.applications["probability"].to_numpy())
        return self._at_their_places(self.applications.iloc[typical_first[:length]])

    def forecast(self, offers: pd.DataFrame, draft: Draft | None = None) -> Forecast:
        """What a list of offers does to the seats, allowing for as good or bad a year as the back-test suggests."""
        backtest = self.run.backtest.get(self.ranking.method) if self.run and self.ranking else None
        swing = backtest.swing if backtest else USUAL_SWING
        return forecast(offers["probability"].to_numpy(), self.seats(draft), swing)

    def _was_ranked_from_lists_alone(self) -> bool:
        """Only the choice model knows what a place in the order does to a chance."""
        if not (self.run and self.ranking and self.ranking.method == Method.CHOICE):
            return False
        known = self.run.stage_of(self.department.id)
        return known is not None and known.stage == Stage.LISTS

    def _at_their_places(self, offers: pd.DataFrame) -> pd.DataFrame:
        """With each probability as it is at that place in the order of merit. Whoever has withdrawn takes no seat."""
        chances = chances_in_order(offers[CURVE].to_numpy(), max(len(self.applications), 1))
        return offers.assign(probability=np.where(offers["decision"] == Decision.WITHDRAWN, 0.0, chances))


def load_intake(department: Department, year: int, run: Run | None, ranking: Ranking | None) -> Intake:
    applications = _read_applications(year, [department], [ranking] if ranking else [])
    return Intake(
        department, Quota.objects.filter(year=year, department=department).first(), applications, run, ranking
    )


def load_intakes(run: Run, rankings: Iterable[Ranking]) -> list[Intake]:
    """The intakes of the ranked departments that still have applicants, in the order of their ids."""
    ranking_of = {ranking.department_id: ranking for ranking in rankings}
    quota_of = {quota.department_id: quota for quota in Quota.objects.filter(year=run.year)}
    departments = [ranking.department for ranking in ranking_of.values()]
    applications = _read_applications(run.year, departments, list(ranking_of.values()))
    return [
        Intake(ranking_of[department_id].department, quota_of.get(department_id), rows, run, ranking_of[department_id])
        for department_id, rows in applications.groupby("department_id")
    ]


def _read_applications(year: int, departments: list[Department], rankings: list[Ranking]) -> pd.DataFrame:
    choices = bulk.read(
        Choice.objects.filter(year=year, department__in=departments),
        *("department_id", "applicant_id", "decision", "position", "pool", "enrolled"),
        number="applicant__number",
        name="applicant__name",
    )
    rows = APPLICATIONS.conform(choices.merge(_read_predictions(rankings), how="left"))
    averaged = ["probability", *CURVE]
    rows[averaged] = rows[averaged].fillna(rows.groupby("department_id")[averaged].transform("mean"))
    return rows.sort_values(["department_id", "number"], ignore_index=True)


def _read_predictions(rankings: list[Ranking]) -> pd.DataFrame:
    rows = []
    scores = Score.objects.filter(ranking__in=rankings)
    fields = "ranking__department", "applicant", "probability", "level", "detail"
    for department_id, applicant_id, probability, level, explanation in scores.values_list(*fields):
        curve = explanation.curve if explanation else _flat_curve(probability)
        rival_id = _likeliest_rival(explanation) if explanation else None
        rows.append((department_id, applicant_id, probability, level, rival_id, curve.level, curve.slope, curve.bend))
    return PREDICTIONS.conform(pd.DataFrame(rows, columns=PREDICTIONS.columns))


def _flat_curve(probability: float) -> Curve:
    """For a method that gives the same probability at every place in the order."""
    return Curve(logit(min(max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)), slope=0, bend=0)


def _likeliest_rival(explanation: Explanation) -> int | None:
    return next((place.department_id for place in explanation.elsewhere if place.department_id), None)
