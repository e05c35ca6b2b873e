"""Plans' orders to and from their entries."""

from collections.abc import Iterable

import pandas as pd

from admissions.models import Choice, Plan, PlanEntry
from admissions.models.plans import Order, OrderBasis
from admissions.storage import bulk


def write_order(plan: Plan, order: Order) -> None:
    """For a plan with no entries yet. Whoever is no longer an applicant of its department is left out."""
    if order.basis == OrderBasis.SCORES:
        return
    applications = Choice.objects.filter(department=plan.department_id, year=plan.year)
    ids = dict(applications.values_list("applicant__number", "applicant"))
    rows = [
        (plan.id, ids[number], pool, place)
        for pool, places in order.places.items()
        for number, place in places.items()
        if number in ids
    ]
    bulk.insert(PlanEntry, pd.DataFrame(rows, columns=["plan_id", "applicant_id", "pool", "place"]))


def read_orders(plans: Iterable[Plan]) -> dict[int, Order]:
    """By the id of each plan that has an order of its own."""
    orders = {plan.id: Order(OrderBasis(plan.basis), {}) for plan in plans if plan.basis != OrderBasis.SCORES}
    entries = PlanEntry.objects.filter(plan__in=orders).values_list("plan", "pool", "applicant__number", "place")
    for plan_id, pool, number, place in entries:
        orders[plan_id].places.setdefault(pool, {})[number] = place
    return orders
