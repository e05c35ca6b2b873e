"""Apart from the last, since PostgreSQL will not alter a table whose rows the same transaction has changed."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("admissions", "0008_plans_as_drafts")]
    operations = [migrations.RemoveField("plan", name) for name in ("accepted", "waitlisted", "certainty")]
