"""The public files of the whole country, the market model, and exam grades."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("admissions", "0009_plans_without_lengths"),
    ]

    operations = [
        migrations.CreateModel(
            name="Country",
            fields=[
                ("year", models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ("record", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Simulation",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="admissions.run",
                    ),
                ),
                ("waitlists", models.JSONField()),
                ("season", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="applicant",
            name="grades",
            field=models.TextField(blank=True, db_default="", verbose_name="Exam grades"),
        ),
        migrations.AddField(
            model_name="applicant",
            name="high_school",
            field=models.TextField(blank=True, db_default="", verbose_name="High school"),
        ),
        migrations.AddField(
            model_name="undo",
            name="country",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="error",
            field=models.TextField(
                blank=True,
                choices=[
                    ("lost", "Its worker stopped three times. It may have run out of memory."),
                    ("disk_full", "The server's disk was full. Free some space, then try again."),
                    ("database", "It was tried three times, and the database failed. The worker's log says where."),
                    ("crash", "An unexpected error stopped it. The worker's log says where."),
                    ("no_applicants", "The year has no applicants. Upload its choice lists first."),
                    (
                        "no_history",
                        "No earlier year shows who was offered a seat and who enrolled. Upload a past year's decisions and outcomes, or train all methods: the market model needs none.",
                    ),
                    ("no_ranking", "No department could be ranked."),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="ranking",
            name="method",
            field=models.TextField(
                choices=[
                    ("choice", "Choice model"),
                    ("market", "Market model"),
                    ("paper", "Published method"),
                    ("paper-aic", "Published method with AIC"),
                    ("paper-bic", "Published method with BIC"),
                    ("pooled", "University-wide stand-in"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="lead",
            field=models.TextField(
                blank=True,
                choices=[
                    ("choice", "Choice model"),
                    ("market", "Market model"),
                    ("paper", "Published method"),
                    ("paper-aic", "Published method with AIC"),
                    ("paper-bic", "Published method with BIC"),
                    ("pooled", "University-wide stand-in"),
                ],
            ),
        ),
    ]
