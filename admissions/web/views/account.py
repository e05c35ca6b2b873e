"""Signing in, the first admin, and one's own password and API token."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm, PasswordChangeForm, SetPasswordForm
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from admissions.accounts import passwords, people
from admissions.models import Role, Site, User
from admissions.web.forms import EmailIsFree
from admissions.web.guards import Request, for_everyone
from admissions.web.views import campus

NEW_TOKEN = "new token"  # in the session, from making it until it has been shown


class Login(views.LoginView):
    template_name = "account/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(campus=campus.panel(self.request), no_admin=not people.has_admin(), **kwargs)


class NewPasswordForm(SetPasswordForm):
    def save(self, commit: bool = True) -> Any:
        passwords.set_password(self.user, self.cleaned_data["new_password1"])
        return self.user


class ChangePasswordForm(PasswordChangeForm, NewPasswordForm):
    pass


class StoredLinks:
    """In place of Django's tokens, which cannot be revoked and hang on the secret key."""

    check_token = staticmethod(passwords.link_works)


set_password = views.PasswordResetConfirmView.as_view(
    template_name="account/set_password.html",
    form_class=NewPasswordForm,
    token_generator=StoredLinks(),
    post_reset_login=True,
    post_reset_login_backend=settings.SIGN_IN_BACKEND,
    success_url="/",
)


class FirstAdminForm(EmailIsFree, BaseUserCreationForm):
    class Meta:
        model = User
        fields = ("email", "name")


@login_not_required
@transaction.atomic
def setup(request: Request, token: str) -> HttpResponse:
    Site.lock()
    if not people.is_setup_token(token):
        raise Http404
    form = FirstAdminForm(request.POST or None, instance=User(role=Role.ADMIN))
    if form.is_valid():
        admin = form.save(commit=False)
        people.save_person(admin, actor=admin.email)
        auth.login(request, admin, settings.SIGN_IN_BACKEND)
        return redirect("home")
    return render(request, "account/setup.html", {"form": form})


@for_everyone
def account(request: Request) -> HttpResponse:
    if "token" in request.POST:
        _change_token(request)
        return redirect("account")
    form = ChangePasswordForm(request.user, request.POST if "old_password" in request.POST else None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(
            request, _("Your password has been changed. Your other sessions and your API token have ended.")
        )
        return redirect("account")
    context = {"form": form, "token": request.session.pop(NEW_TOKEN, None), "tokens": passwords.tokens_of(request.user)}
    return render(request, "account/account.html", context)


def _change_token(request: Request) -> None:
    if request.POST["token"] == "new":
        request.session[NEW_TOKEN] = passwords.make_token(request.user)
        request.session.save()  # now, since a second click is sent on to the page as soon as this one is done
    else:
        passwords.end_tokens(request.user, request.user.email)
