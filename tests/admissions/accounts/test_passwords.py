"""Links, tokens and the first admin: nobody gets in by a way that should have closed."""

import io
import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from admissions.accounts import people
from admissions.models import AuditEntry, PasswordLink, User
from admissions.operations import backups
from tests.support.office import PASSWORD, person, read_csv
from tests.support.pages import table_rows

NEW_PASSWORD = {"new_password1": "another long secret", "new_password2": "another long secret"}
BACKEND = "django.contrib.auth.backends.ModelBackend"


def invite(email, *arguments):
    call_command("invite", email, *arguments, stdout=(printed := io.StringIO()))
    return printed.getvalue().strip().removeprefix("http://127.0.0.1:8000")


def works(link):
    return "has been used" not in Client().get(link, follow=True).text


def use(link):
    browser = Client()
    browser.post(browser.get(link).url, NEW_PASSWORD)
    return browser


def signed_in(user):
    browser = Client()
    browser.force_login(user, BACKEND)
    return browser


def new_token(browser):
    return {"Authorization": f"Token {browser.post('/account/', {'token': 'new'}, follow=True).context['token']}"}


def api_status(token):
    return Client().get("/api/departments/", headers=token).status_code


def test_only_the_newest_link_works_even_for_somebody_who_has_already_opened_the_old_one():
    first = invite("a@example.edu", "--role", "member")
    stranger = Client()
    form_address = stranger.get(first).url
    second = invite("a@example.edu")
    assert (works(first), works(second)) == (False, True)
    stranger.post(form_address, NEW_PASSWORD)
    assert not User.objects.get().has_usable_password()
    use(second)
    assert (User.objects.get().has_usable_password(), works(second)) == (True, False)


@pytest.mark.parametrize("ending", ["revoked", "another address", "a week", "signed in"])
def test_a_link_ends(visit, ending):
    admin, member = visit(person("admin")), person("member")
    link = invite(member.email)
    assert works(link)
    if ending == "revoked":
        assert "Revoke the link" in admin.get(f"/people/{member.id}/").text
        admin.post(f"/people/{member.id}/", {"revoke": ""})
    elif ending == "another address":
        admin.post(f"/people/{member.id}/", {"email": "right@example.edu", "role": "member"})
    elif ending == "a week":
        PasswordLink.objects.update(made_at=timezone.now() - timedelta(days=7, minutes=1))
    else:
        Client().post("/login/", {"username": member.email, "password": PASSWORD})
    assert not works(link)


@pytest.mark.parametrize("way", ["link", "account page"])
def test_a_new_password_ends_every_other_session_and_every_token(way):
    member = person("member")
    intruder, owner = signed_in(member), signed_in(member)
    token = new_token(intruder)
    assert api_status(token) == 200
    if way == "link":
        owner = use(invite(member.email))
    else:
        owner.post("/account/", NEW_PASSWORD | {"old_password": PASSWORD})
    assert (api_status(token), intruder.get("/about/").status_code, owner.get("/about/").status_code) == (401, 302, 200)


def test_an_admin_sees_and_ends_a_token_and_a_reload_does_not(visit):
    member = person("member")
    browser = signed_in(member)
    token = new_token(browser)
    assert (browser.get("/account/").context["token"], api_status(token)) == (None, 200)
    admin = visit(person("admin"))
    assert "An API token was made" in admin.get(f"/people/{member.id}/").text
    admin.post(f"/people/{member.id}/", {"end_tokens": ""})
    assert api_status(token) == 401


def test_the_last_admin_cannot_be_demoted_and_the_used_set_up_link_stays_dead(client, tmp_path):
    link = f"/setup/{people.setup_token()}/"
    backups.backup(tmp_path / "before")
    client.post(link, {"email": "first@example.edu", "password1": PASSWORD, "password2": PASSWORD})
    with pytest.raises(CommandError, match="at least one admin"):
        invite("first@example.edu", "--role", "member")
    assert (User.objects.get().role, PasswordLink.objects.count()) == ("admin", 0)
    assert AuditEntry.objects.filter(subject="person added", person="first@example.edu").exists()
    backups.restore(tmp_path / "before", replace=True)
    assert Client().get(link).status_code == 404
    assert Client().get(f"/setup/{people.setup_token()}/").status_code == 200


def test_an_unused_link_works_after_a_restore_under_another_secret_key(settings, tmp_path):
    link = invite("a@example.edu", "--role", "member")
    backups.backup(tmp_path / "backup")
    assert link.split("/")[-2] not in str(list(PasswordLink.objects.values()))
    settings.SECRET_KEY = "that of another installation"
    backups.restore(tmp_path / "backup", replace=True)
    assert use(link).get("/about/").status_code == 200


def test_forty_links_outlast_a_double_click_a_reload_and_a_switch_of_language(visit):
    admin = visit(person("admin"))
    csrf_token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', admin.get("/people/").text)[1]
    form = {"csrfmiddlewaretoken": csrf_token, "list": "\n".join(f"{i}@example.edu" for i in range(40))}
    first, second = (table_rows(admin.post("/people/", form, follow=True)) for _ in range(2))
    in_chinese = admin.post("/language/", {"language": "zh-hant", "next": "/people/links/"}, follow=True)
    assert len(first) == 40
    assert first == second == table_rows(in_chinese)

    use(first[0].url)
    again = table_rows(admin.post("/people/links/", follow=True))
    assert [row.person for row in again] == [row.person for row in first[1:]]
    assert (works(first[1].url), works(again[0].url)) == (False, True)
    downloaded = read_csv(admin.get("/people/links.csv").content.decode("utf-8-sig"))
    assert downloaded.iloc[:, -1].tolist() == [row.url for row in again]


def test_a_restore_signs_everybody_out_and_keeps_passwords_and_tokens(tmp_path):
    member = person("member")
    browser = signed_in(member)
    token = new_token(browser)
    backups.backup(tmp_path / "backup")
    backups.restore(tmp_path / "backup", replace=True)
    assert (browser.get("/about/").status_code, api_status(token)) == (302, 200)
    assert User.objects.get().check_password(PASSWORD)


def test_a_session_lasts_twelve_hours(client):
    client.post("/login/", {"username": person("member").email, "password": PASSWORD})
    left = Session.objects.get().expire_date - timezone.now()
    assert timedelta(hours=11, minutes=59) < left <= timedelta(hours=12)
