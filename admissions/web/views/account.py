"""Signing in, the first admin, and one's own password and API token."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm, PasswordChangeForm
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from knox.models import AuthToken

from admissions.accounts import people
from admissions.models import Role, Site, User
from admissions.web.guards import Request, for_everyone

BACKEND = "django.contrib.auth.backends.ModelBackend"


class Login(views.LoginView):
    template_name = "account/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            campus=bool(settings.OIDC_RP_CLIENT_ID), no_admin=bool(people.setup_token()), **kwargs
        )


set_password = views.PasswordResetConfirmView.as_view(
    template_name="account/set_password.html", post_reset_login=True, post_reset_login_backend=BACKEND, success_url="/"
)


class FirstAdminForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ("email", "name")


@login_not_required
@transaction.atomic
def setup(request: Request, token: str) -> HttpResponse:
    Site.lock()
    if not constant_time_compare(token, people.setup_token() or ""):
        raise Http404
    form = FirstAdminForm(request.POST or None, instance=User(role=Role.ADMIN))
    if form.is_valid():
        auth.login(request, form.save(), BACKEND)
        return redirect("home")
    return render(request, "account/setup.html", {"form": form})


@for_everyone
def account(request: Request) -> HttpResponse:
    tokens, token = AuthToken.objects.filter(user=request.user), None
    if "token" in request.POST:
        tokens.delete()
        token = AuthToken.objects.create(request.user)[1] if request.POST["token"] == "new" else None
    form = PasswordChangeForm(request.user, request.POST if "old_password" in request.POST else None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("account")
    return render(request, "account/account.html", {"form": form, "token": token, "existing": tokens.first()})
