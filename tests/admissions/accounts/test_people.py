import logging
from datetime import timedelta

from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone
from knox.models import AuthToken

from admissions.accounts import people
from admissions.models import Department, User
from admissions.operations.logs import Impersonal
from tests.support.office import PASSWORD, load, person
from tests.support.pages import table_rows

NEW = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def sign_in(email, password=PASSWORD, address="127.0.0.2"):
    return Client().post("/login/", {"username": email, "password": password}, REMOTE_ADDR=address).status_code


def test_the_first_admins_link_works_only_while_there_is_none(client):
    path = f"/setup/{people.setup_token()}/"
    assert client.get("/setup/guess/").status_code == 404
    client.post(path, {"email": "First@Example.edu", "password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.values_list("email", "role").get() == ("first@example.edu", "admin")
    assert Client().get(path).status_code == 404


def test_a_list_of_people_is_added_whole_or_not_at_all_and_each_link_works_once(visit):
    load({"q.csv": "year,institution,department,quota\n2024,Us,臺灣文學系,5\n2024,Us,Law,5"})
    admin, good = (
        visit(person("admin")),
        "Email\tName\nA@example.edu\tAda\t委員\t台灣文學系、law\nb@example.edu,,office\n",
    )
    errors = admin.post("/people/", {"list": good + "a@example.edu,,member,Art"}).context["list_form"].errors["list"]
    assert [error[:7] for error in errors] == ["Line 4:"] * 2
    assert User.objects.count() == 1
    (ada, link), (other, _) = table_rows(admin.post("/people/", {"list": good}, follow=True))
    assert (set(ada.departments.all()), other.role) == (set(Department.objects.all()), "office")
    browser = Client()
    browser.post(browser.get(link).url, NEW)
    assert sign_in("a@EXAMPLE.edu") == 302
    assert "has been used" in Client().get(link, follow=True).text


def test_removing_somebody_ends_their_sessions_and_tokens(visit):
    leaver, browser = person("office"), Client()
    browser.force_login(leaver, "django.contrib.auth.backends.ModelBackend")
    token = {"Authorization": f"Token {browser.post('/account/', {'token': 'new'}, follow=True).context['token']}"}
    assert Client().get("/api/runs/", headers=token).status_code == browser.get("/data/").status_code == 200
    visit(person("admin")).post(f"/people/{leaver.id}/", {"remove": ""})
    assert (Client().get("/api/runs/", headers=token).status_code, browser.get("/data/").status_code) == (401, 302)
    assert not AuthToken.objects.exists()


def test_the_last_admin_stays(visit):
    admin = person("admin")
    for change in ({"remove": ""}, {"email": admin.email, "role": "office"}):
        assert visit(admin).post(f"/people/{admin.id}/", change).status_code == 409
    assert User.objects.get().role == "admin"


def test_guessing_locks_one_account_at_one_address_and_nobody_else():
    for role in ("member", "office"):
        person(role)
    for i in range(8):
        sign_in("member@example.edu" if i % 2 else "MEMBER@example.edu", "wrong")
    assert sign_in("member@example.edu") == 429
    assert sign_in("office@example.edu") == sign_in("member@example.edu", address="127.0.0.3") == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=10, seconds=1))
    assert sign_in("member@example.edu") == 302


def test_pages_carry_a_policy_and_are_not_cached(client):
    headers = client.get("/login/").headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "no-store" in headers["Cache-Control"]


def test_an_oversized_request_is_refused_unread(client):
    assert client.post("/uploads/", CONTENT_LENGTH=str(2**30)).status_code == 413


def test_logs_say_where_but_not_who(client, caplog, monkeypatch):
    name = "".join(reversed("明小王"))

    def broken(_token):
        raise ValueError(name)

    monkeypatch.setattr(people, "is_setup_token", broken)
    client.raise_request_exception = False
    with caplog.at_level(logging.ERROR):
        assert client.get("/setup/secret-token/").status_code == 500
    written = Impersonal().format(caplog.records[0])
    assert "ValueError" in written
    assert "in broken" in written
    assert name not in written
    assert "secret-token" not in written
