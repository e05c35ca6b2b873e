"""The admin's people."""

import csv
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.accounts import access, audit, people
from admissions.catalogue.names import key
from admissions.imports.understand.cells import tidy
from admissions.models import Department, Role, User
from admissions.web.guards import Request, for_admin
from admissions.web.tables.people import PeopleTable

ROLES = {key(word): role for role, words in {
    Role.MEMBER: "member committee committeemember 委員 招生委員 系所委員",
    Role.OFFICE: "office admissionsoffice 招生組 招生單位 承辦人",
    Role.ADMIN: "admin 管理員 系統管理員",
}.items() for word in words.split()}  # fmt: skip


class PersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ("email", "name", "role", "departments")
        widgets = {"departments": forms.CheckboxSelectMultiple}
        help_texts = {"departments": gettext_lazy("For committee members. A department includes its tracks.")}

    def __init__(self, admin: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        used = access.departments_in_use(admin)
        offered = access.visible_departments(admin).filter(id__in=used.values("id")) | Department.objects.filter(
            id__in=used.values("parent")
        )
        self.fields["departments"].queryset = offered.order_by("name")  # type: ignore[attr-defined]

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()

    def add(self, actor: str) -> User:
        user: User = self.save(commit=False)
        if not user.password:
            user.set_unusable_password()
        user.save()
        self.save_m2m()
        audit.record(
            actor,
            audit.Action.MANAGED,
            f"{user.email}: {user.role} {', '.join(d.name for d in user.departments.all())}",
        )
        return user


def _listed(admin: User, text: str) -> tuple[list[PersonForm], list[str]]:
    """A form for each line of `email, name, role, departments...`, and what is wrong with any of them."""
    known = {department.key: department.id for department in access.visible_departments(admin)}
    found, errors, seen = [], [], set()
    for line, raw in enumerate(text.replace("，", ",").splitlines(), 1):
        cells = [tidy(cell) for cell in next(csv.reader([raw[:5000]], delimiter="\t" if "\t" in raw else ","), [])]
        if not any(cells) or (line == 1 and key(cells[0]) in ("email", "電子郵件")):
            continue
        email, name, role, *rest = [*cells, "", ""]
        names = [part.strip() for cell in rest for part in cell.replace("、", ";").split(";") if part.strip()]
        data = {"email": email, "name": name, "role": ROLES.get(key(role or "member"), role)}
        form = PersonForm(admin, data | {"departments": [known[key(n)] for n in names if key(n) in known]})
        problems = [str(error) for field in form.errors.values() for error in field]
        problems += [_("There is no department named “%(name)s”.") % {"name": n} for n in names if key(n) not in known]
        problems += [_("This address is on an earlier line too.")] * (email.lower() in seen)
        errors += [_("Line %(line)s: %(problem)s") % {"line": line, "problem": problem} for problem in problems]
        seen.add(email.lower())
        found.append(form)
    return found, errors


def _links(request: Request, users: list[User]) -> HttpResponse:
    links = [(user, request.build_absolute_uri(people.password_link(user))) for user in users]
    return render(request, "people/links.html", {"links": links})


@for_admin
def index(request: Request) -> HttpResponse:
    form = PersonForm(request.user, request.POST if "email" in request.POST else None)
    found, errors = ([form], []) if form.is_valid() else _listed(request.user, request.POST.get("list", ""))
    if found and not errors:
        with transaction.atomic():
            return _links(request, [each.add(request.user.email) for each in found])
    everybody = User.objects.prefetch_related("departments").order_by("role", "email")
    return render(request, "people/index.html", {"table": PeopleTable(everybody), "form": form, "errors": errors})


@for_admin
def person(request: Request, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, id=user_id)
    if "link" in request.POST:
        audit.record(request.user.email, audit.Action.MANAGED, f"{user.email}: link")
        return _links(request, [user])
    if "remove" in request.POST:
        people.remove(user, request.user.email)
        messages.success(request, _("Removed. Their sessions and tokens no longer work."))
        return redirect("people")
    form = PersonForm(request.user, request.POST or None, instance=user)
    if form.is_valid():
        with transaction.atomic():
            if not user.is_admin:
                people.keep_an_admin(user)
            form.add(request.user.email)
        return redirect("people")
    return render(request, "people/person.html", {"person": user, "form": form})
