import pytest
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st

from admissions.core.errors import Refused
from admissions.seats.orders import file_rows, pasted_rows, read_order

NUMBERS = ["1", "00420", "A77", "900"]


@pytest.mark.parametrize(
    "text",
    [
        "A77\n00420\n900",
        "\r\nＡ７７ 王小明\r\n\r\n420　Lin\r\n900.0\r\n",
        "1\tA77\t95.5\n2\t00420\t91\n3\t900\t88",
        "考生,總分\nA77,9\n00420,8\n900,7",
        "名單\n名次\t准考證號\n3\t900\n1\tA77\n2\t00420",
        "applicant,decision,position\n900,rejected,\n00420,waitlisted,1\nA77,accepted,2",
    ],
)
def test_an_order_as_people_paste_it(text):
    assert read_order(pasted_rows(text), NUMBERS) == ["A77", "00420", "900"]


def test_every_wrong_line_is_named():
    with pytest.raises(Refused) as refusal:
        read_order(pasted_rows("901\nA77\n\nA77"), NUMBERS)
    assert str(refusal.value).splitlines() == [
        "Line 1: “901” is not an applicant of this department.",
        "Line 4: A77 is on an earlier line too.",
    ]


def test_lost_zeros_are_not_guessed_between_two_applicants():
    with pytest.raises(Refused):
        read_order(pasted_rows("7"), ["07", "007"])


def test_a_file_is_read_like_any_other():
    assert read_order(file_rows(ContentFile("姓名;准考證號\n許;900\n王;A77".encode("cp950"))), NUMBERS) == [
        "900",
        "A77",
    ]
    with pytest.raises(Refused, match="damaged"):
        file_rows(ContentFile(b"PK\x03\x04 broken"))


@given(st.permutations(NUMBERS), st.sampled_from(["\t", " ", ","]))
def test_the_pasted_order_is_the_order(order, gap):
    assert read_order(pasted_rows("\n".join(f"{number}{gap}name" for number in order)), NUMBERS) == list(order)
