import pytest

from admissions.accounts import access
from admissions.catalogue import review
from admissions.catalogue.names import base_name, key, school_key
from admissions.catalogue.taiwan import county_of
from admissions.core.errors import Refused
from admissions.models import Choice, Department, Institution, Link, Place, User
from admissions.reports.rivals import rivals_report
from admissions.runs.market import load_market
from admissions.runs.staleness import is_stale
from admissions.seats import publishing
from modeling import synthetic
from tests.support.markets import SMALL
from tests.support.office import load, person, stored, synthetic_files, train
from tests.support.pages import table_rows

CATALOGUE = """institution,department,subdomain,city,sector,kind
晴川大學,資訊工程學系,061,新北市,private,general
晴川大學,臺灣文學系,023,新北市,private,general
國立雲嶺大學,財務金融學系,041,臺北市,public,general
國立雲嶺大學,電機工程學系,071,臺北市,public,general
"""


def listing(*names, year=2024):
    rows = "".join(f"1,{name.replace(' ', ',')}\n" for name in names)
    load({"c.csv": CATALOGUE, f"{year}.csv": "applicant,institution,department\n" + rows}, institution="晴川大學")


def named(name):
    return Department.objects.get(name=name)


def test_what_makes_two_spellings_one_name():
    assert key("台灣文學系（甲組．台北校區）") == key("臺灣文學系(甲組-臺北校區)")
    assert school_key("晴川學校財團法人晴川大學") == school_key("私立晴川大學")
    assert len({key(name) for name in ("化學系", "化學工程學系", "化學系A組", "化學系B組", "DISEÑO", "DISENO")}) == 6


@pytest.mark.parametrize(
    ("name", "base"),
    [
        ("資訊工程學系乙組(資訊工程組)", "資訊工程學系"),
        ("工程與系統科學系", "工程與系統科學系"),
        ("電子工程系(第一校區)", "電子工程系"),
        ("大一不分系學士學位學程", "大一不分系學士學位學程"),
        ("LAW (North)", "LAW"),
        ("CIVIL ENGINEERING", "CIVIL ENGINEERING"),
    ],
)
def test_tracks(name, base):
    assert base_name(name) == base


@pytest.mark.parametrize(
    ("site", "county"),
    [
        ("台北市立某高中", "臺北市"),
        ("國立新竹高中", "新竹市"),
        ("新竹縣立某高中", "新竹縣"),
        ("國立員林高中", "彰化縣"),
        ("國立臺北大學", "新北市"),
        ("Somewhere", ""),
    ],
)
def test_test_sites(site, county):
    assert county_of(site) == county


def test_fields_come_from_the_catalogue_a_parent_or_similar_names():
    listing(
        "晴川大學 台灣文學系",
        "晴川大學 資訊工程學系(高雄校區)",
        "雲嶺大學 電機工程系甲組",
        "松濤大學 財務金融技術學系",
        "松濤大學 啟航招生甲組",
    )
    assert stored(columns="department subdomain college field_source") == [
        "台灣文學系,023,文學院,catalogue",
        "資訊工程學系(高雄校區),061,資訊學院,catalogue",
        "啟航招生甲組,,,unknown",
        "財務金融技術學系,041,管理學院,inferred",
        "電機工程系甲組,071,工學院,catalogue",
    ]
    assert (named("資訊工程學系(高雄校區)").city, named("電機工程系甲組").sector) == ("高雄市", "public")


def test_a_track_belongs_to_its_departments_committee_and_no_other():
    listing("晴川大學 資訊工程學系甲組", "晴川大學 統計學系(精算組)", "晴川大學 統計學系(資料組)")
    assert {d.name for d in access.visible_departments(person("member", named("統計學系")))} == {
        "統計學系",
        "統計學系(精算組)",
        "統計學系(資料組)",
    }


def test_a_correction_is_listed_made_and_kept_for_later_years(visit):
    listing("晴川大學 啟航招生甲組", "晴川大學 資訊工程學系甲組")
    client, intake = visit(person("office")), named("啟航招生甲組")
    assert [row.department for row in table_rows(client.get("/catalogue/"))] == [intake]
    client.post(f"/catalogue/{intake.id}/", {"subdomain": "041"})
    review.correct_traits(named("資訊工程學系"), {"college": "電資學院"}, "")
    listing("晴川大學 啟航招生甲組", "晴川大學 資訊工程學系乙組", year=2025)
    assert stored(2025, "subdomain college field_source") == ["041,管理學院,corrected", "061,電資學院,catalogue"]
    assert not table_rows(client.get("/catalogue/"))


