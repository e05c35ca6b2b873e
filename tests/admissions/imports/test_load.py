import pytest
from django.core.management import CommandError, call_command

from admissions.models import Upload


@pytest.mark.parametrize("option", ["--institution", "--map"])
def test_an_argument_in_another_encoding_is_refused_before_anything_is_stored(option):
    undecodable = "東海".encode("cp950").decode(errors="surrogateescape")
    with pytest.raises(CommandError, match=option):
        call_command("load", "lists.csv", option, undecodable)
    assert not Upload.objects.exists()
