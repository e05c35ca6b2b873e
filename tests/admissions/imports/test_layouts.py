import pytest
from django.core.files.base import ContentFile

from admissions.imports import examples
from admissions.models import Applicant, Department, Quota
from admissions.models.previews import RowCounts
from tests.support.office import found, load, person, send, stored, work

EXPECTED = [
    "1,晴川大學,會計學系,accepted,,,,",
    "1,松濤大學,經濟學系(甲組),waitlisted,3,外加,,",
    "2,晴川大學,會計學系,rejected,,,,",
    "2,遠帆科技大學,電子工程系,accepted,2,,,",
]
LAYOUTS = {
    "a row for each choice": "應試號碼,校系代碼,學校,科系名稱,錄取狀態\n1,9,晴川大學,會計學系,正取\n1,8,松濤大學,經濟學系(甲組),外加備3\n"
    "2,9,晴川大學,會計學系,未錄取\n2,7,遠帆科技大學,電子工程系,正2\n3,8,松濤大學,經濟學系(甲組),正1",
    "school and department in one column": "id,校系,result\n1,晴川大學會計學系,accepted\n1,松濤大學 經濟學系(甲組),外加備3\n"
    "2,晴川大學會計學系,R\n2,遠帆科技大學電子工程系,Accepted 2",
    "a cell for each choice": '准考證號,校系,校系\n1,"晴川大學\n會計學系-正取",松濤大學 經濟學系(甲組)-外加備3\n2,晴川大學 會計學系,,遠帆科技大學電子工程系-正2',
    "columns for each choice": "考號,學校2,學系2,結果2,學校1,學系1,結果1\n1,晴川大學,會計學系,正取,松濤大學,經濟學系(甲組),外加備3\n"
    "2,晴川大學,會計學系,未錄取,遠帆科技大學,電子工程系,正2\n3,,,,松濤大學,經濟學系(甲組),正1",
    "results after the departments' names": "考號,學校,學系\n1,晴川大學,會計學系-正取\n1,松濤大學,經濟學系(甲組)-外加備3\n2,晴川大學,會計學系\n2,遠帆科技大學,電子工程系-正2",
    "the whole list in one cell": "applicant,choices\n1,晴川大學會計學系(正取)、松濤大學經濟學系(甲組)(外加備3)\n2,1. 晴川大學會計學系; 2. 遠帆科技大學電子工程系-正2",
}


def lists():
    return load({"113.csv": LAYOUTS["a row for each choice"]}, institution="晴川大學")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_choices(layout):
    load({"113.csv": LAYOUTS[layout]}, institution="晴川大學")
    assert stored() == EXPECTED


def test_people_who_did_not_apply_to_us_are_counted_but_not_stored():
    [note] = [message for message in lists().preview.messages if message.code in ("not_ours", "nameless_lists")]
    assert note.examples[0].value == "1"
    assert Applicant.objects.count() == 2


def test_a_bare_name_is_not_rejected_while_results_are_still_coming():
    rows = "考號,志願1,志願2,志願3\n1,晴川大學會計學系-正取,松濤大學法律學系-113.04.17,望岳大學哲學系\n2,晴川大學會計學系,,"
    load({"113.csv": rows}, institution="晴川大學")
    assert stored(columns="applicant department decision") == [
        "1,會計學系,accepted",
        "1,哲學系,",
        "1,法律學系,",
        "2,會計學系,rejected",
    ]


def test_a_department_in_a_column_of_its_own_keeps_its_whole_name():
    load({"113.csv": "考號,學校,學系\n1,晴川大學,音樂學系-面試組\n1,晴川大學,PLAN 2-1"}, institution="晴川大學")
    assert stored(columns="department") == ["PLAN 2-1", "音樂學系-面試組"]


def test_one_number_on_two_lists_is_never_merged():
    rows = "考號,志願1,志願2\n1,晴川大學會計學系,松濤大學法律學系\n1,晴川大學會計學系,\n2,晴川大學會計學系,望岳大學哲學系\n2,望岳大學哲學系,晴川大學會計學系"
    assert found(send({"113.csv": rows}, institution="晴川大學")) == {"different_lists": [2, 3]}


@pytest.mark.parametrize(
    "placements",
    [
        "考號,統一分發校系\n1,松濤大學 經濟學系（甲組）-外加備3\n2,\n3,松濤大學經濟學系(甲組)",
        "考號,分發結果\n1,松濤大學經濟學系甲組\n2,未分發",
        "考號,分發學校,分發學系\n1,松濤大學,經濟學系(甲組)\n2,,",
    ],
)
def test_a_file_of_placements_answers_whole_lists(placements):
    lists()
    load({"113.csv": placements})
    assert stored(columns="enrolled") == ["0", "1", "0", "0"]


def test_placements_that_nobody_has_filled_in_say_nothing():
    lists()
    load({"113.csv": "考號,統一分發校系\n1,\n2,"})
    assert stored() == EXPECTED


