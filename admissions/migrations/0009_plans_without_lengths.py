"""Apart from the last, since PostgreSQL will not alter a table whose rows the same transaction has changed."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("admissions", "0008_plans_as_drafts")]
    operations = [
        # With a default, they can be added again on the way back.
        *(
            migrations.AlterField("plan", name, models.PositiveIntegerField(default=0))
            for name in ("accepted", "waitlisted")
        ),
        *(migrations.RemoveField("plan", name) for name in ("accepted", "waitlisted", "certainty")),
    ]
