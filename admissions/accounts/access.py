"""The one rule of who may see what. Pages and the API both start from these querysets, and the fallback is none."""

from functools import reduce
from operator import or_

import pandas as pd
from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from admissions.accounts.merit_first import DepartmentYear, where_merit_is_settled
from admissions.models import Applicant, Department, Link, Plan, Ranking, Role, Run, Site, Spelling, User
from modeling.market import LINKS, ancestors

Visitor = User | AnonymousUser


def is_office(user: Visitor) -> bool:
    return isinstance(user, User) and user.is_office


def is_admin(user: Visitor) -> bool:
    return isinstance(user, User) and user.is_admin


def visible_departments(user: Visitor) -> QuerySet[Department]:
    """A member has the departments that they were given, the tracks of those, and the ended ones that they continue."""
    ours = Department.objects.filter(institution__ours=True)
    if is_office(user):
        return ours
    if isinstance(user, User) and user.role == Role.MEMBER:
        given = User.departments.through.objects.filter(user=user).values("department")
        theirs = Q(id__in=given) | Q(parent__in=given)
        return ours.filter(theirs | Q(id__in=_ended_ancestors(ours.filter(theirs))))
    return ours.none()


def _ended_ancestors(heirs: QuerySet[Department]) -> list[int]:
    """Not one that went on beside its heir: that has a committee of its own, whose scores are not the heir's to see."""
    pairs = list(Link.objects.filter(later__institution__ours=True).values_list(*LINKS.columns))
    if not pairs:
        return []
    links = pd.DataFrame(pairs, columns=LINKS.columns)
    listed = Spelling.objects.filter(department__institution__ours=True).values_list("department")
    spans = {department_id: years for department_id, *years in listed.annotate(Min("year"), Max("year"))}
    return [
        ancestor_id
        for heir_id in heirs.filter(id__in=list(spans)).values_list("id", flat=True)
        for ancestor_id in ancestors(links, heir_id)
        if ancestor_id in spans and max(spans[ancestor_id]) < min(spans[heir_id])
    ]


def departments_in_use(user: Visitor, year: int | None = None) -> QuerySet[Department]:
    """The person's departments that have applicants or a quota, in one year or in any, by name."""
    spellings = Spelling.objects.filter(department=OuterRef("id"))
    if year:
        spellings = spellings.filter(year=year)
    return visible_departments(user).filter(Exists(spellings)).order_by("name")


def visible_runs(user: Visitor) -> QuerySet[Run]:
    if is_office(user):
        return Run.objects.all()
    return Run.objects.filter(published=True) if isinstance(user, User) else Run.objects.none()


def finished_runs(user: Visitor) -> QuerySet[Run]:
    return visible_runs(user).filter(state=Run.State.FINISHED)


def run_to_show(user: Visitor, year: int, run_id: int | None = None) -> Run | None:
    """The run asked for, else the published one, else (for the office) the newest finished one."""
    runs = finished_runs(user).filter(year=year)
    if run_id is not None:
        return get_object_or_404(runs, id=run_id)
    return runs.order_by("-published", "-id").first()


def _merit_settled(user: Visitor) -> set[DepartmentYear] | None:
    """None for somebody from whom Merit first keeps nothing back."""
    if is_office(user) or not Site.get().merit_first:
        return None
    return where_merit_is_settled(visible_departments(user))


def awaits_order_of_merit(user: Visitor, department: Department, year: int) -> bool:
    settled = _merit_settled(user)
    return settled is not None and (department.id, year) not in settled


def visible_rankings(user: Visitor) -> QuerySet[Ranking]:
    rankings = Ranking.objects.filter(run__in=finished_runs(user), department__in=visible_departments(user))
    if (settled := _merit_settled(user)) is None:
        return rankings
    return rankings.filter(reduce(or_, (Q(department=each, run__year=year) for each, year in settled), Q(id__in=[])))


def visible_plans(user: Visitor) -> QuerySet[Plan]:
    return Plan.current().filter(department__in=visible_departments(user))


def visible_applicants(user: Visitor, department: Department) -> QuerySet[Applicant]:
    return Applicant.objects.filter(
        choices__department__in=visible_departments(user).filter(id=department.id)
    ).distinct()
