"""The report beside a season that is counted here, from its files, in plain Python."""

import io
from collections import Counter

import pandas as pd

from admissions.models import Department, Link, Site
from admissions.reports.annual.units import AnnualReport
from modeling import synthetic
from tests.support.markets import SMALL
from tests.support.office import load, person, synthetic_files
from tests.support.pages import words_of

FILES = synthetic.simulate(SMALL, seed=5).since(2025).with_high_schools()
LISTS = "考號,學校,學系\n" + "".join(
    f"{number},晴川大學,{name}\n" for number in range(1, 6) for name in ("法律學系", "會計學系")
)
QUOTAS = "學系,招生名額\n法律學系,2\n會計學系,2"


def counted(year, departments):
    rows = (
        FILES.choices[FILES.choices["year"] == year]
        .astype(object)
        .where(lambda rows: rows.notna(), None)
        .to_dict("records")
    )
    ours = [row for row in rows if row["institution"] == synthetic.OURS and row["department"] in departments]
    regular = [row for row in ours if not row["pool"]]
    quotas = {
        row.department: row.quota
        for row in FILES.quotas.itertuples()
        if (row.year, row.pool) == (year, "") and row.department in departments
    }
    placed = Counter(row["department"] for row in regular if row["enrolled"])
    stayed = Counter(row["department"] for row in regular if row["enrolled"] and not row["gave_up"])
    figures = {
        "screened": len(regular),
        **{
            step: sum(row[step] == 1 for row in regular)
            for step in ("paid", "attended", "offered", "gave_up", "registered")
        },
        "listed": sum(row["decision"] in ("accepted", "waitlisted") for row in regular),
        "placed": placed.total(),
        "quota": sum(quotas.values()),
        "empty": sum(quota - placed[name] for name, quota in quotas.items()),
        "flow_back": sum(quota - stayed[name] for name, quota in quotas.items()),
        "placed_extra": sum(row["enrolled"] == 1 for row in ours if row["pool"]),
    }
    came = {row["applicant"] for row in ours if row["enrolled"]}
    lost = {row["applicant"] for row in ours if row["offered"]} - came
    went = {row["applicant"]: row for row in rows if row["enrolled"]}
    origins = {}
    for field, column in {"high_schools": "high_school", "counties": "location"}.items():
        home = {row["applicant"]: row[column] for row in ours}
        origins[field] = {
            name: [count, sum(home[each] == name for each in came)] for name, count in Counter(home.values()).items()
        }
    depth = max((row["position"] for row in regular if row["enrolled"] and row["decision"] == "waitlisted"), default=0)
    return figures, depth, [went.get(each) for each in lost], origins


def test_every_number_of_every_unit_and_year(visit):
    load(synthetic_files(FILES))
    ours = list(Department.objects.filter(institution__ours=True).order_by("name"))
    for department, college in zip(ours, ["甲學院", "甲學院", "乙學院", ""], strict=True):
        Department.objects.filter(id=department.id).update(college=college)
    Site.advance(catalogue=True)
    units = {"university": ours, "college:甲學院": ours[:2], "college:": ours[3:]} | {
        f"department:{each.id}": [each] for each in ours
    }
    client = visit(person("office"))
    for key, departments in units.items():
        report = client.get("/api/years/2026/report/", {"unit": key}).json()
        assert [each["year"] for each in report["years"]] == [2025, 2026]
        for found in report["years"]:
            figures, depth, destinations, origins = counted(found["year"], {each.name for each in departments})
            is_department = key.startswith("department")
            assert found["figures"] == figures | {"depth": depth if is_department else None}
            name = "{institution} {department}" if is_department else "{institution}"
            assert found["lost_to"] == Counter(name.format(**row) if row else "" for row in destinations)
            assert {field: found[field] for field in origins} == origins

    names = {each.name for each in ours}
    now, before = counted(2026, names)[0], counted(2025, names)[0]
    words = words_of(client.get("/years/2026/report/"))
    assert f"from {before['screened']:,} to {now['screened']:,}." in words
    assert (
        f"{now['flow_back']} seats flow back to the summer's channel, against {before['flow_back']} last year." in words
    )
    sheets = pd.read_excel(io.BytesIO(client.get("/years/2026/report.xlsx").content), None)
    whole = sheets["Funnel and seats"].query("College == 'All' and Year == 2026").iloc[0]
    assert (whole["Registered"], whole["Seats that flow back"]) == (now["registered"], now["flow_back"])
    assert len(sheets["Funnel and seats"]) == 2 * (1 + 3 + 4)
    for title in ("High schools", "Counties"):
        rows = sheets[title].query("College == 'All' and Year == 2026")
        assert rows["Placed"].sum() == now["placed"] + now["placed_extra"]
    lost = sheets["Where those we lost went"].query("Department == @ours[0].name and Year == 2025")
    assert lost["People lost"].sum() == len(counted(2025, {ours[0].name})[2])


def known_steps(key="university"):
    figures = AnnualReport(2026).of_unit(key).now.figures
    return {name: value for name in figures.__struct_fields__ if (value := getattr(figures, name)) is not None}


def test_a_step_that_is_not_wholly_loaded_is_unknown_and_so_is_every_sum_of_it(visit):
    load({"2026 lists.csv": LISTS, "2026 quotas.csv": QUOTAS}, institution="晴川大學")
    law = f"department:{Department.objects.get(name='法律學系').id}"
    assert known_steps() == {"screened": 10, "quota": 4}
    load({"2026.csv": "考號,學系,已繳費\n1,法律學系,否"})
    assert "paid" not in known_steps(law)
    load({"2026.csv": "考號,學系,已繳費\n" + "".join(f"{number},法律學系,是\n" for number in range(2, 6))})
    load({"2026.csv": "考號,學系,甄試結果\n2,法律學系,正取1\n3,法律學系,正取2"})
    assert known_steps(law) == {"screened": 5, "paid": 4, "quota": 2}
    load({"2026.csv": "考號,學系,甄試結果\n4,法律學系,備取1\n5,法律學系,備取2"})
    assert (known_steps(law)["listed"], known_steps()) == (4, {"screened": 10, "quota": 4})

    load({"2026.csv": "考號,分發校系\n2,晴川大學 法律學系\n5,晴川大學 法律學系"})
    steps = known_steps(law)
    assert (steps["placed"], steps["empty"], steps["depth"]) == (2, 0, 2)
    assert steps.keys().isdisjoint({"attended", "gave_up", "flow_back", "registered"})
    now = AnnualReport(2026).of_unit(law).now
    assert (now.lost_to, now.high_schools, now.counties) == (None, None, None)
    client = visit(person("office"))
    words = words_of(client.get("/years/2026/report/"))
    assert all(text in words for text in ("Registered Unknown", "Last year is not on file", "is not known until"))
    sheet = pd.read_excel(io.BytesIO(client.get("/years/2026/report.xlsx").content), "Funnel and seats")
    assert set(sheet["Registered"]) == {"Unknown"}
    assert client.get("/years/2026/report/", {"unit": "college:nowhere"}).status_code == 404


def test_a_renamed_department_keeps_its_past():
    load({"2025 lists.csv": LISTS.replace("法律學系", "法學系"), "2026 lists.csv": LISTS}, institution="晴川大學")
    earlier, later = (Department.objects.get(name=name) for name in ("法學系", "法律學系"))
    assert len(AnnualReport(2026).of_unit(f"department:{later.id}").years) == 1
    Link.objects.create(earlier=earlier, later=later)
    assert [each.year for each in AnnualReport(2026).of_unit(f"department:{later.id}").years] == [2025, 2026]
