"""`serve` as a process on a server, and the files in deploy/."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import requests

from admissions.imports.limits import UPLOAD_BYTES
from admissions.operations import supervisor
from tests.support.office import PASSWORD
from tests.support.site import FILES, Site, submit
from tests.support.stack import ROOT, free_port, listening, make_certificate, running, wait_for

pytestmark = pytest.mark.live
NGINX_EXAMPLE = (ROOT / "deploy/nginx.conf").read_text()
UNIT = (ROOT / "deploy/seatwise.service").read_text()


def is_well(seatwise):
    return requests.get(f"{seatwise.url}/health/").ok


def live_processes():
    """Each one's parent, by pid."""
    rows = map(str.split, subprocess.check_output(["ps", "-eo", "pid=,ppid=,stat="], text=True).splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants(pid, parents):
    children = {child for child, parent in parents.items() if parent == pid}
    return children.union(*(descendants(child, parents) for child in children))


def test_under_nohup_it_survives_a_hang_up(embedded):
    embedded.program.insert(0, "nohup")
    with embedded.serving() as process:
        wait_for(lambda: is_well(embedded))
        process.send_signal(signal.SIGHUP)
        time.sleep(2)
        assert process.poll() is None
        assert is_well(embedded)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP], ids=lambda number: number.name)
def test_its_children_go_with_it(embedded, number):
    with embedded.serving() as process:
        wait_for(lambda: is_well(embedded))
        children = descendants(process.pid, live_processes())
        assert len(children) > 4
        process.send_signal(number)
        try:
            wait_for(lambda: not children & live_processes().keys(), 20)
        finally:
            for pid in children & live_processes().keys():
                os.kill(pid, signal.SIGKILL)
    assert not listening(embedded.port)


def test_old_temporary_files_are_cleared_at_the_start(embedded):
    (embedded.home / "tmp").mkdir()
    old, in_use = embedded.home / "tmp/old.upload", embedded.home / "tmp/in-use.upload"
    old.touch()
    in_use.touch()
    os.utime(old, (0, 0))
    with embedded.started("worker"):
        wait_for(lambda: not old.exists())
    assert in_use.exists()


