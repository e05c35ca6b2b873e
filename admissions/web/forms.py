"""What the forms share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.understand import cells


class ChangesOnly(forms.ModelForm):
    """`changed_data` is what the person changed on the page that they saw, not what an upload has changed since."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True
            if isinstance(field.widget, forms.Textarea):
                field.widget = forms.TextInput({"maxlength": limits.TEXT})
            field.widget.attrs["aria-label"] = field.label
        self.empty_permitted, self.use_required_attribute = True, False


class YearField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label=_("Year"), **kwargs)

    def to_python(self, value: Any) -> Any:
        try:
            return cells.year(str(value)) if value else None
        except Problem as problem:
            raise forms.ValidationError(problem.text) from None
