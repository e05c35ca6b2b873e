"""Until now only the audit log knew that an upload had been undone."""

from typing import Any

from django.db import migrations


def mark_undone(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    uploads = apps.get_model("admissions", "Upload").objects.using(alias)
    undoings = apps.get_model("admissions", "AuditEntry").objects.using(alias).filter(action="undid")
    for upload_id in set(undoings.exclude(upload=None).values_list("upload", flat=True)):
        years = set(undoings.filter(upload=upload_id).values_list("year", flat=True))
        uploads.filter(id=upload_id).update(undone_years=sorted(years))


class Migration(migrations.Migration):
    dependencies = [("admissions", "0011_calls_and_replays")]
    operations = [migrations.RunPython(mark_undone, migrations.RunPython.noop)]
