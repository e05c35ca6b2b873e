"""An installed package does the main job outside the checkout."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import requests

from tests.support.office import read_csv
from tests.support.stack import ROOT

pytestmark = pytest.mark.live


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_seatwise_command(source, embedded, files, tmp_path):
    def pip(python, *arguments):
        subprocess.run(
            [sys.executable, "-m", "pip", "--python", python, *map(str, arguments), "--quiet", "--no-deps"], check=True
        )

    target = f"git+file://{ROOT}"
    if source == "wheel":
        pip(sys.executable, "wheel", ROOT, "--wheel-dir", tmp_path)
        [target] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    pip(tmp_path / "venv/bin/python", "install", target)
    # The dependencies are borrowed from this environment, which does not have Seatwise installed.
    [packages] = (tmp_path / "venv/lib").glob("*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    embedded.program = [str(tmp_path / "venv/bin/seatwise")]
    embedded.environment.pop("PYTHONPATH", None)
    assert Path(embedded.evaluate("import admissions; print(admissions.__file__)")).is_relative_to(packages)

    embedded.run("load", files)
    embedded.run("train", "--year", 2026)
    assert len(read_csv(embedded.run("export", "rankings", "--year", 2026).stdout)) > 500
    with embedded.serving():
        page = requests.get(f"{embedded.url}/login/", headers={"Accept-Language": "zh-TW"}).text
        assert "尚未建立管理員" in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert len(assets) >= 5
        assert all(requests.get(embedded.url + asset).ok for asset in assets)
