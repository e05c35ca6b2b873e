import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.urls import reverse
from django.utils.translation import gettext as _

from admissions.accounts import people
from admissions.accounts.campus import configuration as campus_configuration
from admissions.core.errors import Refused
from admissions.core.faults import skipped_if_disk_full
from admissions.management import base
from admissions.operations.supervisor import supervise, web_server


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Serve the pages and run a worker, until Ctrl-C.")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help=_("when `worker` runs elsewhere"))

    def run(self, **options: Any) -> None:
        host, port = options["host"], options["port"]
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except (OSError, OverflowError) as error:
            raise Refused(
                _("Cannot listen on port %(port)s (%(error)s). Choose another with --port.")
                % {"port": port, "error": error}
            ) from error
        self.prepare(options)
        with skipped_if_disk_full("static files"):
            unused_by_us = ["datasets", "templates", "widget*"]  # of Plotly's package we serve one script
            call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=unused_by_us)
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.say(
            _("Seatwise is at %(address)s and keeps its files in %(home)s. Ctrl-C stops it.")
            % {"address": f"{address}/", "home": settings.HOME}
        )
        if token := people.setup_token():
            self.say(_("To become its admin, open %(link)s") % {"link": address + reverse("setup", args=[token])})
        if problem := campus_configuration.problem():
            self.say(problem)
        supervise([web_server(host, port)], with_worker=not options["no_worker"])

    def prepare(self, options: dict[str, Any]) -> None:
        """For subclasses."""
