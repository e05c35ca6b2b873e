"""The form for one person, and a pasted list of people as such forms."""

import csv
from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.accounts import access, people
from admissions.catalogue.names import key
from admissions.imports.understand.cells import tidy
from admissions.models import Department, Role, User
from admissions.web.forms import EmailIsFree

LONGEST_LINE = 5000
ROLE_WORDS = {
    Role.MEMBER: "member committee committeemember 委員 招生委員 系所委員",
    Role.OFFICE: "office admissionsoffice 招生組 招生單位 承辦人",
    Role.ADMIN: "admin 管理員 系統管理員",
}
ROLES = {key(word): role for role, words in ROLE_WORDS.items() for word in words.split()}
EMAIL_HEADERS = ("email", "電子郵件")


class PersonForm(EmailIsFree, forms.ModelForm):
    class Meta:
        model = User
        fields = ("email", "name", "role", "departments")
        widgets = {"departments": forms.CheckboxSelectMultiple}
        help_texts = {"departments": gettext_lazy("For committee members. A department includes its tracks.")}

    def __init__(self, admin: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.admin = admin
        in_use = access.departments_in_use(admin)
        with_their_parents = Department.objects.filter(
            Q(id__in=in_use.values("id")) | Q(id__in=in_use.values("parent"))
        )
        self.fields["departments"].queryset = with_their_parents.order_by("name")  # type: ignore[attr-defined]

    def save(self, commit: bool = True) -> User:
        people.save_person(self.instance, self.admin.email, self.cleaned_data["departments"])
        return self.instance


class ListedPerson(NamedTuple):
    line: int
    email: str
    name: str
    role: str
    departments: list[str]


class PeopleListForm(forms.Form):
    """A line for each person: `email, name, role, departments...`. It is valid only if every line is."""

    list = forms.CharField(
        label=gettext_lazy("Paste a line for each person: email, name, role (member, office or admin), departments."),
        label_suffix="",
        strip=False,
        widget=forms.Textarea({"rows": 8, "placeholder": gettext_lazy("lin@example.edu.tw, 林教授, member, 會計學系")}),
    )

    def __init__(self, admin: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.admin = admin

    def clean_list(self) -> tuple[PersonForm, ...]:
        department_ids = {department.key: department.id for department in access.visible_departments(self.admin)}
        person_forms, errors, addresses = [], [], set()
        for listed in _read_lines(self.cleaned_data["list"]):
            known = [department_ids[key(name)] for name in listed.departments if key(name) in department_ids]
            unknown = [name for name in listed.departments if key(name) not in department_ids]
            form = PersonForm(self.admin, listed._asdict() | {"departments": known})
            problems = [str(error) for field_errors in form.errors.values() for error in field_errors]
            problems += [_("There is no department named “%(name)s”.") % {"name": name} for name in unknown]
            if listed.email.lower() in addresses:
                problems.append(_("This address is on an earlier line too."))
            errors += [_("Line %(line)s: %(problem)s") % {"line": listed.line, "problem": each} for each in problems]
            addresses.add(listed.email.lower())
            person_forms.append(form)
        if errors or not person_forms:
            raise forms.ValidationError(errors or _("The list has nobody on it."))
        return tuple(person_forms)


def _read_lines(text: str) -> Iterator[ListedPerson]:
    for line, written in enumerate(text.replace("，", ",").splitlines(), 1):
        separator = "\t" if "\t" in written else ","
        cells = [tidy(cell) for cell in next(csv.reader([written[:LONGEST_LINE]], delimiter=separator), [])]
        if not any(cells) or (line == 1 and key(cells[0]) in EMAIL_HEADERS):
            continue
        email, name, role, *rest = [*cells, "", ""]
        departments = [part.strip() for cell in rest for part in cell.replace("、", ";").split(";") if part.strip()]
        yield ListedPerson(line, email, name, ROLES.get(key(role or Role.MEMBER), role), departments)
