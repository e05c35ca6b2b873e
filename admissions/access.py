"""The one rule of who may see what. Pages and the API both start from these querysets, and the fallback is none."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet

from admissions.models import Applicant, Department, Plan, Ranking, Role, Run, Site, User

Visitor = User | AnonymousUser


def is_office(user: Visitor) -> bool:
    return isinstance(user, User) and user.is_office


def is_admin(user: Visitor) -> bool:
    return isinstance(user, User) and user.is_admin


def departments(user: Visitor) -> QuerySet[Department]:
    """A member has the departments that they were given, and the tracks of those."""
    ours = Department.objects.filter(institution__ours=True)
    if is_office(user):
        return ours
    if isinstance(user, User) and user.role == Role.MEMBER:
        given = User.departments.through.objects.filter(user=user).values("department")
        return ours.filter(Q(id__in=given) | Q(parent__in=given))
    return ours.none()


def runs(user: Visitor) -> QuerySet[Run]:
    if is_office(user):
        return Run.objects.all()
    return Run.objects.filter(published=True) if isinstance(user, User) else Run.objects.none()


def merit_first(user: Visitor) -> bool:
    """Whether this person sees a department's model outputs only once it has saved an order of merit."""
    return not is_office(user) and Site.get().merit_first


def rankings(user: Visitor) -> QuerySet[Ranking]:
    visible = Ranking.objects.filter(
        run__in=runs(user).filter(state=Run.State.FINISHED), department__in=departments(user)
    )
    if merit_first(user):
        return visible.filter(
            Exists(Plan.objects.filter(department=OuterRef("department"), year=OuterRef("run__year")))
        )
    return visible


def plans(user: Visitor) -> QuerySet[Plan]:
    return Plan.objects.filter(department__in=departments(user))


def applicants(user: Visitor, department: Department) -> QuerySet[Applicant]:
    return Applicant.objects.filter(choices__department__in=departments(user).filter(id=department.id))
