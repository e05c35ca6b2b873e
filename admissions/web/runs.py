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
from modeling.method import Settings

from admissions.accounts import access, audit
from admissions.models import Run, Year
from admissions.reports import exports
from admissions.runs import control, rankings
from admissions.web.base import NOT_MERIT, Request, download, for_admin, for_office, page_of
from admissions.web.filters import year as year_name

PAPER = Settings()


class RunForm(forms.Form):
    year = forms.TypedChoiceField(label=gettext_lazy("Year to score"), coerce=int)
    method = forms.ChoiceField(
        label=gettext_lazy("Method"),
        required=False,
        choices=[("", gettext_lazy("All methods (recommended)")), *((m.value, m.label) for m in control.TRAINABLE)],
    )
    min_auc = forms.FloatField(label=gettext_lazy("AUC gate"), initial=PAPER.min_auc, required=False)
    min_hosmer_lemeshow = forms.FloatField(
        label=gettext_lazy("Hosmer-Lemeshow gate"), initial=PAPER.min_hosmer_lemeshow, required=False
    )
    quota_factor = forms.FloatField(
        label=gettext_lazy("Predicted positives, as a multiple of the quota"),
        initial=PAPER.quota_factor,
        required=False,
    )
    quota_with_waitlist = forms.BooleanField(
        label=gettext_lazy("Add the wait list's length to the quota"), required=False
    )
    criteria_lag = forms.IntegerField(
        label=gettext_lazy("Criteria year, in years before the scored one"), initial=PAPER.criteria_lag, required=False
    )
    modelling_lags = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Modelling years, in years before the scored one"),
        choices=[(lag, lag) for lag in range(2, 7)],
        coerce=int,
        initial=list(PAPER.modelling_lags),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        years = Year.objects.order_by("-year").values_list("year", flat=True)
        self.fields["year"].choices = [(year, year_name(year)) for year in years]  # type: ignore[attr-defined]


@for_office
def runs(request: Request) -> HttpResponse:
    if request.method == "POST" and not request.user.is_admin:
        raise PermissionDenied
    form = RunForm(request.POST or None, initial={"year": request.GET.get("year")})
    if form.is_valid():
        return redirect("run", control.start(owner=request.user.email, **form.cleaned_data).id)
    page = page_of(request, access.runs(request.user).defer("inputs", "backtest").order_by("-id"), 25)
    revisions = {year: control.input_revision(year) for year in {run.year for run in page}}
    rows = [(run, run.state == Run.State.FINISHED and run.revision < revisions[run.year]) for run in page]
    return render(request, "runs/index.html", {"form": form, "page": page, "rows": rows})


def run_page(request: Request, template: str, run: Run, **context: Any) -> HttpResponse:
    return render(request, template, context | {"run": run, "stale": control.is_stale(run)})


@for_office
def run(request: Request, run_id: int) -> HttpResponse:
    run = get_object_or_404(access.runs(request.user), id=run_id)
    if request.htmx and run.state != Run.State.RUNNING:
        return HttpResponseClientRefresh()
    everything = list(access.rankings(request.user).filter(run=run).defer("report").select_related("department"))
    gaps = {ranking.department_id: ranking.gap for ranking in everything if ranking.method == run.lead}
    shown = sorted(rankings.shown(everything, run.lead).values(), key=lambda ranking: ranking.department.name)
    rows = [(r, gaps.get(r.department_id, ""), run.inputs["stages"][str(r.department_id)]) for r in shown]
    return run_page(
        request,
        "runs/run.html",
        run,
        tab="summary",
        progress=control.progress(run),
        failures=control.failures(run),
        rows=rows,
    )


@require_POST
@for_admin
def publish(request: Request, run_id: int) -> HttpResponse:
    control.publish(get_object_or_404(Run, id=run_id), request.user.email)
    messages.success(request, _("Published. Committees now see this run."))
    return redirect("run", run_id)


@require_POST
@for_admin
def cancel(request: Request, run_id: int) -> HttpResponse:
    control.cancel(get_object_or_404(Run, id=run_id), request.user.email)
    return redirect("run", run_id)


def finished(request: Request, run_id: int) -> Run:
    return get_object_or_404(access.runs(request.user), id=run_id, state=Run.State.FINISHED)


@for_office
def run_download(request: Request, run_id: int, extension: str) -> HttpResponse:
    run = finished(request, run_id)
    table = exports.rankings(run, rankings.of_run(run, access.rankings(request.user)).values())
    response = download(f"rankings {run.year}", extension, {_("Ranking"): table}, str(NOT_MERIT))
    audit.record(request.user.email, audit.Action.DOWNLOADED, "rankings", year=run.year)
    return response
