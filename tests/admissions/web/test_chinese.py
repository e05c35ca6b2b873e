"""What a reader of Chinese is shown, on every page and in every download."""

import io
import re
from urllib.parse import unquote

import pandas as pd
from django.utils import translation

from admissions.imports.understand.headers import Vocabulary
from admissions.models import Applicant, Year
from admissions.web.wording import column_label
from tests.support.addresses import addresses
from tests.support.office import load, stored
from tests.support.pages import figures, table_rows, words_of

OUT_OF_PLACE = re.compile(
    r"准考證|志願清單|報名人次|適配等級|評比名次|獲得名額|名單人數|名額規劃|訓練|競爭對手|我方|十年中有九年|再多也不夠|%%|%\("
    r"|\b(?:accepted|waitlisted|rejected|choice|paper)\b|(?<![\w.,])20[23]\d(?![\w.,])"
)


def shown_in(response):
    kind = response.get("Content-Type", "")
    name = unquote(response.get("Content-Disposition", ""))
    if "spreadsheetml" in kind:
        sheets = pd.read_excel(io.BytesIO(response.content), None, header=None)
        return name + " ".join(
            title + sheet.to_csv(index=False, header=False, sep=" ") for title, sheet in sheets.items()
        )
    if "csv" in kind:
        return name + response.text.replace(",", " ")
    charts = [figure.to_dict() for figure in figures(response)]
    labels = [trace.get(key, "") for chart in charts for trace in chart["data"] for key in ("name", "text", "x")]
    response.content = re.sub(r"<script.*?</script>", "", response.text, flags=re.DOTALL)
    return f"{words_of(response)} {labels}"


def test_pages_and_downloads_use_the_offices_words_and_roc_years(university, visit):
    client, found, seen = visit(university.admin), {}, 0
    for name, address in addresses(university.mine.id, 2025).items():
        response = client.get(address, HTTP_ACCEPT_LANGUAGE="zh-TW")
        if not name.startswith("api") and response.status_code == 200 and name != "health":
            seen += 1
            if words := set(OUT_OF_PLACE.findall(shown_in(response))):
                found[name] = words
    assert (found, seen > 55) == ({}, True)


def test_a_download_in_chinese_loads_again_as_it_was(university, visit):
    before = stored(2025)
    content = visit(university.office).get("/years/2025/choices.csv", HTTP_ACCEPT_LANGUAGE="zh-TW").content
    [summary] = load({"again.csv": content}).preview.years
    assert (summary.year, summary.choices.changed, summary.choices.added, stored(2025)) == (2025, 0, 0, before)


def test_new_and_old_headers_load():
    with translation.override("zh-hant"):
        headers = {column_label(name): name for name in ("applicant", "offered", "enrolled")}
    headers |= {"准考證號": "applicant", "獲得名額": "offered", "就讀": "enrolled"}
    assert len(headers) == 6
    assert {header: Vocabulary({}).meaning(header).column for header in headers} == headers


def test_the_manuals_are_in_the_pages_in_the_readers_language(university, visit):
    for user, title in [(university.member, "招生委員手冊"), (university.office, "招生組手冊")]:
        client = visit(user)
        page = client.get("/manual/", follow=True, HTTP_ACCEPT_LANGUAGE="zh-TW")
        assert (f">{title}</h1>" in page.text, "語言模型" in page.text) == (True, True)
    links = set(re.findall(r'href="(/manual/[\w-]+/)', page.text + client.get("/manual/office/").text))
    assert {client.get(link).status_code for link in links} == {200}
    assert client.get("/manual/nothing/").status_code == 404


def test_an_applicant_is_found_as_the_list_shows_them(university, visit):
    person = Applicant.objects.filter(year=2026, choices__department=university.mine).first()
    page = visit(university.member).get(
        f"/departments/{university.mine.id}/2026/", {"q": f"{person.number}\u3000{person.name}"}
    )
    assert [row.number for row in table_rows(page)] == [person.number]


def test_a_search_of_our_departments_stays_there(university, visit):
    assert 'name="ours"' in visit(university.office).get("/catalogue/", {"ours": 1}).text


def test_stripping_takes_the_roc_year(university, visit):
    client = visit(university.office)
    for typed, is_stripped in [("113", False), ("x", False), ("114", True)]:
        client.post("/years/2025/anonymise/", {"confirm": typed})
        assert Year.objects.get(year=2025).anonymous == is_stripped
