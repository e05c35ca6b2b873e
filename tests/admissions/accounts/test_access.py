"""Every URL, as every kind of visitor, on data that could leak."""

import io
import zipfile

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.test.utils import CaptureQueriesContext

from admissions.models import Applicant, AuditEntry, Choice, Department, Institution, Place, Plan, Site, User
from admissions.seats import publishing
from modeling import synthetic
from tests.support.addresses import addresses, routes
from tests.support.markets import TINY
from tests.support.office import load, person, synthetic_files, train
from tests.support.pages import figures, table_rows

ANYBODY = "login setup set-password language health campus-authenticate campus-callback"
SIGNED_IN = "home about manual manual-page account logout api-departments api-schema"
OUTPUTS = "standard-errors ranking-download api-ranking api-workings api-forecast"
DEPARTMENT = f"""{OUTPUTS} ranking applicant workings trust planner compare plan plan-download plan-forecast plan-delete rivals rivals-download
    api-applicant api-rivals api-plans api-try-plan api-plan plan-restore scores score-sheet score-sheet-problems roster signed-list
    signed-list-workbook notice notice-workbook api-score-sheet-list api-score-sheet-detail api-score-sheet-confirm api-score-sheet-abandon
    api-score-sheet-problems api-cutoffs api-plan-versions api-plan-restore api-plan-submit api-rosters api-roster api-notice api-waitlists
    call-sheet api-call-sheet api-call-notes api-call-note"""
OFFICE = """year undo anonymise quotas applicants choices-download year-rivals year-rivals-download seats calls results seats-download
    calls-download results-download data edit-applicant erase merit-first uploads upload upload-problems remembered api-upload-problems template catalogue catalogue-department places
    links runs run run-paper run-backtest run-outcome run-download api-upload-list api-upload-detail api-upload-confirm api-upload-abandon
    api-upload-undo api-run-list api-run-detail api-run-paper api-run-outcome api-year-rivals api-seats api-calls api-results
    report report-workbook api-report first-day waitlists waitlists-download api-year-waitlists api-another-quota committees remove-scores roster-answer api-committees api-remove-scores api-approve api-return api-reopen"""
ADMIN = """publish cancel run-delete people person password-links password-links-download log api-run-publish
    api-run-cancel"""
ACTIONS = [
    "api-call-notes",
    "api-call-note",
    "api-try-plan",
    "plan-delete",
    "plan-restore",
    "api-plan-restore",
    "api-plan-submit",
    "api-score-sheet-confirm",
    "api-score-sheet-abandon",
]
VISITORS = ["stranger", "outsider", "member", "office", "admin"]
LEAST = {name: i for i, names in enumerate([ANYBODY, SIGNED_IN, DEPARTMENT, OFFICE, ADMIN]) for name in names.split()}


def text(response):
    if response.content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(response.content))
        return "".join(archive.read(name).decode() for name in archive.namelist())
    return response.text


