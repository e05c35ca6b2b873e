"""The form of 0.1.0 saved "Rejected" with "Offered: yes", which the next migration forbids."""

from typing import Any

from django.db import migrations


def forget_the_less_certain(apps: Any, schema_editor: Any) -> None:
    """The offer stays if it alone was set by hand. Otherwise the decision does."""
    choices = apps.get_model("admissions", "Choice").objects.using(schema_editor.connection.alias)
    contradictory = choices.filter(decision="rejected", offered=True)
    contradictory.filter(corrected__contains="offered").exclude(corrected__contains="decision").update(decision="")
    contradictory.update(offered=None)


class Migration(migrations.Migration):
    dependencies = [("admissions", "0003_storable_text")]
    operations = [migrations.RunPython(forget_the_less_certain, migrations.RunPython.noop)]
