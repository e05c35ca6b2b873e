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
    """By route, for a department and a year that have a published run.

    If it has no plan, it is given one, which is submitted, and a score sheet that waits in its preview.
    """
    from admissions.imports import uploads
    from admissions.models import Choice, Job, Role, Run, Upload, User
    from admissions.models.plans import Draft
    from admissions.models.previews import UploadOptions
    from admissions.operations.local import work_off
    from admissions.runs.scope import Scope
    from admissions.seats import plans, rosters
    from admissions.seats.orders import plain_order
    from admissions.seats.planner import Planner

    scope = Scope.of(User.objects.filter(role=Role.ADMIN).earliest("id"), department, year)
    if (plan := scope.plans.first()) is None:
        planner = Planner(scope)
        numbers = list(planner.intakes[0].numbers)
        order = None if planner.standing(None).has_scores else plain_order(numbers[:1000], numbers)
        plan = plans.save(scope, Draft(), "Synthetic", order)
        rosters.submit(scope, plan, plan.version, reject_unplaced=True)
        pasted = uploads.files_or_pasted([], f"applicant total\n{planner.lists(plan)[0].row(0).number} 99")
        sheet = uploads.receive(pasted, UploadOptions(year), "", score_sheet_of=scope.department)
        work_off(Job.objects.filter(upload=sheet))
    run, upload = Run.objects.get(year=year, published=True).id, Upload.objects.filter(department=None).latest("id").id
    values = {
        "department_id": department,
        "year": year,
        "applicant_id": Choice.objects.filter(department=department, year=year).earliest("id").applicant_id,
        "plan_id": plan.id,
        "number": 1,
        "note_id": 1,
        "name": "office",
        "roster_id": scope.rosters.first().id,
        "sheet_id": scope.score_sheets.first().id,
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
