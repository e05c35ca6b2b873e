"""A server process that cannot outlive the supervisor."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress

from django.conf import settings

# Its input ends when the supervisor closes the pipe or dies, in whatever way.
KILL_GROUP_AT_END_OF_INPUT = 'read -r line; kill -s KILL -- "-$0"'
SECONDS_TO_STOP = 3


class Server:
    """A command, in a process group of its own with all that it starts."""

    def __init__(self, command: list[str], environment: Mapping[str, str] | None = None) -> None:
        self.command = command
        # A checkout is not installed, and may be started from any folder.
        path = os.pathsep.join(filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]))
        self.environment = {**os.environ, "PYTHONPATH": path, **(environment or {})}

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command, start_new_session=True, env=self.environment, stdin=subprocess.DEVNULL
        )
        self.guard = subprocess.Popen(
            ["sh", "-c", KILL_GROUP_AT_END_OF_INPUT, str(self.process.pid)],
            start_new_session=True,
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def restart(self) -> None:
        self._clear_away()
        self.start()

    def wait_or_kill(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(SECONDS_TO_STOP)
        self._clear_away()

    def _clear_away(self) -> None:
        self.kill()
        self.guard.communicate()
        self.process.wait()
