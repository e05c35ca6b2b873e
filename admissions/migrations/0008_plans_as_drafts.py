"""A plan's two lengths and its certainty become its draft."""

from typing import Any

from django.db import migrations


def move_into_drafts(apps: Any, schema_editor: Any) -> None:
    """A plan is its committee's if its author is one of today's members."""
    alias = schema_editor.connection.alias
    plans = apps.get_model("admissions", "Plan").objects.using(alias)
    members = apps.get_model("admissions", "User").objects.using(alias).filter(role="member")
    authors = {text for names in members.values_list("name", "email") for text in names if text}
    for plan in plans.all():
        cut = {"pool": "", "accepted": plan.accepted, "waitlisted": plan.waitlisted}
        draft = {"cuts": [cut], "certainty": plan.certainty}
        plans.filter(id=plan.id).update(draft=draft, by_committee=plan.author in authors)


def move_out_of_drafts(apps: Any, schema_editor: Any) -> None:
    plans = apps.get_model("admissions", "Plan").objects.using(schema_editor.connection.alias)
    for plan in plans.all():
        cut: dict[str, Any] = next((each for each in plan.draft.get("cuts", ()) if not each.get("pool")), {})
        lengths = {name: cut.get(name) or 0 for name in ("accepted", "waitlisted")}
        plans.filter(id=plan.id).update(**lengths, certainty=plan.draft.get("certainty", 95))


class Migration(migrations.Migration):
    dependencies = [("admissions", "0007_meeting")]
    operations = [migrations.RunPython(move_into_drafts, move_out_of_drafts)]
