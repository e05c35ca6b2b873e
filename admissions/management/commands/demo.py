import io
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.utils.translation import gettext as _

from admissions.core.home import secret
from admissions.management.commands import serve
from admissions.models import Department, Role, Run, User, Year
from modeling import synthetic

YEAR = 2026


class Command(serve.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.description = _("Serve a synthetic university, trained and published, from a data folder of its own.")
        parser.add_argument(
            "--applicants", type=float, default=1, help=_("size: a multiple of each department's applicants")
        )
        parser.add_argument("--departments", type=float, default=1, help=_("size: a multiple of the 34 departments"))

    def prepare(self, options: dict[str, Any]) -> None:
        if not Run.objects.filter(year=YEAR, published=True).exists():
            self.say(_("Simulating five years of a synthetic university."))
            size = synthetic.Size().scaled(options["applicants"], options["departments"])
            files = synthetic.simulate(size, YEAR).with_high_schools()
            # The earlier year goes through April and May too, so that Results has something to set beside the facts.
            last_year = files.until(YEAR - 1)
            names = sorted(files.quotas["department"].unique(), reverse=True)
            for year, stage in [
                (YEAR - 1, last_year.undecided()),
                (YEAR - 1, last_year.unplaced()),
                (YEAR, files.with_scores(names[1::2], with_payments=True)),  # every other department has its scores
            ]:
                with tempfile.TemporaryDirectory() as folder:
                    not_loaded_yet = stage.since(year - 1) if Year.objects.exists() else stage
                    not_loaded_yet.write(Path(folder))
                    call_command("load", folder, stdout=io.StringIO())
                call_command("train", year=year, stdout=io.StringIO())
                call_command("publish", year=year)
        password = secret("demo-password", 9)
        for role in Role.values:
            user, created = User.objects.get_or_create(email=f"{role}@demo.example", defaults={"role": role})
            if created:
                user.set_password(password)
                user.save()
            if created and role == Role.MEMBER:
                user.departments.set(Department.objects.filter(institution__ours=True).order_by("-name")[2:4])
            self.stdout.write(f"{user.email}  {password}")
        self.stdout.flush()
