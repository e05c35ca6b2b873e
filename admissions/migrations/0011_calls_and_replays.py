"""Notes of calls, the replays of further past years, and undone uploads."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("admissions", "0010_countries_and_grades"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="is_fully_replayed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="undone_years",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.TextField(
                choices=[
                    ("viewed", "Viewed"),
                    ("downloaded", "Downloaded"),
                    ("uploaded", "Uploaded"),
                    ("corrected", "Corrected"),
                    ("undid", "Undid an upload"),
                    ("trained", "Started a run"),
                    ("cancelled", "Cancelled a run"),
                    ("published", "Published"),
                    ("planned", "Saved a plan"),
                    ("submitted", "Submitted a list"),
                    ("approved", "Approved a list"),
                    ("returned", "Returned a list"),
                    ("reopened", "Reopened a list"),
                    ("called", "Noted a call"),
                    ("erased", "Erased"),
                    ("deleted", "Deleted"),
                    ("restored", "Restored"),
                    ("managed", "Changed access"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.TextField(
                choices=[
                    ("check", "Check"),
                    ("import", "Import"),
                    ("prepare", "Prepare"),
                    ("solve", "Solve"),
                    ("finish", "Finish"),
                    ("digest", "Digest"),
                    ("replay", "Replay"),
                ]
            ),
        ),
        migrations.CreateModel(
            name="CallNote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField(db_index=True)),
                ("topic", models.TextField(choices=[("payment", "Payment"), ("offer", "Offer")])),
                (
                    "heard",
                    models.TextField(
                        choices=[
                            ("coming", "Coming"),
                            ("unsure", "Unsure"),
                            ("elsewhere", "Going elsewhere"),
                            ("no_answer", "No answer"),
                        ]
                    ),
                ),
                ("caller", models.TextField()),
                ("called_at", models.DateTimeField(auto_now_add=True)),
                (
                    "applicant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="admissions.applicant"
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="admissions.department"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CallBudget",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("calls", models.PositiveSmallIntegerField()),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="admissions.department"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("year", "department"), name="one_call_budget_per_year")
                ],
            },
        ),
    ]