def test_nothing_is_written_to_the_users_folders(embedded, published, tmp_path):
    folders = {name: tmp_path / name for name in ("HOME", "TMPDIR", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME")}
    for name, folder in folders.items():
        folder.mkdir()
        os.utime(folder, (0, 0))  # a file that comes and goes changes this too
        embedded.environment[name] = str(folder)
    with Site(embedded, published).serving() as site:
        site.assert_ends_well(site.start())
        assert site.signed_in("admin").get(f"{embedded.url}/runs/1/rankings.xlsx").ok
    assert [name for name, folder in folders.items() if folder.stat().st_mtime] == []


def test_what_the_install_compiled_is_used_and_what_is_compiled_later_stays_at_home(embedded, tmp_path):
    (install := tmp_path / "install").mkdir()
    (install / "kernel.py").write_text("import numba\n@numba.njit(cache=True)\ndef twice(x): return 2 * x")
    embedded.environment["PYTHONPATH"] = str(install)
    subprocess.run([sys.executable, "-c", "import kernel; kernel.twice(1)"], cwd=install, check=True)
    installed = {file: file.read_bytes() for file in install.glob("__pycache__/*.nb?")}

    code = "from kernel import twice; twice(1); twice(1.5); print(len(twice.stats.cache_hits))"
    assert [embedded.evaluate(code), embedded.evaluate(code)] == ["1", "2"]
    assert {file: file.read_bytes() for file in install.glob("__pycache__/*.nb?")} == installed


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "seatwise.service"
    unit.write_text(UNIT.replace("/opt/seatwise/bin/seatwise", sys.executable))  # it must exist
    verified = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (verified.returncode, "seatwise" in verified.stdout + verified.stderr) == (0, False), verified.stderr


def test_the_units_command_works_with_nothing_writable_but_its_home(embedded, published):
    if subprocess.run(["unshare", "--mount", "true"]).returncode:
        pytest.skip("needs the right to make a mount namespace")
    site = Site(embedded, published)
    # What ProtectSystem=strict and StateDirectory do, for this process and its children only.
    confine = """
        mount --bind "$SEATWISE_HOME" "$SEATWISE_HOME"
        for folder in "$0" "$HOME" /tmp /; do mount -o remount,bind,ro "$(findmnt -no TARGET -fT "$folder")"; done
        test ! -w "$0"
        exec "$@"
    """
    confined = ["unshare", "--mount", "--propagation=private", "sh", "-ec", confine, str(ROOT)]
    embedded.program = [*confined, *embedded.program]
    _program, *arguments = shlex.split(re.search("^ExecStart=(.*)", UNIT, re.MULTILINE)[1])
    with embedded.serving(*arguments) as process:
        site.wait_until_well()
        site.previewed(FILES.choices.head(50))
        site.assert_ends_well(site.start())
        process.terminate()
        assert process.wait(30) == 0
    assert not listening(embedded.port)


@contextmanager
def nginx(folder, plain_port, tls_port, seatwise_port):
    """The example as it is, but for its addresses and files. Yields its certificate."""
    certificate, key = make_certificate(folder, "127.0.0.1")
    example = NGINX_EXAMPLE
    for theirs, ours in {
        "listen 80": f"listen 127.0.0.1:{plain_port}",
        "listen 443": f"listen 127.0.0.1:{tls_port}",
        "127.0.0.1:8000;": f"127.0.0.1:{seatwise_port};",
        "seatwise.example.edu": "127.0.0.1",
        "/etc/ssl/seatwise/fullchain.pem": certificate,
        "/etc/ssl/seatwise/key.pem": key,
        "/var/log/nginx": folder,
    }.items():
        assert theirs in example
        example = example.replace(theirs, str(ours))
    scratch = "".join(f"{use}_temp_path {folder};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log; events {{}}\n"
        f"http {{ access_log {folder}/access.log; {scratch}\n{example}}}"
    )
    with running("nginx", "-e", folder / "error.log", "-c", folder / "nginx.conf"):
        wait_for(lambda: listening(tls_port), 30)
        yield certificate


def test_behind_the_nginx_example(embedded, published, tmp_path):
    plain_port, tls_port = free_port(), free_port()
    url = embedded.environment["SEATWISE_URL"] = f"https://127.0.0.1:{tls_port}"
    site = Site(embedded, published)
    link = embedded.run("invite", "office@example.edu").stdout.strip()
    private = [
        link,
        f"{url}/setup/SECRET/",
        f"{url}/oidc/callback/?code=SECRET",
        f"{url}/years/2026/applicants/?q=SECRET",
    ]
    private += [f"{url}//setup/SECRET", f"{url}/login/?next=/setup/SECRET/"]
    browser = requests.Session()
    browser.trust_env = False

    def visit_private_pages():
        for page in private:
            browser.get(page)
            browser.get(f"{url}/static/icon.svg", headers={"Referer": page})
            browser.get(page.replace(url, f"http://127.0.0.1:{plain_port}"), allow_redirects=False)

    with nginx(tmp_path, plain_port, tls_port, embedded.port) as certificate:
        browser.verify = str(certificate)
        with site.serving():
            assert submit(browser, f"{url}/login/", username="admin@example.edu", password=PASSWORD).ok
            assert browser.get(f"{url}/api/departments/?page_size=1").json()["next"].startswith(f"{url}/api/")
            large = {"files": ("choices.csv", FILES.choices.to_csv(index=False) + "\n" * 2**21)}
            assert browser.post(f"{url}/api/uploads/", files=large, headers=site.session.headers).ok
            visit_private_pages()
        assert browser.get(url).status_code == 502
        visit_private_pages()

    logs = embedded.log + "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert all(line in logs for line in ('"GET /welcome/-" 502', '"GET /years/2026/applicants/" 200'))
    assert "SECRET" not in logs
    assert link.split("/")[-2] not in logs


def test_nginx_gives_up_no_sooner_than_seatwise():
    timeouts = re.findall(r"proxy_(?:read|send)_timeout (\d+)s;", NGINX_EXAMPLE)
    assert [int(seconds) > supervisor.WEB_TIMEOUT_SECONDS for seconds in timeouts] == [True, True]
    assert f"client_max_body_size {UPLOAD_BYTES // 2**20}m;" in NGINX_EXAMPLE


def test_a_checkout_on_windows_has_scripts_that_start(tmp_path):
    scripts = ["run", "test", "scripts/install", "deploy/seatwise.service"]
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/", *scripts]
    subprocess.run(checkout, cwd=ROOT, check=True)
    assert [script for script in scripts if b"\r" in (tmp_path / script).read_bytes()] == []
