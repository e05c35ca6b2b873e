"""The methods and settings of a run as people choose them. The form, the API and the command are built from this."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import fields, replace

from admissions.core import formats
from admissions.core.errors import Refused
from admissions.models import Method
from modeling.settings import PAPER_VARIANTS, Settings

TRAINABLE = [Method.CHOICE, Method.MARKET, *map(Method, PAPER_VARIANTS)]
MOST_YEARS_BACK = 99
MOST_QUOTA_FACTOR = 100
_LABELS = {
    "min_auc": gettext_lazy("AUC gate"),
    "min_hosmer_lemeshow": gettext_lazy("Hosmer-Lemeshow gate"),
    "quota_factor": gettext_lazy("Predicted positives, as a multiple of the quota"),
    "quota_with_waitlist": gettext_lazy("Add the wait list's length to the quota"),
    "criteria_lag": gettext_lazy("Criteria year, in years before the scored one"),
    "modelling_lags": gettext_lazy("Modelling years, in years before the scored one"),
}


class Setting(NamedTuple):
    """A field of `Settings` that people may change. `kind` is float, int or bool, or tuple for several whole numbers."""

    name: str
    label: Promise
    default: object
    kind: type


ADJUSTABLE = [
    Setting(field.name, _LABELS[field.name], field.default, type(field.default))
    for field in fields(Settings)
    if field.name != "variants"  # those follow from the method
]


def methods_for(method: str | None) -> list[str]:
    """`paper` stands for all three variants, and nothing for every method."""
    if method == Method.PAPER:
        return list(PAPER_VARIANTS)
    return [method] if method else [trainable.value for trainable in TRAINABLE]


def settings_for(methods: list[str], changes: Mapping[str, object]) -> Settings:
    """The paper's settings, with whichever ADJUSTABLE ones have a value in `changes`."""
    asked = {setting.name: changes.get(setting.name) for setting in ADJUSTABLE}
    given = {name: value for name, value in asked.items() if value is not None and value != []}
    variants = [method for method in methods if method in PAPER_VARIANTS]
    settings: Settings = formats.from_plain({**given, "variants": variants}, Settings)

    lags = sorted(set(settings.modelling_lags), reverse=True)
    if not 0 < settings.criteria_lag < min(lags) <= max(lags) <= MOST_YEARS_BACK:
        raise Refused(_("The criteria year must be before the scored year, and the modelling years before that."))
    gates_are_shares = 0 <= settings.min_auc <= 1 and 0 <= settings.min_hosmer_lemeshow <= 1
    if not (gates_are_shares and 0 < settings.quota_factor <= MOST_QUOTA_FACTOR):
        raise Refused(_("A gate must be between 0 and 1, and the multiple of the quota between 0 and 100."))
    return replace(settings, modelling_lags=tuple(lags))
