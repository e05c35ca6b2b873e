"""Uploads, corrections by hand and undos, in any order."""

from contextlib import suppress

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from admissions.core.errors import Refused
from admissions.imports import corrections
from admissions.imports.merge.by_hand import protected_with
from admissions.imports.undo import undo
from admissions.models import Applicant, Choice, Department, Quota, Undo
from tests.support.office import load, send, stored

EVERYTHING = "applicant institution department attended decision position pool offered enrolled gave_up"
STATUSES = ["", "正1", "正2", "備6", "未錄取", "放棄", "缺考", "放棄入學", "原住民-正1", "原住民-備2"]
ROWS = st.tuples(
    st.sampled_from("123"),
    st.sampled_from(["Us,Law", "Us,Law", "Rival,Law"]),
    st.sampled_from(STATUSES),
    st.sampled_from(["", "", "0", "1"]),
)
EDITS = [
    {"decision": "accepted", "position": 1},
    {"decision": "rejected"},
    {"decision": "rejected", "offered": True},
    {"position": 5},
    {"pool": "離島"},
    {"attended": False},
    {"enrolled": True},
]


def snapshot():
    return stored(columns=EVERYTHING), sorted(Quota.in_force().values_list("pool", "quota"))


class Office(RuleBasedStateMachine):
    """Remembers what was set by hand, by the id of its row, and the year as it was before the latest upload."""

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint_create()
        self.by_hand, self.quota_by_hand, self.before_upload = {}, {}, None

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def upload(self, text, **options):
        before = snapshot()
        upload = send({"2024.csv": text}, **options)
        assert upload.state in ("imported", "preview")
        conflicts = [
            message for message in upload.preview.messages if message.code.endswith(("rejected", "listed", "unoffered"))
        ]
        assert all(message.examples for message in conflicts)
        if upload.state == "preview":
            assert upload.preview.messages
            assert snapshot() == before
        elif Undo.objects.filter(upload=upload).exists():
            self.before_upload = before

    @rule(rows=st.lists(ROWS, min_size=1, max_size=3), remove=st.sampled_from(["", "", "lists", "year"]))
    def upload_choices(self, rows, remove):
        lines = "".join(",".join(row) + "\n" for row in rows)
        self.upload("applicant,institution,department,decision,enrolled\n" + lines, remove=remove)

    @rule(quota=st.integers(1, 3))
    def upload_quota(self, quota):
        self.upload(f"department,quota\nLaw,{quota}")

    @rule(which=st.integers(0, 9), values=st.sampled_from(EDITS))
    def edit_choice(self, which, values):
        choices = list(Choice.objects.order_by("-id"))
        before = snapshot()
        for choice in choices[which % len(choices) :][:1] if choices else []:
            vars(choice).update(values)
            try:
                corrections.correct(2024, [(choice, list(values))], "")
            except Refused:
                assert snapshot() == before
                return
            choice.refresh_from_db()
            protected = {name: getattr(choice, name) for field in values for name in protected_with(field)}
            self.by_hand[choice.id] = self.by_hand.get(choice.id, {}) | protected
            self.before_upload = None

    @rule(quota=st.sampled_from([None, 7]))
    def edit_quota(self, quota):
        row = Quota.objects.first() or Quota(year=2024, department=Department.objects.get(institution__ours=True))
        row.quota = quota
        corrections.correct(2024, [(row, ["quota"])], "")
        self.quota_by_hand, self.before_upload = {"quota": quota}, None

    @rule()
    def undo_latest(self):
        if latest := Undo.objects.first():
            with suppress(Refused):
                undo(2024, latest.upload_id, "")
            assert self.before_upload in (None, snapshot())
            self.before_upload = None

    @invariant()
    def corrections_hold(self):
        for choice_id, values in self.by_hand.items():
            assert Choice.objects.filter(id=choice_id).values(*values).get() == values
        if self.quota_by_hand:
            assert Quota.in_force().values_list("quota", flat=True).first() == self.quota_by_hand["quota"]

    @invariant()
    def nothing_is_left_half_done(self):
        assert not Choice.objects.filter(decision__in=["rejected", "withdrawn"], position__isnull=False).exists()
        assert not Applicant.objects.exclude(choices__department__institution__ours=True).exists()


def test_corrections_hold_through_any_uploads_edits_and_undos():
    lists = "applicant,institution,department\n1,Us,Law\n1,Rival,Law\n2,Us,Law"
    load({"2024 l.csv": lists, "2024 q.csv": "institution,department,quota\nUs,Law,2"})
    Undo.objects.all().delete()
    run_state_machine_as_test(Office, settings=settings(max_examples=8, stateful_step_count=12))
