import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from admissions.imports.messages import Problem
from admissions.imports.understand import cells, decisions
from admissions.imports.understand.lists import ListReader

WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


@pytest.mark.parametrize(
    ("read", "cell", "value"),
    [
        *(
            (cells.exam_number, cell, "10203041")
            for cell in ["10203041.0", " 10203041　", "10,203,041", "1.0203041E+07", "'10203041"]
        ),
        (cells.exam_number, '="007"', "007"),
        (cells.exam_number, "Ａ０12E3", "A012E3"),
        *((cells.year, cell, 2024) for cell in ["2024", "113", "113學年度", "民國113年", "２０２４", "113.0"]),
        *((cells.flag, cell, True) for cell in ["1", "1.0", "是", "Y", "TRUE", "Ｖ", "✓", "已報到"]),
        *((cells.flag, cell, False) for cell in ["0", "0.0", "否", "no", "✗", "未分發"]),
        *((cells.flag, cell, None) for cell in ["", " ", "-", "N/A"]),
        (cells.count, "1,200", 1200),
        (cells.count, "40名", 40),
        (cells.text, "NA", "NA"),
        (cells.text, "\u200b王\u3000小明 ", "王 小明"),
        (cells.text, "'=1+1", "=1+1"),
        (cells.subdomain, "41", "041"),
        (cells.subdomain_of_code, "1111001", "011"),
        (cells.sector_of_code, "1", "public"),
        (cells.sector_of_code, "1005", "private"),
        (cells.kind, "3 師範", "general"),
        (cells.city, "30 台北市", "臺北市"),
        (cells.year_in_name, "lists_113 (2) 2027-01-02.xlsx", 2024),
        (cells.year_in_name, "2023-2024.csv", None),
        (cells.year_in_name, "export_20270102.csv", None),
        (decisions.position, "備12", 12),
        (decisions.pool, "一般生", None),
    ],
)
def test_cells_as_people_type_them(read, cell, value):
    assert read(cell) == value


@pytest.mark.parametrize(
    ("read", "cell", "code"),
    [
        (cells.exam_number, "1.2E+16", "rounded_number"),
        (cells.exam_number, "1.0203E+07", "rounded_number"),
        (cells.exam_number, "#REF!", "bad_number"),
        (cells.exam_number, "about 12", "bad_number"),
        (cells.count, "1.000", "bad_count"),
        (cells.count, "-3", "bad_count"),
        (cells.flag, "-1", "bad_flag"),
        (cells.flag, "0.1", "bad_flag"),
        (cells.year, "24", "bad_year"),
        (decisions.position, "0", "bad_position"),
        (decisions.result, "也許", "bad_decision"),
        (decisions.split_result, "會計學系-備3 已放棄了", "bad_decision"),
        (decisions.split_result, "會計學系-審核中", "bad_decision"),
    ],
)
def test_what_is_ambiguous_is_refused(read, cell, code):
    with pytest.raises(Problem, match=code):
        read(cell)


@pytest.mark.parametrize(
    ("cell", "result"),
    [
        ("正取", ("accepted", None, None, False)),
        ("正取第 17 名", ("accepted", 17, None, False)),
        ("備３７", ("waitlisted", 37, None, False)),
        ("Wait-listed 4", ("waitlisted", 4, None, False)),
        ("未錄取", ("rejected", None, None, False)),
        ("放棄", ("withdrawn", None, None, False)),
        ("外加備3", ("waitlisted", 3, "外加", False)),
        ("原住民-備1", ("waitlisted", 1, "原住民", False)),
        ("離島(金門縣)-正取", ("accepted", None, "離島(金門縣)", False)),
        ("113.04.17、24", (None, None, None, True)),
        ("缺考", decisions.Result(attended=False)),
        ("未繳費", decisions.Result(paid=False)),
        ("放棄報到", decisions.Result(gave_up=True)),
        ("備3(放棄入學)", decisions.Result("waitlisted", 3, gave_up=True)),
    ],
)
def test_results_alone_and_after_a_name(cell, result):
    result = decisions.Result(*result)
    assert decisions.result(cell) == result
    assert decisions.split_result(f"資訊學系(甲組)-{cell}") == ("資訊學系(甲組)", result)


@pytest.mark.parametrize(
    "name", ["犯罪矯正", "啟航-醫學組", "法律學系原住民專班", "設備", "DERECHO (2)", "工程學系(2+2雙聯組)"]
)
def test_a_name_is_not_mistaken_for_a_result(name):
    assert decisions.split_result(name) == (name, decisions.Result())


def test_a_year_that_cannot_be_read_is_quoted():
    with pytest.raises(Problem) as refusal:
        cells.year("soon")
    assert refusal.value.text == "“soon” is not a year, such as 2024 or 113."


CHOICES = st.lists(
    st.tuples(
        st.sampled_from(["國立雲嶺大學", "遠帆科技大學", "青禾醫學院", "Lake University"]),
        st.sampled_from(["工學院學士班", "電子工程系(第一校區)", "醫學系", "化學、材料學系甲組"]),
        st.integers(1, 300),
    ),
    min_size=1,
    max_size=6,
)


@given(CHOICES, st.sampled_from(["\n", " ", "", "-", "／"]), st.sampled_from(["\n", ";", "；", "、", ", ", " ", "|"]))
def test_a_list_in_one_cell_comes_apart_however_it_was_joined(choices, joint, separator):
    cell = separator.join(f"{school}{joint}{name}-備{position}" for school, name, position in choices)
    found = ListReader(["青禾醫學院", "Lake University"]).choices(cell)
    assert [(c.institution, c.department, c.position) for c in found] == choices


@given(st.integers(1, 10**8))
def test_whole_numbers_survive_every_spelling(number):
    for cell in (str(number), f"{number}.0", f"{number:,}", str(number).translate(WIDE), f"\u3000{number} "):
        assert (cells.count(cell), cells.exam_number(cell)) == (number, str(number))


@given(st.text(st.sampled_from("01９٣.,E+-( )\n\x00正備取大學系外加a'"), max_size=12))
def test_any_cell_gives_a_value_or_a_problem(cell):
    readers = [
        cells.exam_number,
        cells.count,
        cells.year,
        cells.flag,
        cells.text,
        decisions.result,
        decisions.position,
        ListReader([]).choices,
    ]
    for read in readers:
        with contextlib.suppress(Problem):
            assert "\\x00" not in repr(read(cell))
