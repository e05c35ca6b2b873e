"""The first twelve migrations in one, for an empty database. One that has any of them goes on with the rest."""

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [
        ("admissions", "0001_initial"),
        ("admissions", "0002_accounts_and_operations"),
        ("admissions", "0003_storable_text"),
        ("admissions", "0004_rejected_is_unoffered"),
        ("admissions", "0005_season_record"),
        ("admissions", "0006_importer_memory"),
        ("admissions", "0007_meeting"),
        ("admissions", "0008_plans_as_drafts"),
        ("admissions", "0009_plans_without_lengths"),
        ("admissions", "0010_countries_and_grades"),
        ("admissions", "0011_calls_and_replays"),
        ("admissions", "0012_undone_uploads"),
    ]

    initial = True

    dependencies = []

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
            name="Applicant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corrected", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField()),
                ("number", models.TextField(verbose_name="Exam number")),
                ("name", models.TextField(blank=True, verbose_name="Name")),
                ("location", models.TextField(blank=True, verbose_name="Exam location")),
                ("high_school", models.TextField(blank=True, db_default="", verbose_name="High school")),
                ("grades", models.TextField(blank=True, db_default="", verbose_name="Exam grades")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("year", "number"), name="one_applicant_per_number"),
                    models.CheckConstraint(
                        condition=models.Q(("number", ""), _negated=True), name="applicant_has_number"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Country",
            fields=[
                ("year", models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ("record", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Institution",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("key", models.TextField(unique=True)),
                ("ours", models.BooleanField(default=False)),
                (
                    "successor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="predecessors",
                        to="admissions.institution",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ours", True)), fields=("ours",), name="one_own_institution"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("successor", models.F("id")), _negated=True), name="successor_is_another"
                    ),
                ],
            },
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
            options={
                "constraints": [models.UniqueConstraint(fields=("year", "code"), name="one_department_per_code")],
            },
        ),
        migrations.CreateModel(
            name="HeaderAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("header", models.TextField()),
                ("layout", models.TextField(blank=True)),
                ("column", models.TextField(blank=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("header", "layout"), name="one_alias_per_layout")],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("owner", models.TextField(blank=True)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("methods", models.JSONField(default=list)),
                ("settings", models.JSONField(default=dict)),
                ("version", models.TextField()),
                ("revision", models.PositiveIntegerField(default=0)),
                ("inputs", models.JSONField(default=dict)),
                (
                    "lead",
                    models.TextField(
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
                ("backtest", models.JSONField(default=dict)),
                ("published", models.BooleanField(default=False)),
                ("is_fully_replayed", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")), fields=("year",), name="one_running_run_per_year"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("published", True)), fields=("year",), name="one_published_run_per_year"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("published", False), ("state", "finished"), _connector="OR"),
                        name="published_is_finished",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Memo",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("part", models.TextField(blank=True)),
                ("stamp", models.TextField()),
                ("value", models.JSONField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("key", "part"), name="one_memo_per_part")],
            },
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(unique=True)),
                ("county", models.TextField(verbose_name="City or county")),
                (
                    "source",
                    models.TextField(
                        choices=[
                            ("catalogue", "From the catalogue"),
                            ("inferred", "Inferred"),
                            ("unknown", "Unknown"),
                            ("corrected", "Set by hand"),
                        ]
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField(default=0)),
                ("catalogue_revision", models.PositiveIntegerField(default=0)),
                ("merit_first", models.BooleanField(default=False)),
                ("setup_token", models.TextField(blank=True)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_site")],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("digest", models.TextField(primary_key=True, serialize=False)),
                ("redirect", models.TextField()),
                ("sent_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Year",
            fields=[
                ("year", models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("input_revision", models.PositiveIntegerField(default=0)),
                ("anonymous", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("alive_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Department",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("key", models.TextField()),
                ("college", models.TextField(blank=True, verbose_name="College")),
                ("domain", models.TextField(blank=True, verbose_name="Domain")),
                ("subdomain", models.TextField(blank=True, verbose_name="Subdomain")),
                ("city", models.TextField(blank=True, verbose_name="City or county")),
                (
                    "sector",
                    models.TextField(
                        blank=True, choices=[("public", "Public"), ("private", "Private")], verbose_name="Sector"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        blank=True, choices=[("general", "General"), ("vocational", "Vocational")], verbose_name="Kind"
                    ),
                ),
                ("given", models.JSONField(blank=True, default=dict)),
                ("corrected", models.JSONField(blank=True, default=dict)),
                (
                    "source",
                    models.TextField(
                        choices=[
                            ("catalogue", "From the catalogue"),
                            ("inferred", "Inferred"),
                            ("unknown", "Unknown"),
                            ("corrected", "Set by hand"),
                        ],
                        default="unknown",
                    ),
                ),
                ("similar_to", models.TextField(blank=True)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="tracks",
                        to="admissions.department",
                    ),
                ),
                (
                    "institution",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="departments",
                        to="admissions.institution",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("institution", "key"), name="one_department_per_name"),
                    models.CheckConstraint(
                        condition=models.Q(("source__in", ["catalogue", "inferred", "unknown", "corrected"])),
                        name="department_source",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Outcome",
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
                ("revision", models.PositiveIntegerField()),
                ("report", models.JSONField()),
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
        migrations.CreateModel(
            name="Statement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("forecasts", models.JSONField()),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="statements",
                        to="admissions.run",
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
            name="Choice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corrected", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField()),
                ("paid", models.BooleanField(null=True, verbose_name="Paid")),
                ("attended", models.BooleanField(null=True, verbose_name="Attended")),
                ("total", models.FloatField(blank=True, null=True, verbose_name="Total score")),
                ("tie_breaks", models.TextField(blank=True, db_default="", verbose_name="Tie-breaks")),
                (
                    "decision",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("accepted", "Accepted"),
                            ("waitlisted", "Wait-listed"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        verbose_name="Decision",
                    ),
                ),
                ("position", models.PositiveIntegerField(blank=True, null=True, verbose_name="Position")),
                ("pool", models.TextField(blank=True, verbose_name="Extra quota")),
                ("offered", models.BooleanField(null=True, verbose_name="Offered a seat")),
                ("enrolled", models.BooleanField(null=True, verbose_name="Enrolled")),
                ("gave_up", models.BooleanField(null=True, verbose_name="Gave up")),
                ("registered", models.BooleanField(null=True, verbose_name="Registered")),
                (
                    "applicant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="choices",
                        to="admissions.applicant",
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="choices",
                        to="admissions.department",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["year", "department"], name="admissions__year_efcc46_idx")],
                "constraints": [
                    models.UniqueConstraint(fields=("applicant", "department", "pool"), name="one_choice_per_list"),
                    models.UniqueConstraint(
                        condition=models.Q(("enrolled", True)), fields=("applicant",), name="enrolled_once"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("decision__in", ["accepted", "waitlisted", "rejected", "withdrawn", ""])),
                        name="choice_decision",
                    ),
                    models.CheckConstraint(condition=models.Q(("position__gte", 1)), name="positions_start_at_one"),
                    models.CheckConstraint(condition=models.Q(("total__gte", 0)), name="totals_start_at_zero"),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("enrolled", True), ("gave_up", True), ("registered", True), _connector="OR"),
                            models.Q(("decision", "rejected"), ("offered", False), _connector="OR"),
                            _negated=True,
                        ),
                        name="never_enrolled_unoffered",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("offered", True), ("decision", "rejected"), _negated=True),
                        name="never_offered_rejected",
                    ),
                    models.CheckConstraint(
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
                    models.CheckConstraint(
                        condition=models.Q(
                            ("registered", True),
                            models.Q(("enrolled", False), ("gave_up", True), _connector="OR"),
                            _negated=True,
                        ),
                        name="never_registered_unplaced",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "earlier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="later_links",
                        to="admissions.department",
                    ),
                ),
                (
                    "later",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_links",
                        to="admissions.department",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("earlier", "later"), name="one_link_per_pair"),
                    models.CheckConstraint(
                        condition=models.Q(("earlier", models.F("later")), _negated=True), name="link_joins_two"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=100)),
                ("author", models.TextField()),
                ("by_committee", models.BooleanField(default=False)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "basis",
                    models.TextField(
                        choices=[
                            ("scores", "The order follows the total scores, and then the tie-breaks."),
                            ("ranks", "The order follows the ranks that were given, and no scores."),
                            ("order", "The order is the plain one that was given, with no scores or ranks."),
                            ("decisions", "The order follows the decisions that the office loaded, and no scores."),
                        ],
                        default="order",
                    ),
                ),
                ("draft", models.JSONField(default=dict)),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="plans", to="admissions.department"
                    ),
                ),
                (
                    "version_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_versions",
                        to="admissions.plan",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Quota",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corrected", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField()),
                ("pool", models.TextField(blank=True, verbose_name="Extra quota")),
                ("quota", models.PositiveIntegerField(blank=True, null=True, verbose_name="Quota")),
                ("waitlist", models.PositiveIntegerField(blank=True, null=True, verbose_name="Wait list length")),
                (
                    "last_reached",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="Last position reached"),
                ),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="quotas", to="admissions.department"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("year", "department", "pool"), name="one_quota_per_list")
                ],
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "method",
                    models.TextField(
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
                ("gap", models.TextField(blank=True)),
                ("summary", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rankings", to="admissions.department"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rankings", to="admissions.run"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("run", "department", "method"), name="one_ranking_per_method")
                ],
            },
        ),
        migrations.CreateModel(
            name="Spelling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("institution_name", models.TextField()),
                ("department_name", models.TextField()),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spellings",
                        to="admissions.department",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("year", "department"), name="one_spelling_per_year")],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("owner", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("checking", "Being checked"),
                            ("preview", "Waiting for you"),
                            ("importing", "Being imported"),
                            ("imported", "Imported"),
                            ("abandoned", "Abandoned"),
                            ("failed", "Failed"),
                        ],
                        default="checking",
                    ),
                ),
                ("names", models.JSONField(default=list)),
                ("undone_years", models.JSONField(default=list)),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(default=dict)),
                (
                    "department",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="admissions.department",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("email", models.EmailField(max_length=254, unique=True, verbose_name="Email")),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="Name")),
                (
                    "role",
                    models.TextField(
                        choices=[("member", "Committee member"), ("office", "Admissions office"), ("admin", "Admin")],
                        default="member",
                        verbose_name="Role",
                    ),
                ),
                (
                    "departments",
                    models.ManyToManyField(
                        blank=True, related_name="members", to="admissions.department", verbose_name="Departments"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("role__in", ["member", "office", "admin"])), name="user_role"
                    ),
                    models.UniqueConstraint(django.db.models.functions.text.Lower("email"), name="one_user_per_email"),
                ],
            },
        ),
        migrations.CreateModel(
            name="PlanEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pool", models.TextField(blank=True)),
                ("place", models.PositiveIntegerField()),
                (
                    "applicant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plan_entries",
                        to="admissions.applicant",
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="admissions.plan",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("plan", "applicant", "pool"), name="one_place_on_each_list")
                ],
            },
        ),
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
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rosters", to="admissions.department"
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rosters",
                        to="admissions.plan",
                    ),
                ),
                (
                    "statement",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="admissions.statement",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state__in", ["submitted", "approved"])),
                        fields=("department", "year"),
                        name="one_live_roster",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("rank", models.PositiveIntegerField()),
                ("score", models.FloatField()),
                ("probability", models.FloatField()),
                ("level", models.PositiveSmallIntegerField()),
                ("detail", models.JSONField(null=True)),
                (
                    "applicant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scores", to="admissions.applicant"
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="admissions.ranking",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("ranking", "applicant"), name="one_score_per_applicant"),
                    models.CheckConstraint(
                        condition=models.Q(("probability__range", (0, 1))), name="probability_range"
                    ),
                    models.CheckConstraint(condition=models.Q(("level__range", (1, 5))), name="level_range"),
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("actor", models.TextField(blank=True)),
                (
                    "action",
                    models.TextField(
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
                ("subject", models.TextField(blank=True)),
                ("details", models.JSONField(default=dict)),
                ("person", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                (
                    "applicant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="admissions.applicant",
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="admissions.department",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="admissions.upload",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.TextField(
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
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("sent_at", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("alive_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("progress", models.PositiveSmallIntegerField(default=0)),
                (
                    "error",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("lost", "Its worker stopped three times. It may have run out of memory."),
                            ("disk_full", "The server's disk was full. Free some space, then try again."),
                            (
                                "database",
                                "It was tried three times, and the database failed. The worker's log says where.",
                            ),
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
                ("solver", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("fingerprint", models.TextField(blank=True)),
                (
                    "department",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="admissions.department",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="admissions.run"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="admissions.upload",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["fingerprint"], name="admissions__fingerp_946447_idx")],
            },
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
        migrations.CreateModel(
            name="Undo",
            fields=[
                (
                    "year",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="admissions.year",
                    ),
                ),
                ("snapshot", models.BinaryField()),
                ("country", models.JSONField(null=True)),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="admissions.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="admissions.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CampusIdentity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.TextField()),
                ("subject", models.TextField()),
                ("tied_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="campus_identity",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("issuer", "subject"), name="one_user_per_campus_account")
                ],
            },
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
                (
                    "applicant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="roster_entries",
                        to="admissions.applicant",
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="admissions.roster",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("roster", "applicant", "pool"), name="once_on_each_list")
                ],
            },
        ),
        migrations.CreateModel(
            name="JobData",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="data",
                        serialize=False,
                        to="admissions.job",
                    ),
                ),
                ("arrays", models.BinaryField()),
            ],
        ),
    ]
