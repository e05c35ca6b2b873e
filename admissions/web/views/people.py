"""The admin's people, and the links with which they set their passwords."""

from collections.abc import Iterable

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from admissions.accounts import audit, passwords, people
from admissions.accounts.campus import identities
from admissions.models import User
from admissions.web.downloads import download
from admissions.web.forms import refusals_shown_on, status_of
from admissions.web.guards import Request, for_admin
from admissions.web.people_list import PeopleListForm, PersonForm
from admissions.web.tables.people import LinkRow, LinksTable, PeopleTable

# In the admin's session: the secret of each link that they made, by the person's id. It is kept nowhere else.
LINKS_MADE = "links made"


def _make_links(request: Request, users: Iterable[User]) -> HttpResponse:
    made = {str(user.id): passwords.make_link(user, request.user.email) for user in users}
    request.session[LINKS_MADE] = request.session.get(LINKS_MADE, {}) | made
    request.session.save()  # now, since a second click is sent on to the page as soon as this one is done
    return redirect("password-links")


@for_admin
def index(request: Request) -> HttpResponse:
    form = PersonForm(request.user, request.POST if "email" in request.POST else None)
    list_form = PeopleListForm(request.user, request.POST if "list" in request.POST else None)
    if form.is_valid():
        with refusals_shown_on(form), transaction.atomic():
            return _make_links(request, [form.save()])
    if list_form.is_valid():
        with refusals_shown_on(list_form), transaction.atomic():
            return _make_links(request, [each.save() for each in list_form.cleaned_data["list"]])
    context = {
        "table": PeopleTable(User.objects.prefetch_related("departments").order_by("role", "email")),
        "form": form,
        "list_form": list_form,
        "waiting": people.still_waiting().count(),
    }
    return render(request, "people/index.html", context, status=status_of(form, list_form))


@for_admin
def links(request: Request, extension: str = "") -> HttpResponse:
    """The links that this admin has made since signing in, as long as they work."""
    if request.method == "POST":
        return _make_links(request, people.still_waiting())
    working = passwords.people_with_working_links(request.session.get(LINKS_MADE, {}))
    table = LinksTable(
        [LinkRow(user, request.build_absolute_uri(passwords.link_path(user, secret))) for user, secret in working]
    )
    if extension:
        response = download("links", extension, {_("People"): table.as_sheet()})
        audit.record(request.user.email, audit.Action.DOWNLOADED, "links")
        return response
    return render(request, "people/links.html", {"table": table, "waiting": people.still_waiting().count()})


@for_admin
def person(request: Request, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, id=user_id)
    if response := _act_on_button(request, user):
        return response
    form = PersonForm(request.user, request.POST or None, instance=User.objects.get(id=user_id))
    if form.is_valid():
        with refusals_shown_on(form):
            form.save()
            return redirect("people")
    context = {
        "person": user,
        "form": form,
        "link": passwords.working_links().filter(user=user).first(),
        "tokens": passwords.tokens_of(user),
    }
    return render(request, "people/person.html", context, status=status_of(form))


def _act_on_button(request: Request, user: User) -> HttpResponse | None:
    actor = request.user.email
    if "link" in request.POST:
        return _make_links(request, [user])
    if "remove" in request.POST:
        people.remove_person(user, actor)
        messages.success(request, _("Removed. Their sessions and tokens no longer work."))
        return redirect("people")
    if "revoke" in request.POST:
        passwords.revoke_link(user, actor)
        messages.success(request, _("The link no longer works."))
    elif "end_tokens" in request.POST:
        passwords.end_tokens(user, actor)
        messages.success(request, _("The token no longer works."))
    elif "untie" in request.POST:
        identities.untie(user, actor)
        messages.success(request, _("Untied. Their next campus sign-in ties them anew."))
    else:
        return None
    return redirect("person", user.id)