def refused(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/login/?next=")


def ask(client, user, method, address):
    """One request, whose changes are taken back. Those of a GET stay, since it only logs and remembers reports."""
    with transaction.atomic():
        client.cookies.clear()
        if user:
            client.force_login(user, settings.SIGN_IN_BACKEND)
        response = getattr(client, method)(address)
        transaction.set_rollback(method != "get")
    return response


def test_every_url_has_a_rule():
    assert sorted(name for name, _ in routes()) == sorted(LEAST)


@pytest.mark.parametrize("visitor", VISITORS)
def test_each_visitor_gets_what_their_role_allows_and_no_more(university, client, visitor):
    user, level = getattr(university, visitor, None), VISITORS.index(visitor)
    theirs = {"member": university.mine, "outsider": university.other}.get(visitor)
    Applicant.objects.exclude(choices__department=theirs or 0).update(name="SECRET")
    leaks = set()
    for name, address in addresses(university.mine.id, 2025).items():
        # To a page, the last three are all the same.
        methods = ("get", "post", "put", "patch", "delete") if name.startswith("api") else ("get", "post", "put")
        answers = {method: ask(client, user, method, address) for method in methods}
        answers = {method: response for method, response in answers.items() if response.status_code != 405}
        assert answers, name
        for method, response in answers.items():
            least = (
                4
                if (name, method) == ("runs", "post") or (name.startswith("api-run") and method != "get")
                else LEAST[name]
            )
            if level < least:
                assert refused(response), (name, method)
            elif name not in ("setup", "links") or (name, method) == ("links", "get"):
                assert not refused(response), (name, method)
            assert response.status_code < 500 or name == "health"
            leaks |= {name} if "SECRET" in text(response) else set()
    assert bool(leaks) == (visitor in ("office", "admin")), leaks


def test_a_member_cannot_reach_other_departments_rows_through_their_own(university, client):
    mine, other = addresses(university.mine.id, 2025), addresses(university.other.id, 2025)
    stranger = Applicant.objects.filter(year=2025).exclude(choices__department=university.mine).first()
    prefix = f"/departments/{university.mine.id}/"
    tries = [
        other[name].replace(f"/departments/{university.other.id}/", prefix)
        for name in DEPARTMENT.split()
        if name not in ACTIONS
    ]
    tries = [address for address in tries if address not in mine.values()]
    tries += [f"{api}{prefix}2025/applicants/{stranger.id}/" for api in ("", "/api")]
    draft = train(2025, "paper-bic")
    tries += [f"{mine[name]}?run={draft.id}" for name in DEPARTMENT.split() if name not in ("compare", *ACTIONS)]
    assert len(tries) > 20
    assert {ask(client, university.member, "get", address).status_code for address in tries} == {404}


def test_merit_first_keeps_every_model_output_back_until_merit_is_settled(university, visit):
    paths = {name: path for name, path in addresses(university.mine.id, 2025).items() if name in DEPARTMENT.split()}
    applications = Choice.objects.filter(year=2025, department=university.mine, pool="")
    numbers = list(applications.values_list("applicant__number", flat=True))
    draft = {"order": numbers, "accepted": 5, "waitlisted": 9, "name": "Ours"}
    office = visit(university.office)
    office.post(paths["scores"] + "remove/")
    office.post("/merit-first/", {"merit_first": "on"})
    assert Site.get().merit_first
    assert office.post(paths["api-plans"], draft, "application/json").status_code == 201
    client = visit(university.member)

    def showing():
        pages = {name: client.get(path) for name, path in paths.items() if "rivals" not in name}
        pages["try"] = client.post(paths["api-try-plan"], draft, "application/json")
        marks = (
            'class="chance"',
            'class="level',
            'class="chart"',
            '"probability":0',
            '"chance_full":0',
            '"chance_full":1',
            "expected to fill",
            '"backtest"',
            "Standard error",
            "Matching level",
        )
        return {name for name, page in pages.items() if any(mark in text(page) for mark in marks)}

    assert showing() == set()
    assert "Merit comes first" in client.get(paths["ranking"]).text
    assert client.post(paths["api-plans"], draft | {"order": numbers[:1]}, "application/json").status_code == 409
    half = draft | {"order": numbers[: len(numbers) // 2]}
    assert client.post(paths["api-plans"], half, "application/json").status_code == 201
    assert showing() == set()
    saved = client.post(paths["api-plans"], draft, "application/json").json()
    assert showing() >= {
        *OUTPUTS.split(),
        "ranking",
        "applicant",
        "workings",
        "trust",
        "planner",
        "api-applicant",
        "try",
    }
    client.delete(f"{paths['api-plans']}{saved['plan']['id']}/")
    assert showing() == set()


def test_users_text_stays_text_everywhere(university, visit):
    attack = Value("=1+1<b>&")
    addresses(university.mine.id, 2025)
    for model, field in [
        (Applicant, "name"),
        (Department, "name"),
        (Department, "college"),
        (Institution, "name"),
        (Place, "county"),
        (Plan, "name"),
        (User, "name"),
    ]:
        model.objects.update(**{field: Concat(attack, F(field), output_field=model._meta.get_field(field).__class__())})
    client, seen = visit(university.admin), 0
    for name, address in addresses(university.mine.id, 2025).items():
        response = client.get(address)
        if "api" not in name and ".csv" not in address:
            assert "1+1<b>" not in text(response), name
            assert "<f>" not in text(response), name
            assert "1+1<b>" not in str(
                [figure.to_dict() for figure in figures(response)] if response.content[:2] != b"PK" else ""
            ), name
            seen += "1+1&lt;b&gt;" in text(response)
        if name.endswith("download"):
            csv = client.get(address.replace("xlsx", "csv")).text
            assert not any(cell.strip('"').startswith("=") for line in csv.splitlines() for cell in line.split(",")), (
                name
            )
    assert seen > 25


def test_the_number_of_queries_does_not_grow_with_the_rows(university, visit):
    client = visit(university.admin)

    def counts():
        found = {}
        for name, address in addresses(university.mine.id, 2025).items():
            client.get(address)
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            found[name] = len(queries)
        return found

    before = counts()
    files = synthetic_files(synthetic.simulate(TINY).undecided())
    more = {name: frame.assign(department=frame["department"] + "乙組") for name, frame in files.items()}
    both = [
        files["choices.csv"].assign(applicant=lambda c: c["applicant"] + "0"),
        more["choices.csv"].assign(applicant=lambda c: c["applicant"] + "1"),
    ]
    load(more | {"choices.csv": both[0], "more.csv": both[1]})
    publishing.publish(train(2025), "")
    for i in range(3):
        person("member", university.mine, name=f"extra{i}")
    assert {name: (before[name], count) for name, count in counts().items() if count > before[name]} == {}


def test_the_log_says_who_did_what(university, visit):
    paths = addresses(university.mine.id, 2025)
    client = visit(university.member)
    for name in ("ranking", "api-applicant", "ranking-download"):
        client.get(paths[name])
    mine = AuditEntry.objects.filter(actor=university.member.email, department=university.mine).order_by("id")
    assert [(e.action, e.subject, bool(e.applicant)) for e in mine] == [
        ("viewed", "ranking", False),
        ("viewed", "applicant", True),
        ("downloaded", "ranking", False),
    ]
    assert {"uploaded", "trained", "published"} <= set(AuditEntry.objects.values_list("action", flat=True))
    assert len(table_rows(visit(university.admin).get("/log/", {"q": mine[1].applicant.number}))) == 1


@pytest.mark.parametrize("year", [2024, 2027, 2030], ids=["no run", "quotas only", "nothing"])
def test_no_page_breaks_on_a_year_that_is_not_ready(university, client, year):
    load({"2027.csv": f"department,quota\n{university.mine.name},5"})
    for name, address in addresses(university.mine.id, 2025).items():
        if "/2025/" in address:
            assert ask(client, university.admin, "get", address.replace("/2025/", f"/{year}/")).status_code < 500, name
