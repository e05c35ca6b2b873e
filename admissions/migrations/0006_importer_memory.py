import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("admissions", "0005_season_record"),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(unique=True)),
                ("written", models.TextField()),
                ("meaning", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="DepartmentCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("code", models.TextField()),
                ("institution", models.TextField()),
                ("department", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="ProblemRows",
            fields=[
                (
                    "upload",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="admissions.upload",
                    ),
                ),
                ("messages", models.JSONField()),
            ],
        ),
        migrations.AddField(
            model_name="headeralias",
            name="layout",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="headeralias",
            name="header",
            field=models.TextField(),
        ),
        migrations.AddConstraint(
            model_name="headeralias",
            constraint=models.UniqueConstraint(fields=("header", "layout"), name="one_alias_per_layout"),
        ),
        migrations.AddConstraint(
            model_name="departmentcode",
            constraint=models.UniqueConstraint(fields=("year", "code"), name="one_department_per_code"),
        ),
    ]
