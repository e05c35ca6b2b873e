"""Start, watch, review and publish runs."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from admissions.accounts import access, audit
from admissions.core.calendar import local_year
from admissions.models import Run, Year
from admissions.reports.ranked_list import by_department_name
from admissions.runs import control
from admissions.runs.deletion import delete_run
from admissions.runs.progress import failure_warning, failures_of, progress_of
from admissions.runs.rankings import rankings_to_show
from admissions.runs.settings import ADJUSTABLE, TRAINABLE, Setting
from admissions.runs.staleness import Revisions, is_stale
from admissions.seats import publishing
from admissions.web.downloads import download
from admissions.web.formatting import year_name
from admissions.web.forms import refusals_shown_on, status_of
from admissions.web.guards import Request, for_admin, for_office
from admissions.web.tables.rankings import RankingColumns
from admissions.web.tables.runs import RunDepartmentsTable, RunsTable
from admissions.web.wording import NOT_MERIT, column_label

PAGE_SIZE = 25
MODELLING_LAGS_OFFERED = range(2, 7)


def _setting_field(setting: Setting) -> forms.Field:
    options: dict[str, Any] = {"label": setting.label, "initial": setting.default, "required": False}
    if setting.kind is tuple:
        choices = [(lag, lag) for lag in MODELLING_LAGS_OFFERED]
        return forms.TypedMultipleChoiceField(
            choices=choices, coerce=int, widget=forms.CheckboxSelectMultiple, **options
        )
    return {float: forms.FloatField, int: forms.IntegerField, bool: forms.BooleanField}[setting.kind](**options)


def _year_choices() -> list[tuple[int, str]]:
    return [(year, year_name(year)) for year in Year.objects.order_by("-year").values_list("year", flat=True)]


class RunForm(forms.Form):
    year = forms.TypedChoiceField(label=gettext_lazy("Year to score"), choices=_year_choices, coerce=int)
    method = forms.ChoiceField(
        label=gettext_lazy("Method"),
        required=False,
        choices=[("", gettext_lazy("All methods (recommended)")), *((each.value, each.label) for each in TRAINABLE)],
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update({setting.name: _setting_field(setting) for setting in ADJUSTABLE})

    def setting_fields(self) -> list[forms.BoundField]:
        return [self[setting.name] for setting in ADJUSTABLE]


@for_office
def runs(request: Request) -> HttpResponse:
    if request.method == "POST" and not request.user.is_admin:
        raise PermissionDenied
    form = RunForm(request.POST or None, initial={"year": request.GET.get("year")})
    if form.is_valid():
        asked = form.cleaned_data
        with refusals_shown_on(form):
            return redirect("run", control.start(asked["year"], asked["method"], request.user.email, asked).id)
    newest_first = access.visible_runs(request.user).defer("inputs", "backtest").order_by("-id")
    table = RunsTable(newest_first, revisions=Revisions()).paged(request, PAGE_SIZE)
    context = {"form": form, "table": table, "has_data": Year.objects.exists()}
    return render(request, "runs/index.html", context, status=status_of(form))


def finished_run(request: Request, run_id: int) -> Run:
    return get_object_or_404(access.finished_runs(request.user), id=run_id)


def run_page(request: Request, template: str, run: Run, tab: str, **context: Any) -> HttpResponse:
    heading = {"run": run, "tab": tab, "stale": is_stale(run), "failure_warning": failure_warning(run)}
    return render(request, template, heading | context)


@for_office
def run(request: Request, run_id: int) -> HttpResponse:
    run = get_object_or_404(access.visible_runs(request.user), id=run_id)
    if request.htmx and run.state != Run.State.RUNNING:
        return HttpResponseClientRefresh()
    rankings = rankings_to_show(run, among=access.visible_rankings(request.user))
    table = RunDepartmentsTable(
        sorted(rankings, key=lambda ranking: ranking.department.name),
        run=run,
        year=run.year,
        query=f"?run={run.id}",
        gaps=dict(run.rankings.filter(method=run.lead).values_list("department", "gap")),
    )
    return run_page(
        request,
        "runs/run.html",
        run,
        "summary",
        progress=progress_of(run),
        failures=failures_of(run),
        table=table,
        years_used=[size.year for size in run.inputs.years] if run.inputs else [],
        lacking=[column_label(name) for name in run.inputs.lacking] if run.inputs else [],
    )


@require_POST
@for_admin
def publish(request: Request, run_id: int) -> HttpResponse:
    publishing.publish(get_object_or_404(Run, id=run_id), request.user.email, "accept_failures" in request.POST)
    messages.success(request, _("Published. Committees now see this run."))
    return redirect("run", run_id)


@require_POST
@for_admin
def cancel(request: Request, run_id: int) -> HttpResponse:
    control.cancel(get_object_or_404(Run, id=run_id), request.user.email)
    return redirect("run", run_id)


@require_POST
@for_admin
def delete(request: Request, run_id: int) -> HttpResponse:
    delete_run(get_object_or_404(Run, id=run_id), request.user.email)
    messages.success(request, _("The run has been deleted."))
    return redirect("runs")


@for_office
def run_download(request: Request, run_id: int, extension: str) -> HttpResponse:
    run = finished_run(request, run_id)
    table = RankingColumns(by_department_name(rankings_to_show(run, among=access.visible_rankings(request.user))))
    response = download(
        f"{_('Ranking')} {local_year(run.year)}", extension, {_("Ranking"): table.as_sheet()}, NOT_MERIT
    )
    audit.record(request.user.email, audit.Action.DOWNLOADED, "rankings", year=run.year)
    return response
