import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("admissions", "0004_rejected_is_unoffered"),
    ]

    operations = [
        migrations.CreateModel(
            name="Statement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("forecasts", models.JSONField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="choice",
            name="one_choice_per_department",
        ),
        migrations.RemoveConstraint(
            model_name="choice",
            name="enrolled_was_offered",
        ),
        migrations.RemoveConstraint(
            model_name="quota",
            name="one_quota_per_year",
        ),
        migrations.AddField(
            model_name="choice",
            name="attended",
            field=models.BooleanField(null=True, verbose_name="Attended"),
        ),
        migrations.AddField(
            model_name="choice",
            name="gave_up",
            field=models.BooleanField(null=True, verbose_name="Gave up"),
        ),
        migrations.AddField(
            model_name="choice",
            name="paid",
            field=models.BooleanField(null=True, verbose_name="Paid"),
        ),
        migrations.AddField(
            model_name="choice",
            name="registered",
            field=models.BooleanField(null=True, verbose_name="Registered"),
        ),
        migrations.AddField(
            model_name="choice",
            name="total",
            field=models.FloatField(blank=True, null=True, verbose_name="Total score"),
        ),
        migrations.AddField(
            model_name="quota",
            name="pool",
            field=models.TextField(blank=True, verbose_name="Extra quota"),
        ),
        migrations.AlterField(
            model_name="quota",
            name="quota",
            field=models.PositiveIntegerField(blank=True, null=True, verbose_name="Quota"),
        ),
        migrations.AddConstraint(
            model_name="choice",
            constraint=models.UniqueConstraint(fields=("applicant", "department", "pool"), name="one_choice_per_list"),
        ),
        migrations.AddConstraint(
            model_name="choice",
            constraint=models.CheckConstraint(condition=models.Q(("total__gte", 0)), name="totals_start_at_zero"),
        ),
        migrations.AddConstraint(
            model_name="choice",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("enrolled", True), ("gave_up", True), ("registered", True), _connector="OR"),
                    models.Q(("decision", "rejected"), ("offered", False), _connector="OR"),
                    _negated=True,
                ),
                name="never_enrolled_unoffered",
            ),
        ),
        migrations.AddConstraint(
            model_name="choice",
            constraint=models.CheckConstraint(
                condition=models.Q(("offered", True), ("decision", "rejected"), _negated=True),
                name="never_offered_rejected",
            ),
        ),
        migrations.AddConstraint(
            model_name="choice",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("attended", False),
                    models.Q(
                        ("decision", "accepted"),
                        ("decision", "waitlisted"),
                        ("offered", True),
                        ("enrolled", True),
                        ("gave_up", True),
                        ("registered", True),
                        _connector="OR",
                    ),
                    _negated=True,
                ),
                name="never_absent_listed",
            ),
        ),
        migrations.AddConstraint(
            model_name="choice",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("registered", True),
                    models.Q(("enrolled", False), ("gave_up", True), _connector="OR"),
                    _negated=True,
                ),
                name="never_registered_unplaced",
            ),
        ),
        migrations.AddConstraint(
            model_name="quota",
            constraint=models.UniqueConstraint(fields=("year", "department", "pool"), name="one_quota_per_list"),
        ),
        migrations.AddField(
            model_name="statement",
            name="run",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="statements", to="admissions.run"
            ),
        ),
    ]
