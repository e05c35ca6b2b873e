"""Plans with versions, pools and cut-offs; rosters; score sheets and tie-breaks."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("admissions", "0006_importer_memory"),
    ]

    operations = [
        migrations.CreateModel(
            name="Roster",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("plan_version", models.PositiveIntegerField()),
                (
                    "basis",
                    models.TextField(
                        choices=[
                            ("scores", "The order follows the total scores, and then the tie-breaks."),
                            ("ranks", "The order follows the ranks that were given, and no scores."),
                            ("order", "The order is the plain one that was given, with no scores or ranks."),
                            ("decisions", "The order follows the decisions that the office loaded, and no scores."),
                        ]
                    ),
                ),
                ("summaries", models.JSONField()),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("submitted", "Waiting for approval"),
                            ("approved", "Approved"),
                            ("returned", "Returned"),
                            ("reopened", "Reopened"),
                            ("replaced", "Replaced by a later list"),
                        ],
                        default="submitted",
                    ),
                ),
                ("submitted_by", models.TextField()),
                ("submitted_at", models.DateTimeField(auto_now_add=True)),
                ("answered_by", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField(null=True)),
                ("note", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="RosterEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pool", models.TextField(blank=True)),
                ("place", models.PositiveIntegerField(null=True)),
                ("total", models.FloatField(null=True)),
                ("tie_breaks", models.TextField(blank=True)),
                (
                    "decision",
                    models.TextField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("waitlisted", "Wait-listed"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                        ]
                    ),
                ),
                ("position", models.PositiveIntegerField(null=True)),
                ("remark", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="plan",
            name="certainty_range",
        ),
        migrations.RemoveConstraint(
            model_name="planentry",
            name="one_place_per_applicant",
        ),
        migrations.RemoveConstraint(
            model_name="planentry",
            name="one_applicant_per_place",
        ),
        migrations.AddField(
            model_name="choice",
            name="tie_breaks",
            field=models.TextField(blank=True, db_default="", verbose_name="Tie-breaks"),
        ),
        migrations.AddField(
            model_name="plan",
            name="basis",
            field=models.TextField(
                choices=[
                    ("scores", "The order follows the total scores, and then the tie-breaks."),
                    ("ranks", "The order follows the ranks that were given, and no scores."),
                    ("order", "The order is the plain one that was given, with no scores or ranks."),
                    ("decisions", "The order follows the decisions that the office loaded, and no scores."),
                ],
                default="order",
            ),
        ),
        migrations.AddField(
            model_name="plan",
            name="by_committee",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="plan",
            name="draft",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="plan",
            name="version_of",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="earlier_versions",
                to="admissions.plan",
            ),
        ),
        migrations.AddField(
            model_name="planentry",
            name="pool",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="department",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="admissions.department"
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="year",
            field=models.PositiveSmallIntegerField(null=True),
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
                    ("erased", "Erased"),
                    ("deleted", "Deleted"),
                    ("restored", "Restored"),
                    ("managed", "Changed access"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="plan",
            name="saved_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddConstraint(
            model_name="planentry",
            constraint=models.UniqueConstraint(fields=("plan", "applicant", "pool"), name="one_place_on_each_list"),
        ),
        migrations.AddField(
            model_name="roster",
            name="department",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="rosters", to="admissions.department"
            ),
        ),
        migrations.AddField(
            model_name="roster",
            name="plan",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="rosters", to="admissions.plan"
            ),
        ),
        migrations.AddField(
            model_name="roster",
            name="statement",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="admissions.statement"
            ),
        ),
        migrations.AddField(
            model_name="rosterentry",
            name="applicant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="roster_entries", to="admissions.applicant"
            ),
        ),
        migrations.AddField(
            model_name="rosterentry",
            name="roster",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="admissions.roster",
            ),
        ),
        migrations.AddConstraint(
            model_name="roster",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["submitted", "approved"])),
                fields=("department", "year"),
                name="one_live_roster",
            ),
        ),
        migrations.AddConstraint(
            model_name="rosterentry",
            constraint=models.UniqueConstraint(fields=("roster", "applicant", "pool"), name="once_on_each_list"),
        ),
    ]
