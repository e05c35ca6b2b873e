"""Real servers on loopback, for the benchmarks and the live tests: PostgreSQL, Redis and Seatwise's own commands.

`python -m tests.support.stack COMMAND...` runs a command with DATABASE_URL and REDIS_URL pointing at fresh servers.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg2

ROOT = Path(__file__).resolve().parents[2]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def wait_for(condition: Callable[[], Any], seconds: float = 120) -> Any:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} did not come true in {seconds} s")
        time.sleep(0.05)
    return value


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def make_certificate(folder: Path, address: str) -> tuple[Path, Path]:
    """A self-signed certificate for that IP address, and its key."""
    certificate, key = folder / f"{address}.pem", folder / f"{address}.key"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test"
    files = ["-out", str(certificate), "-keyout", str(key)]
    command = ["openssl", *options.split(), "-addext", f"subjectAltName=IP:{address}", *files]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


@contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


class Services:
    """PostgreSQL and Redis, with their data in a temporary folder."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="seatwise-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        self.postgres_port, self.redis_port = free_port(), free_port()
        self.postgres_url = f"postgres://seatwise@127.0.0.1:{self.postgres_port}"
        self.redis_url = f"redis://127.0.0.1:{self.redis_port}/0"
        self.redis_socket = self.folder / "redis.sock"

    def __enter__(self) -> Services:
        if self.user:
            shutil.chown(self.folder, self.user)
        self._pg_ctl("init", "-o", "--auth=trust --username=seatwise --encoding=UTF8 --locale=C.UTF-8 --no-sync")
        self.start_postgres()
        self.start_redis()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop_redis()
        self.stop_postgres()
        shutil.rmtree(self.folder)

    def _pg_ctl(self, *arguments: str) -> None:
        program = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        command = [str(program), "--silent", "--pgdata", str(self.folder / "data"), *arguments]
        subprocess.run(command, check=True, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL)

    def start_postgres(self) -> None:
        # After a crash it would sync every test's database file by file, which can outlast pg_ctl's patience.
        options = f"-h 127.0.0.1 -p {self.postgres_port} -k {self.folder} -c recovery_init_sync_method=syncfs"
        self._pg_ctl("start", "--log", "log", "-o", options)

    def stop_postgres(self) -> None:
        self._pg_ctl("stop", "--mode", "immediate")

    def start_redis(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.redis_port), "--save", ""]
        command += ["--unixsocket", str(self.redis_socket)]
        self.redis = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=self.folder)
        wait_for(lambda: listening(self.redis_port))

    def stop_redis(self) -> None:
        self.redis.kill()
        self.redis.wait()

    def execute(self, sql: str) -> None:
        with closing(psycopg2.connect(f"{self.postgres_url}/postgres")) as connection:
            connection.autocommit = True
            connection.cursor().execute(sql)

    def environment(self, tablespace: str = "pg_default") -> dict[str, str]:
        """The two URLs, for a new and empty database."""
        name = f"s{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} TABLESPACE {tablespace}")
        return {"DATABASE_URL": f"{self.postgres_url}/{name}", "REDIS_URL": self.redis_url}


def as_in_a_terminal() -> None:
    """Tests that run in the background or under nohup ignore these signals, and a command would inherit that."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Seatwise:
    """One installation, driven through its commands."""

    def __init__(self, home: Path, **environment: str) -> None:
        self.home, self.port = home, free_port()
        self.log_path = home / "log"
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [sys.executable, str(ROOT / "manage.py")]
        self.environment = os.environ | {"SEATWISE_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""} | environment
        home.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=self.home, capture_output=True, encoding="utf-8")
        if check and done.returncode:
            raise RuntimeError(done.stderr)
        return done

    def evaluate(self, code: str) -> str:
        """What some Python prints, with the models imported."""
        return self.run("shell", "-v0", "-c", code).stdout.strip()

    @contextmanager
    def started(self, *arguments: object) -> Iterator[subprocess.Popen[bytes]]:
        """A command that keeps running, until Ctrl-C at the end of the block. Its output goes to `log`."""
        with self.log_path.open("ab") as log:
            command = [*self.program, *map(str, arguments)]
            process = subprocess.Popen(
                command, env=self.environment, cwd=self.home, stdout=log, stderr=log, preexec_fn=as_in_a_terminal
            )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            finally:
                process.kill()

    @contextmanager
    def serving(self, *arguments: object) -> Iterator[subprocess.Popen[bytes]]:
        with self.started(*arguments or ["serve"], "--port", self.port) as process:
            wait_for(lambda: process.poll() is not None or ("Ctrl-C" in self.log and listening(self.port)), 600)
            if process.poll() is not None:
                raise RuntimeError(self.log)
            yield process

    @property
    def log(self) -> str:
        return self.log_path.read_text()


if __name__ == "__main__":
    with Services() as services:
        sys.exit(
            subprocess.run(sys.argv[1:], env=os.environ | services.environment() | {"TEST_ON_SERVICES": "1"}).returncode
        )
