"""A planner's unsaved work, which lives in the page's address: so it outlasts a reload, Back, another language and signing in again."""

from itertools import count, takewhile
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from admissions.core.errors import Refused
from admissions.models.plans import USUAL_CERTAINTY, Cut, Draft
from admissions.seats.orders import LONGEST_ORDER
from admissions.web.formatting import typed


class CutForm(forms.Form):
    """`by` names which of the cut-off and the length was set last."""

    pool = forms.CharField(required=False)
    accepted = forms.IntegerField(label=_("Number to accept"), required=False, min_value=0, max_value=LONGEST_ORDER)
    waitlisted = forms.IntegerField(label=_("Wait list length"), required=False, min_value=0, max_value=LONGEST_ORDER)
    cutoff = forms.FloatField(label=_("Cut-off score"), required=False, min_value=0)
    by = forms.CharField(required=False)


class SettingsForm(forms.Form):
    certainty = forms.IntegerField(label=_("Certainty, in percent"), required=False, min_value=1, max_value=99)
    name = forms.CharField(label=_("Name of the plan"), max_length=100, required=False)
    version = forms.IntegerField(required=False)


def _cleaned(form: forms.Form) -> dict:
    if not form.is_valid():
        raise Refused("\n".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def has_draft(sent: QueryDict) -> bool:
    return "0-pool" in sent


def read_draft(sent: QueryDict) -> Draft:
    """Each list's fields are numbered from 0. Raises Refused, naming the field that is wrong."""
    cuts = []
    for index in takewhile(lambda index: f"{index}-pool" in sent, count()):
        given = _cleaned(CutForm(sent, prefix=str(index)))
        cutoff = None if given["by"] == "waitlisted" else given["cutoff"]
        cuts.append(Cut(given["pool"], given["accepted"], given["waitlisted"], cutoff))
    return Draft(tuple(cuts), _cleaned(SettingsForm(sent))["certainty"] or USUAL_CERTAINTY)


def read_name_and_version(sent: QueryDict) -> tuple[str, int]:
    given = _cleaned(SettingsForm(sent))
    return given["name"], given["version"] or 0


def fields_of(cut: Cut, index: int) -> dict[str, str]:
    values = {name: getattr(cut, name) for name in Cut.__struct_fields__}
    return {f"{index}-{name}": typed(value) for name, value in values.items()}


def as_query(draft: Draft, **more: object) -> str:
    fields = {name: text for index, cut in enumerate(draft.cuts) for name, text in fields_of(cut, index).items()}
    return "?" + urlencode(
        fields | {"certainty": draft.certainty} | {name: each for name, each in more.items() if each}
    )
