"""Every URL of the pages and the API, filled in with real ids: for the tests that walk them all, and for timing them."""

import re
from collections.abc import Iterator
from typing import Any

from django.urls import URLResolver, get_resolver, reverse


def routes(patterns: Any = None, inherited: tuple[str, ...] = ()) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each route's name, and the names of its parameters."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        parameters = (*inherited, *re.compile(pattern.pattern.regex).groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, parameters)
        else:
            yield str(pattern.name), parameters


def addresses(department: int, year: int) -> dict[str, str]:
    """By route, for a department and a year that have a published run; it is given a plan if it has none."""
    from admissions.models import Choice, Plan, Role, Run, Upload, User
    from admissions.runs.scope import Scope
    from admissions.seats.drafts import Draft
    from admissions.seats.planner import Planner

    plan = Plan.objects.filter(department=department, year=year).first()
    if plan is None:
        planner = Planner(Scope.of(User.objects.filter(role=Role.ADMIN).earliest("id"), department, year))
        start = planner.starting_draft()
        plan = planner.save(Draft(list(planner.names)[:1000], start.accepted, 1000), "Synthetic")
    run, upload = Run.objects.get(year=year, published=True).id, Upload.objects.latest("id").id
    values = {
        "department_id": department,
        "year": year,
        "applicant_id": Choice.objects.filter(department=department, year=year).earliest("id").applicant_id,
        "plan_id": plan.id,
        "run_id": run,
        "upload_id": upload,
        "user_id": User.objects.earliest("id").id,
        "kind": "choices",
        "extension": "xlsx",
        "token": "used",
        "uidb64": "MQ",
    }
    found = {
        name: reverse(name, kwargs={p: values.get(p, upload if "upload" in name else run) for p in parameters})
        for name, parameters in routes()
    }
    return found | {"compare": f"{found['compare']}?a={plan.id}&b={plan.id}"}
