"""The log says what changed, and to whom."""

import pytest
from django.core.management import CommandError, call_command

from admissions.models import AuditEntry, Choice, Quota
from tests.support.addresses import addresses
from tests.support.office import person
from tests.support.pages import table_rows, words_of


def test_each_entry_says_what_changed(university, visit):
    addresses(university.mine.id, 2025)
    admin, prefix = visit(university.admin), university.mine.id
    quota = Quota.objects.get(year=2026, department=university.mine, pool="").quota
    admin.post("/years/2026/quotas/", {f"{prefix}-quota": quota + 5, f"initial-{prefix}-quota": quota})
    choice = Choice.objects.filter(year=2026, department=university.mine).first()
    admin.post(f"/applicants/{choice.applicant_id}/", {"name": "Very Private", f"{choice.id}-decision": "rejected"})
    admin.post(f"/people/{university.member.id}/", {"email": university.member.email, "role": "office"})

    log = words_of(admin.get("/log/"))
    for expected in (
        f"{university.mine.name} Quota: {quota} → {quota + 5}",
        f"Name; {university.mine.name} Decision: – → Rejected",
        f"member@example.edu Role: Committee member → Admissions office; Departments: {university.mine.name} → –",
        "choices.csv, quotas.csv, programmes.csv Years: 2023, 2024, 2025, 2026; Added: ",
        f"Run: {university.run.id}; Method: Choice model, Market model, Published method,",
        "Cut-off score: ",
    ):
        assert expected in log
    assert "Very Private" not in log
    assert "#" not in log


def test_a_search_for_a_person_finds_what_was_done_to_them(university, visit):
    admin, lin = visit(university.admin), person("member", name="lin")
    admin.post(f"/people/{lin.id}/", {"email": lin.email, "name": "林教授", "role": "member"})
    admin.post(f"/people/{lin.id}/", {"link": ""})
    for search in ("LIN@", "林教授"):
        assert [entry.subject for entry in table_rows(admin.get("/log/", {"q": search}))] == [
            "link made",
            "person changed",
        ]


def test_only_a_backup_that_was_made_is_on_record_and_so_is_a_restore(university, tmp_path):
    def on_record():
        return list(AuditEntry.objects.filter(subject="backup").order_by("id").values_list("action", flat=True))

    before = on_record()
    with pytest.raises(CommandError):
        call_command("backup", tmp_path / "nowhere" / "backup")
    assert on_record() == before
    call_command("backup", tmp_path / "backup")
    assert on_record() == [*before, "downloaded"]
    call_command("restore", tmp_path / "backup", "--replace")
    assert on_record() == [*before, "restored"]
