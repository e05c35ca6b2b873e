"""What the forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from admissions.accounts import people
from admissions.core.errors import Refused
from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.understand import cells

REFUSED = "refused"


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """A refusal becomes the form's error, so that the page can show it again with what was typed."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, forms.ValidationError(str(refusal), code=REFUSED))


def status_of(*shown: forms.BaseForm) -> int:
    return 409 if any(form.is_bound and form.has_error(NON_FIELD_ERRORS, REFUSED) for form in shown) else 200


class EmailIsFree(forms.ModelForm):
    """Says in plain words what the database's constraints would refuse."""

    def clean_email(self) -> str:
        email = str(self.cleaned_data["email"]).lower()
        try:
            people.require_free_email(email, self.instance)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return email


class ChangesOnly(forms.ModelForm):
    """`changed_data` is what the person changed on the page that they saw, not what an upload has changed since."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True
            if isinstance(field.widget, forms.Textarea):
                field.widget = forms.TextInput({"maxlength": limits.TEXT})
            field.widget.attrs["aria-label"] = field.label
        self.empty_permitted = True
        self.use_required_attribute = False

    def clean(self) -> Any:
        """Typed text is stored as the same text in a file would be."""
        return {
            name: typed_text(value) if isinstance(value, str) else value for name, value in self.cleaned_data.items()
        }


def typed_text(text: str) -> str:
    return cells.tidy(text)[: limits.TEXT]


class YearField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label=_("Year"), **kwargs)

    def to_python(self, value: Any) -> Any:
        try:
            return cells.year(str(value)) if value else None
        except Problem as problem:
            raise forms.ValidationError(problem.text) from None


class LongSelect(forms.Select):
    """For hundreds of choices, which Django's own takes a tenth of a second to show: it renders templates for each."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value) or []
        options = format_html_join(
            "",
            '<option value="{}"{}>{}</option>',
            ((choice, " selected" if str(choice) in chosen else "", label) for choice, label in self.choices),
        )
        return format_html(
            '<select name="{}"{}>{}</select>', name, flatatt(self.build_attrs(self.attrs, attrs)), options
        )


class QuickInput(forms.widgets.Input):
    """For a table of hundreds, written without templates for the same reason as `LongSelect`."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        own = {"type": self.input_type, "name": name, "value": self.format_value(value)}
        return format_html("<input{}>", flatatt(own | self.build_attrs(self.attrs, attrs)))


class QuickNumberInput(QuickInput, forms.NumberInput):
    pass


class QuickHiddenInput(QuickInput, forms.HiddenInput):
    pass
