"""Whom a campus account signs in."""

import pytest

from admissions.accounts.campus import identities
from admissions.accounts.campus.claims import CampusAccount
from admissions.models import AuditEntry, CampusIdentity, User
from admissions.operations import backups
from tests.support.office import PASSWORD, person
from tests.support.provider import ABSENT

MEMBER = "member@example.edu"
TIED = (MEMBER, "managed", "campus tied", MEMBER)


def audit_log():
    return list(AuditEntry.objects.order_by("id").values_list("actor", "action", "subject", "person"))


def test_the_first_sign_in_ties_and_grants_nothing(provider, new_browser):
    provider.person |= {"email": "Member@Example.edu", "role": "admin", "name": "Another Name"}
    assert [new_browser().sign_in(), new_browser().sign_in()] == [MEMBER, MEMBER]
    stored = User.objects.values_list("role", "name", "campus_identity__issuer", "campus_identity__subject")
    assert list(stored) == [("member", "", provider.issuer, "subject-1")]
    assert audit_log() == [TIED]


@pytest.mark.parametrize("email", ["student@example.edu", "\N{KELVIN SIGN}im@example.edu", "kım@example.edu"])
def test_somebody_whom_no_admin_added_gets_no_account(provider, browser, email):
    person("admin", name="kim")
    provider.person["email"] = email
    assert browser.sign_in() == "not-added"
    assert (User.objects.count(), CampusIdentity.objects.count(), audit_log()) == (2, 0, [])


@pytest.mark.parametrize("email", [ABSENT, "", [MEMBER], f"{MEMBER}\0"])
def test_a_first_sign_in_needs_an_address(provider, browser, email):
    provider.person["email"] = email
    assert browser.sign_in() == "unverified"


@pytest.mark.parametrize("subject", ["subject-2", "SUBJECT-1"])
def test_another_subject_with_the_same_address_is_refused(provider, new_browser, subject):
    new_browser().sign_in()
    provider.person["sub"] = subject
    assert new_browser().sign_in() == "tied-to-another"
    assert audit_log() == [TIED]


def test_the_same_subject_at_another_issuer_is_refused(provider, new_browser, settings):
    new_browser().sign_in()
    settings.OIDC_ISSUER = provider.issuer = f"{provider.url}/another"
    assert new_browser().sign_in() == "tied-to-another"


@pytest.mark.parametrize("email", ["renamed@example.edu", "admin@example.edu", ABSENT])
def test_once_tied_the_address_no_longer_decides(provider, new_browser, email):
    person("admin")
    new_browser().sign_in()
    provider.person["email"] = email
    assert new_browser().sign_in() == MEMBER


def test_the_slower_of_two_first_sign_ins_by_one_account_succeeds_too(provider, browser, member):
    browser.sign_in()
    assert identities._tie(member, CampusAccount(provider.issuer, "subject-1", (MEMBER,))) == member
    assert audit_log() == [TIED]


def test_untying_ends_that_accounts_sessions_and_lets_another_be_tied(provider, browser, new_browser, member):
    with_password, colleague = new_browser(), new_browser()
    with_password.post("/login/", {"username": MEMBER, "password": PASSWORD})
    browser.sign_in()
    provider.person |= {"sub": "colleague", "email": person("office").email}
    colleague.sign_in()
    identities.untie(member, "admin@example.edu")
    identities.untie(member, "admin@example.edu")
    assert [each.user.is_authenticated for each in (browser, with_password, colleague)] == [False, True, True]
    provider.person |= {"sub": "subject-2", "email": MEMBER}
    assert new_browser().sign_in() == MEMBER
    assert audit_log()[2:] == [("admin@example.edu", "managed", "campus untied", MEMBER), TIED]


def test_a_removed_person_stays_out(provider, new_browser, member):
    new_browser().sign_in()
    member.delete()
    assert new_browser().sign_in() == "not-added"


def test_a_backup_keeps_the_tie(provider, new_browser, tmp_path):
    new_browser().sign_in()
    backups.backup(tmp_path / "backup")
    backups.restore(tmp_path / "backup", replace=True)
    provider.person["sub"] = "subject-2"
    assert new_browser().sign_in() == "tied-to-another"
