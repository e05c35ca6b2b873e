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


class Migration(migrations.Migration):
    dependencies = [("admissions", "0007_meeting")]
    operations = [migrations.RunPython(move_into_drafts)]
