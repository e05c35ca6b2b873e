from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from admissions.management import base
from admissions.operations.supervisor import supervise


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _(
            "Run a worker, until Ctrl-C. On another machine it needs only DATABASE_URL and REDIS_URL."
        )

    def run(self, **options: Any) -> None:
        supervise([], with_worker=True)
