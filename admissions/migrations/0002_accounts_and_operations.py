import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("admissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CampusIdentity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.TextField()),
                ("subject", models.TextField()),
                ("tied_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="PasswordLink",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("digest", models.TextField()),
                ("made_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("digest", models.TextField(primary_key=True, serialize=False)),
                ("redirect", models.TextField()),
                ("sent_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.AddField(
            model_name="auditentry",
            name="details",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="person",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="upload",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="admissions.upload"
            ),
        ),
        migrations.AddField(
            model_name="site",
            name="setup_token",
            field=models.TextField(blank=True),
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
                    ("erased", "Erased"),
                    ("deleted", "Deleted"),
                    ("restored", "Restored"),
                    ("managed", "Changed access"),
                ]
            ),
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
                        "No earlier year shows who was offered a seat and who enrolled. Upload a past year's decisions and outcomes.",
                    ),
                    ("no_ranking", "No department could be ranked."),
                ],
            ),
        ),
        migrations.AlterConstraint(
            model_name="choice",
            name="enrolled_was_offered",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("enrolled", True), _negated=True),
                    models.Q(("decision", "rejected"), ("offered", False), _connector="OR", _negated=True),
                    _connector="OR",
                ),
                name="enrolled_was_offered",
                violation_error_message="An applicant can enrol in one place only, and only where they were offered a seat.",
            ),
        ),
        migrations.AddField(
            model_name="campusidentity",
            name="user",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="campus_identity", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="campusidentity",
            constraint=models.UniqueConstraint(fields=("issuer", "subject"), name="one_user_per_campus_account"),
        ),
    ]
