"""A first year: from a synthetic country's public files, or from our own applicants' lists alone."""

import io
from types import SimpleNamespace

import pandas as pd
import pytest
from django.core.management import call_command
from django.db import transaction

from admissions.imports.undo import undo
from admissions.models import Country, Department, Run, Year
from admissions.runs.outcomes import evaluate_against_outcomes
from admissions.seats import publishing
from modeling import synthetic
from tests.admissions.operations.test_erasure import tables_with
from tests.support.office import exported, found, load, person, read_csv, synthetic_files, train
from tests.support.pages import table_rows, words_of

SIZE = synthetic.Size(departments=10, applications=900, years=2)
PUBLIC, OWN = synthetic.simulate_public_files(SIZE), synthetic.simulate(SIZE)


def export(what, *options):
    call_command("export", what, "--year=2026", *options, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return read_csv(out.getvalue())


def load_public(**changed):
    return load(PUBLIC.by_name() | changed, institution=synthetic.OURS)


def ours():
    return Department.objects.filter(institution__ours=True).order_by("name")


class TestLoading:
    def test_strangers_are_kept_only_as_nameless_lists_whatever_the_order_of_the_rows(self):
        upload, record = load_public(), Country.record_of(2026)
        numbers = PUBLIC.first_stage.groupby("學測應試號碼")["學校名稱"].agg(
            lambda schools: synthetic.OURS in set(schools)
        )
        assert ("nameless_lists" in found(upload), len(record.lists)) == (True, (~numbers).sum())
        assert tables_with(numbers.index[~numbers][0]) == set()
        again = load_public(**{"first_stage_115.csv": PUBLIC.first_stage.sample(frac=1, random_state=0)})
        assert (Country.record_of(2026), Year.objects.get(year=2026).undo.upload != again) == (record, True)

    def test_the_first_days_page_counts_our_applications_and_other_peoples_lists(self, visit):
        load_public()
        rows = PUBLIC.first_stage
        to_us = rows[rows["學校名稱"] == synthetic.OURS]
        strangers = rows["學測應試號碼"].nunique() - to_us["學測應試號碼"].nunique()
        page = visit(person("office")).get("/first-day/").text.replace(",", "")
        assert f"Applications to us: {len(to_us)}. Other people's lists: {strangers}." in page

    def test_a_few_strangers_do_not_replace_the_country_and_an_undo_takes_it_back(self):
        upload = load_public()
        record = Country.record_of(2026)
        rows = f"考號,學校,學系\n1,松濤大學,哲學學系\n2,松濤大學,哲學學系\n3,晴川大學,{ours()[0].name}"
        assert "not_ours" in found(load({"2026.csv": rows}))
        assert Country.record_of(2026) == record
        undo(2025, upload.id, "")
        assert (
            list(Year.objects.values_list("year", flat=True))
            == list(Country.objects.values_list("year", flat=True))
            == [2026]
        )

    def test_a_depth_that_two_rows_disagree_on_is_left_out_and_blocks_nothing(self):
        rows = "學校名稱,校系名稱,分發最低標準\n晴川大學,甲系,備3\n晴川大學,甲系,備5\n晴川大學,乙系,正取\n松濤大學,丙系,備7"
        assert found(load({"114.csv": rows}, institution="晴川大學"))["unclear_public"] == [2, 3]
        assert {each.name: each.last_reached for each in Country.record_of(2025).departments} == {"乙系": 0, "丙系": 7}

    def test_part_of_a_country_is_not_simulated(self):
        stage = PUBLIC.first_stage
        load_public(
            **{
                "first_stage_115.csv": stage[
                    stage["學校名稱"].isin(stage["學校名稱"].unique()[-6:]) | (stage["學校名稱"] == synthetic.OURS)
                ]
            }
        )
        train()
        assert set(export("waitlists", "--all")["institution"]) == {synthetic.OURS}

    def test_a_committee_sees_its_applicants_before_any_run(self, visit):
        load_public()
        client, path = visit(person("member", ours()[0])), f"/departments/{ours()[0].id}/2026/"
        first = table_rows(client.get(path), "applicants_table")[0]
        assert table_rows(client.get(path, {"q": first.number}), "applicants_table") == [first]
        assert "Their choice list" in client.get(f"{path}applicants/{first.id}/").text

    def test_our_own_lists_alone_are_enough(self):
        load(synthetic_files(OWN.since(2026).undecided()))
        run = train()
        assert (run.methods, run.is_untested, train(method="choice").state) == (["market"], True, "failed")
        assert (len(export("waitlists")), export("seats")["expected"].notna().all()) == (SIZE.departments, True)
        load(synthetic_files(OWN.since(2026)))
        assert evaluate_against_outcomes(run)["market"].university.auc > 0.62


@pytest.fixture(scope="class")
def first_year(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        load_public()
        publishing.publish(train(), "")
        mine = ours()[0]
        yield SimpleNamespace(mine=mine, member=person("member", mine), office=person("office"))
        transaction.set_rollback(True)


class TestWithTheWholeCountry:
    def test_the_depths_are_as_good_as_last_years_in_a_country_that_stands_still_and_mostly_in_their_intervals(
        self, first_year
    ):
        everybody = export("waitlists", "--all")
        assert list(everybody)[:8] == [
            "institution",
            "department",
            "quota",
            "reached",
            "low",
            "high",
            "expected",
            "chance_full",
        ]
        assert export("waitlists").equals(everybody[everybody["institution"] == synthetic.OURS].reset_index(drop=True))
        judged = everybody.merge(PUBLIC.answers.set_axis(["institution", "department", "written", "pool"], axis=1))
        truth = judged["written"].str.extract(r"(\d+)")[0].astype(float).fillna(0)
        assert (judged["reached"] - truth).abs().mean() < 1.1 * (judged["last_year"] - truth).abs().mean()
        assert truth.between(judged["low"], judged["high"]).mean() > 0.8

    def test_a_committee_gets_a_ranked_list_with_reasons_and_is_told_that_it_is_untested(self, first_year, visit):
        client, path = visit(first_year.member), f"/departments/{first_year.mine.id}/2026/"
        own = client.get(f"/api{path}waitlists/").json()["own"]
        sentence = f"will probably reach position {own['reached']} ({own['low']} to {own['high']}). Last year it reached position {own['last_year']}."
        for page in ("", "rivals/"):
            assert sentence in words_of(client.get(path + page))
        assert len(table_rows(client.get(f"{path}rivals/"), "depths_table")) == 8
        for page in ("", "plans/", "trust/", "workings/"):
            assert "Untested on your own records" in client.get(path + page).text
        last = table_rows(client.get(path))[-1]
        assert "their strongest alternative" in client.get(f"{path}applicants/{last.applicant_id}/").text
        office = visit(first_year.office)
        assert "Untested on your own records" in office.get("/years/2026/seats/").text
        office.post("/merit-first/", {"merit_first": "on"})
        assert visit(first_year.member).get(f"/api{path}waitlists/").json() == {"own": None, "rivals": []}

    def test_the_planner_works_from_scores(self, first_year):
        season = OWN.choices.query("year == 2026 and institution == @synthetic.OURS and pool == ''")
        load({"scores.csv": season[["year", "applicant", "department", "attended", "total"]]})
        listed = season[season["position"].notna()].groupby("department")
        chosen = export("cutoffs").merge(listed["total"].min().rename("cutoff").reset_index())
        assert chosen["expected"].sum() == pytest.approx(listed["enrolled"].sum().sum(), rel=0.15)

    def test_more_seats_fill_more_and_go_deeper_and_the_same_quota_changes_nothing(self, first_year, visit):
        def effects(quota):
            return (
                visit(first_year.office)
                .get("/api/years/2026/another-quota/", {"department": surest, "quota": quota})
                .json()
            )

        rows = visit(first_year.office).get("/api/years/2026/waitlists/").json()["results"]
        surest, quota = max((row["chance_full"], row["department_id"], row["quota"]) for row in rows)[1:]
        [same], (more, *others) = effects(quota), effects(quota + 15)
        assert (same["new_expected"], same["new_reached"]) == (same["expected"], same["reached"])
        assert 0 < more["new_expected"] - more["expected"] < 15
        assert more["new_chance_full"] < more["chance_full"]
        assert all(each["new_expected"] < each["expected"] for each in others)

    def test_this_years_depths_are_never_an_input_but_decisions_are(self, first_year):
        before = export("waitlists", "--all")
        load({"answers_115.csv": PUBLIC.answers})
        publishing.publish(again := train(), "")
        pd.testing.assert_frame_equal(export("waitlists", "--all"), before)
        pd.testing.assert_frame_equal(exported(again), exported(Run.objects.earliest("id")))

        season = OWN.choices.query(
            "year == 2026 and department == @first_year.mine.name and institution == @synthetic.OURS and pool == ''"
        )
        short = season[["year", "applicant", "department", "decision", "position"]]
        is_cut = (short["decision"] == "waitlisted") & (short["position"] > 3)
        load(
            {
                "decisions.csv": short.assign(
                    decision=short["decision"].mask(is_cut, "rejected"), position=short["position"].mask(is_cut)
                )
            }
        )
        publishing.publish(train(), "")
        assert export("waitlists").set_index("department").loc[first_year.mine.name, "high"] <= 3
