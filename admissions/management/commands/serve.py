import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.urls import reverse

from admissions import people
from admissions.errors import Refused
from admissions.jobs.supervise import supervise, web_command, worker_command
from admissions.management import base


class Command(base.Command):
    help = "Serve the pages and run a worker, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="when `worker` runs elsewhere")

    def run(self, **options: Any) -> None:
        host, port = options["host"], options["port"]
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except (OSError, OverflowError) as error:
            raise Refused(f"Cannot listen on port {port} ({error}). Choose another with --port.") from error
        self.prepare(options)
        # Of Plotly's package we serve one script.
        call_command(
            "collectstatic", interactive=False, verbosity=0, ignore_patterns=["datasets", "templates", "widget*"]
        )
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.say(f"Seatwise is at {address}/ and keeps its files in {settings.HOME}. Ctrl-C stops it.")
        if token := people.setup_token():
            self.say(f"To become its admin, open {address}{reverse('setup', args=[token])}")
        worker = not options["no_worker"]
        supervise([web_command(host, port), *[worker_command()] * worker], tend_jobs=worker)

    def prepare(self, options: dict[str, Any]) -> None:
        """For subclasses."""