def test_a_subdomain_comes_from_the_list_and_its_domain_follows(visit):
    listing("晴川大學 資訊工程學系甲組")
    client, address = visit(person("office")), f"/catalogue/{named('資訊工程學系甲組').id}/"
    before = stored(columns="subdomain domain")
    assert client.post(address, {"subdomain": "any text"}).context["form"].errors
    assert stored(columns="subdomain domain") == before
    client.post(address, {"subdomain": "041", "city": "台中市"})
    assert stored(columns="subdomain domain") == ["041,商業、管理及法律"] != before
    assert named("資訊工程學系甲組").city == "臺中市"


def test_a_corrected_test_site_reaches_every_year(visit):
    load(
        {"c.csv": "year,applicant,location,institution,department\n2023,1,某某高中,Us,Law\n2024,1,某某高中,Us,Law"},
        institution="Us",
    )
    visit(person("office")).post("/catalogue/places/", {"place": Place.objects.get().id, "county": "台中"})
    assert stored(2023, "location") == stored(2024, "location") == ["臺中市"]


def test_a_rename_is_suggested_and_once_linked_carries_its_history(visit):
    files = synthetic.simulate(SMALL).undecided()
    renamed = (
        (files.choices["year"] == 2026)
        & (files.choices["department"] == "中國文學學系")
        & (files.choices["institution"] == synthetic.OURS)
    )
    load(
        synthetic_files(files)
        | {
            "choices.csv": files.choices.assign(
                department=files.choices["department"].mask(renamed, "中國文學與創作學系")
            ),
            "quotas.csv": files.quotas.query("year < 2026"),
        }
    )
    new, before = named("中國文學與創作學系"), train(method="paper")
    assert before.rankings.get(department=new, method="paper").gap == "no_history"
    [pair] = review.suggestions().departments
    old, suggested = pair.earlier, pair.later
    assert (old.subject.name, suggested.subject) == ("中國文學學系", new)
    client = visit(person("office"))
    assert "115–115" in client.get("/catalogue/links/", headers={"Accept-Language": "zh-TW"}).text
    client.post("/catalogue/links/", {"earlier": old.subject.id, "later": new.id})
    assert is_stale(before)
    after = train(method="paper")
    assert after.rankings.get(department=new, method="paper").gap == ""
    inherited = after.rankings.get(department=new, method="pooled").summary.backtest
    assert (
        inherited.offers
        == Choice.objects.filter(year=2025, department=old.subject, offered=True).values("applicant").distinct().count()
    )
    assert rivals_report(2026, new.id).contest_years == (2023, 2024, 2025)

    publishing.publish(after, "")
    member, old_page = visit(person("member", new)), f"/departments/{old.subject.id}/2025/"
    assert old_page in member.get(f"/departments/{new.id}/2026/").text
    assert f"/departments/{new.id}/2026/" in member.get(old_page).text
    load({"2026.csv": f"applicant,department\n1,{old.subject.name}"})  # so it goes on, with a committee of its own
    assert member.get(old_page).status_code == 404

    client = visit(User.objects.get(role="office"))
    assert "circle" in client.post("/catalogue/links/", {"earlier": new.id, "later": old.subject.id}).text
    client.post("/catalogue/links/", {"unlink": Link.objects.get().id})
    assert not Link.objects.exists()


def test_a_merged_school_keeps_its_departments_lineages():
    listing("晴川大學 資訊工程學系", "國立雲嶺大學 電機工程學系", year=2023)
    listing("晴川大學 資訊工程學系", "國立雲嶺澄湖大學 電機工程學系")
    assert load_market(2024).departments["lineage"].nunique() == 3
    [pair] = review.suggestions().schools
    old, new = pair.earlier, pair.later
    review.link_schools(old.subject, new.subject, "")
    assert load_market(2024).departments["lineage"].nunique() == 2
    with pytest.raises(Refused):
        review.link_schools(Institution.objects.get(id=new.subject.id), old.subject, "")


def test_two_schools_that_both_have_applicants_are_linked_only_once_that_is_confirmed(visit):
    listing("晴川大學 資訊工程學系", "國立雲嶺大學 電機工程學系", "松濤大學 電機工程學系")
    first, second = Institution.objects.filter(ours=False)
    client, form = visit(person("office")), {"school": first.id, "successor": second.id}
    assert "both have applicants in 2024" in client.post("/catalogue/links/", form).text
    assert not Institution.objects.exclude(successor=None).exists()
    client.post("/catalogue/links/", form | {"confirmed": ""})
    assert Institution.objects.get(id=first.id).successor == second