def test_a_placement_off_the_list_adds_a_rivals_choice_but_not_one_of_ours():
    lists()
    assert found(load({"113.csv": "考號,統一分發校系\n1,遠帆科技大學電子工程系"})) == {"placement_added": [2]}
    assert "1,電子工程系,1" in stored(columns="applicant department enrolled")
    load({"113.csv": "考號,學校,學系\n4,晴川大學,法律學系"}, answers={"法律學系": "new"})
    assert found(send({"113.csv": "考號,統一分發校系\n2,晴川大學法律學系"}))["placed_off_list"] == [2]


@pytest.mark.parametrize("together", [False, True])
def test_a_joint_degree_that_is_named_after_its_partner_stays_ours(together):
    name = "北國極光大學商學雙學士學位學程"
    files = [{"113 lists.csv": f"考號,學校,學系\n1,晴川大學,{name}"}, {"113 placed.csv": f"考號,分發校系\n1,{name}"}]
    for upload in [files[0] | files[1]] if together else files:
        load(upload, institution="晴川大學")
    assert stored(columns="institution department enrolled") == [f"晴川大學,{name},1"]


def test_our_own_decisions_need_no_school():
    lists()
    load({"113.csv": "考號,學系,甄試結果\n2,會計學系,備1"})
    assert stored() == [*EXPECTED[:2], "2,晴川大學,會計學系,waitlisted,1,,,", EXPECTED[3]]


def test_a_mapped_header_is_remembered_only_once_it_has_loaded():
    rows = LAYOUTS["a row for each choice"].replace("應試號碼", "編碼")
    send({"113.csv": rows}, confirmed=False, institution="晴川大學", headers={"編碼": "applicant"})
    assert "missing_column" in found(send({"113.csv": rows}, institution="晴川大學"))
    load({"113.csv": rows}, institution="晴川大學", headers={"編碼": "applicant"})
    load({"114.csv": rows})
    assert stored(2025) == EXPECTED


@pytest.mark.parametrize(
    ("name", "options", "code"),
    [
        ("lists.csv", {"institution": "晴川大學"}, "no_year"),
        ("113.csv", {}, "no_institution"),
        ("113.csv", {"institution": "晴天大學"}, "nobody"),
    ],
)
def test_the_year_and_the_university_are_never_guessed(name, options, code):
    upload = send({name: LAYOUTS["a row for each choice"]}, **options)
    assert code in found(upload)
    assert upload.preview.blocked


def test_another_universitys_files_are_refused():
    lists()
    assert "other_institution" in found(send({"q.csv": "year,institution,department,quota\n113,松濤大學,法律學系,5"}))


def test_the_ministrys_table_is_a_catalogue():
    rows = """學年度,學校代碼,學校名稱,科系代碼,科系名稱,等級別,縣市名稱,體系別
112,1901,晴川大學,04191001,會計學系,M 碩士,01 新北市,1 一般
112,1901,晴川大學,3111001,會計學系,B 學士,01 新北市,1 一般
112,0901,國立星橋科技大學,07141001,電子工程系,B 四技,11 臺南市,2 技職"""
    load({"ministry.csv": rows})
    assert list(
        Department.objects.order_by("subdomain").values_list("subdomain", "college", "city", "sector", "kind")
    ) == [
        ("031", "社會科學院", "新北市", "private", "general"),
        ("071", "工學院", "臺南市", "public", "vocational"),
    ]


@pytest.mark.parametrize("language", ["en", "zh-TW"])
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_the_templates_and_the_download_of_choices_import(visit, language, extension):
    client = visit(person("office"))
    download = lambda path: client.get(f"{path}.{extension}", headers={"Accept-Language": language}).content  # noqa: E731
    upload = load({kind: download(f"/templates/{kind}") for kind in examples.TEMPLATES})
    assert found(upload) == {}
    assert sorted(Quota.objects.values_list("pool", "quota", "waitlist")) == [("", 40, 80), ("原住民", 2, None)]
    assert stored(columns="applicant position enrolled subdomain") == [
        "01000001,12,0,031",
        "01000001,1,1,041",
        "01000002,,0,041",
    ]
    before = stored()
    again = client.get("/years/2024/choices.csv", headers={"Accept-Language": language}).content
    assert load({"again": again}).preview.years[0].choices == RowCounts(added=0, changed=0, removed=0)
    assert stored() == before


def test_mapping_a_header_in_the_preview(visit):
    client = visit(person("office"))
    rows = LAYOUTS["a row for each choice"].replace("應試號碼", "編碼")
    options = {"year": "113", "institution": "晴川大學"}
    address = client.post("/uploads/", options | {"files": [ContentFile(rows.encode(), "a.csv")]}).url
    assert "No worker is running" in client.get(address).text
    work()
    assert "No column was recognised" in client.get(address).text
    client.post(address, options | {"header-0": "applicant", "confirm": ""})
    work()
    assert stored() == []
    client.post(address, options | {"confirm": ""})
    work()
    assert stored() == EXPECTED


def test_a_joint_degree_keeps_its_own_school_in_its_name():
    name = "晴川大學與北國極光大學雙學士學位學程"
    load({"113.csv": f"考號,學校,學系\n1,晴川大學,{name}\n1,晴川大學,晴川大學會計學系"}, institution="晴川大學")
    assert set(stored(columns="department")) == {name, "會計學系"}
