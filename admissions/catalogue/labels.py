"""Departments' names as pages and exports write them."""

from collections.abc import Iterable

from admissions.models import Department, Spelling


def full_names(department_ids: Iterable[int]) -> dict[int, str]:
    """By id, each with its school."""
    rows = Department.objects.filter(id__in=set(department_ids)).values_list("id", "institution__name", "name")
    return {department_id: f"{school} {name}" for department_id, school, name in rows}


def own_names_as_spelt(year: int) -> dict[int, str]:
    """Our departments by id, as that year's files wrote them, or by their usual name if those do not have them."""
    usual = Department.objects.filter(institution__ours=True).values_list("id", "name")
    spelt = Spelling.objects.filter(year=year, department__institution__ours=True)
    return dict(usual) | dict(spelt.values_list("department", "department_name"))
