"""Draft an order of merit, see what it would fill, and save it. A plan never touches the loaded decisions."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.models import Decision, Method, Plan, PlanEntry, Ranking
from admissions.runs.scope import Scope
from admissions.seats import offers
from admissions.storage import bulk
from modeling.seats.forecast import forecast


@dataclass(frozen=True)
class Draft:
    """`order` holds exam numbers. The two lengths may run past its end."""

    order: list[str]
    accepted: int
    waitlisted: int
    certainty: int = 95

    @classmethod
    def of(cls, plan: Plan) -> "Draft":
        order = plan.entries.order_by("place").values_list("applicant__number", flat=True)
        return cls(list(order), plan.accepted, plan.waitlisted, plan.certainty)

    @property
    def cuts(self) -> tuple[int, int]:
        """Where the accepted list and the wait list end."""
        return min(self.accepted, len(self.order)), min(self.accepted + self.waitlisted, len(self.order))


class Planner:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        # Only the choice model knows what a place in the order does to a chance.
        self.ranking: Ranking | None = scope.rankings.get(Method.CHOICE) or scope.ranking

    @cached_property
    def applicants(self) -> pd.DataFrame:
        """In the order of their exam numbers, which says nothing about them."""
        rows = offers.applications(self.scope.year, [self.scope.department.id], [self.ranking] if self.ranking else [])
        return rows.set_index("number", drop=False).rename_axis(None)

    def starting_draft(self) -> Draft:
        """The loaded decisions if there are any. Otherwise the order is empty: merit is the committee's call."""
        listed, quota = offers.decided_list(self.applicants), self.scope.quota
        if len(listed):
            accepted = int((listed["decision"] == Decision.ACCEPTED).sum())
            return Draft(listed["number"].tolist(), accepted, len(listed) - accepted)
        return (
            Draft([], quota.quota, quota.quota if quota.waitlist is None else quota.waitlist)
            if quota
            else Draft([], 0, 0)
        )

    def current(self, plan: Plan) -> Draft:
        """A saved plan, without anybody who is no longer an applicant here."""
        draft = Draft.of(plan)
        stays = self.applicants.index.get_indexer(draft.order) >= 0
        accepted, end = (int((~stays[:cut]).sum()) for cut in draft.cuts)  # how many have gone from before each cut
        return Draft(
            list(compress(draft.order, stays)),
            draft.accepted - accepted,
            draft.waitlisted - (end - accepted),
            draft.certainty,
        )

    def table(self, draft: Draft) -> pd.DataFrame:
        """The order with each applicant's decision and position under this draft."""
        (accepted, end), places = draft.cuts, np.arange(len(draft.order))
        rows = offers.in_order(self.applicants.loc[draft.order], max(len(self.applicants), 1))
        decision = np.select([places < accepted, places < end], ["accepted", "waitlisted"], "rejected")
        position = pd.Series(np.where(places < accepted, places, places - accepted) + 1, rows.index, dtype="Int64")
        return rows.assign(decision=decision, position=position.where(places < end))

    def answer(self, draft: Draft) -> dict[str, Any]:
        """`rows` is the table; `forecast` is None while this person may see no model output."""
        rows, (accepted, end) = self.table(draft), draft.cuts
        if not (self.ranking and self.scope.run and draft.order):
            return {"rows": rows.assign(probability=np.nan, reached=np.nan), "forecast": None}
        quota = self.scope.quota.quota if self.scope.quota else draft.accepted
        result = forecast(rows["probability"].to_numpy(), quota, offers.swing_of(self.scope.run, self.ranking.method))
        shortest = result.shortest(draft.certainty / 100)
        return {
            "rows": rows.assign(reached=np.where(rows["decision"] == Decision.WAITLISTED, result.reached, np.nan)),
            "forecast": {
                "method": self.ranking.method,
                "quota": quota,
                "accepted": accepted,
                "waitlisted": end - accepted,
                "seats": float(result.filled[end]),
                "low": int(min(result.low[end], quota)),
                "high": int(min(result.high[end], quota)),
                "chance_full": float(result.chance_full[end]),
                "certainty": draft.certainty,
                "shortest_waitlist": None if shortest is None else max(shortest - accepted, 0),
                "curve": result.chance_full[accepted:].round(4).tolist(),
            },
        }

    @transaction.atomic
    def save(self, draft: Draft, name: str, plan: Plan | None = None, version: int | None = None) -> Plan:
        """A new plan, or a change to `plan` as it was at `version`."""
        needed = max(min(self.scope.quota.quota if self.scope.quota else 1, len(self.applicants)), 1)
        if len(draft.order) < needed:
            raise Refused(_("Put at least %(number)s applicants in order before you save.") % {"number": needed})
        values = {
            "name": name,
            "author": str(self.scope.user),
            "accepted": draft.accepted,
            "waitlisted": draft.waitlisted,
            "certainty": draft.certainty,
        }
        if plan is None:
            plan = Plan.objects.create(department=self.scope.department, year=self.scope.year, **values)
        else:
            unchanged = Plan.objects.filter(id=plan.id, version=version or 0)
            saved = unchanged.update(version=(version or 0) + 1, saved_at=timezone.now(), **values)
            plan.refresh_from_db()
            if not saved:
                text = _(
                    "%(author)s saved this plan at %(time)s, after you opened it. Save yours as a new plan, then compare the two."
                )
                raise Refused(
                    text % {"author": plan.author, "time": f"{timezone.localtime(plan.saved_at):%Y-%m-%d %H:%M}"}
                )
            plan.entries.all().delete()
        ids = self.applicants["applicant"][draft.order].to_numpy()
        bulk.insert(
            PlanEntry, pd.DataFrame({"plan_id": plan.id, "applicant_id": ids, "place": np.arange(len(ids)) + 1})
        )
        self.scope.record(Action.PLANNED, f"#{plan.id}")
        return plan

    def as_choices(self, draft: Draft) -> pd.DataFrame:
        """In the layout that the importer reads."""
        department, rows = self.scope.department, self.table(draft)
        rows = rows.assign(
            year=self.scope.year,
            applicant=rows["number"],
            institution=department.institution.name,
            department=department.name,
        )
        return rows[["year", "applicant", "name", "institution", "department", "decision", "position"]]
