"""The office's page of wait lists, with its question about another quota. With an `extension`, the whole country's as a download."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from admissions.models import Run
from admissions.models.countries import Waitlist
from admissions.seats.waitlists import LARGEST_QUOTA, effects_of_quota, simulated_waitlists, waitlists_of
from admissions.web.forms import refusals_shown_on
from admissions.web.guards import Request
from admissions.web.tables.waitlists import QuotaEffectsTable, WaitlistsTable
from admissions.web.views.dashboard import on_the_years_run, report_download, report_page


class QuotaForm(forms.Form):
    department = forms.TypedChoiceField(label=_("Department"), coerce=int)
    quota = forms.IntegerField(label=_("Quota"), min_value=0, max_value=LARGEST_QUOTA)

    def offer(self, rows: list[Waitlist]) -> QuotaForm:
        field = self.fields["department"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(row.department_id, f"{row.department} ({row.quota})") for row in rows]
        return self


@on_the_years_run
def waitlists(request: Request, run: Run, extension: str) -> HttpResponse:
    if extension:
        return report_download(
            request, run.year, "waitlists", extension, WaitlistsTable(waitlists_of(run, with_rivals=True))
        )
    ours, context = waitlists_of(run), {}
    form = QuotaForm(request.GET if "quota" in request.GET else None).offer(ours) if simulated_waitlists(run) else None
    if form and form.is_valid():
        with refusals_shown_on(form):
            effects = effects_of_quota(run, form.cleaned_data["department"], form.cleaned_data["quota"])
            change = sum(each.new_expected - each.expected for each in effects)
            context = {"effects": QuotaEffectsTable(effects), "change": f"{change:+.1f}"}
    return report_page(request, run.year, run, "waitlists", WaitlistsTable(ours), form=form, **context)
