import re
import shutil
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from tests.support.stack import ROOT

CATALOGUE = "admissions/locale/zh_Hant/LC_MESSAGES/django.po"


def messages(root):
    with (root / CATALOGUE).open("rb") as file:
        return {message.id: message for message in read_po(file) if message.id}


def test_every_message_is_translated_with_the_same_placeholders():
    for text, message in messages(ROOT).items():
        english, chinese = (text[-1], message.string[0]) if message.pluralizable else (text, message.string)
        assert chinese, text
        assert not message.fuzzy, text
        assert set(re.findall(r"%\(\w+\)s", english)) == set(re.findall(r"%\(\w+\)s", chinese)), text


@pytest.mark.live
def test_the_catalogue_has_every_message_in_the_source(tmp_path):
    for folder in ("admissions", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    command = [sys.executable, "-m", "django", "makemessages", "--locale=zh_Hant", "--settings=admissions.settings"]
    subprocess.run(
        command,
        cwd=tmp_path,
        check=True,
        env={"PATH": "/usr/bin:/bin", "PYTHONPATH": f"{tmp_path}:{ROOT}", "SEATWISE_HOME": str(tmp_path / "home")},
    )
    assert set(messages(tmp_path)) == set(messages(ROOT))
