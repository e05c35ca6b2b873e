"""Work out everything that an upload would do, without writing anything."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from admissions.catalogue.names import school_key
from admissions.core import formats
from admissions.imports import checks, limits, screening, state
from admissions.imports.merge import Incoming, keep_corrections, merge
from admissions.imports.reading import Reading
from admissions.imports.register import Register
from admissions.imports.report import Report
from admissions.imports.state import Change, numbers
from admissions.imports.summary import summarise
from admissions.imports.understand.headers import Vocabulary
from admissions.models import HeaderAlias, Quota, Site, Spelling, Year
from admissions.models.previews import Preview, UploadOptions
from modeling.market import TRAITS


@dataclass
class Plan:
    options: UploadOptions
    revision: int = field(default_factory=lambda: Site.get().revision)
    register: Register = field(default_factory=Register)
    report: Report = field(default_factory=Report)
    sheets: list[dict[str, Any]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    years: list[dict[str, Any]] = field(default_factory=list)
    given: dict[int, dict[str, str]] = field(default_factory=dict)  # the catalogue's new word on each department

    @property
    def blocked(self) -> bool:
        return self.report.has_errors or (self.report.has_conflicts and not self.options.skip_conflicts)

    def preview(self) -> Preview:
        added = sum(number < 0 for number in self.given)
        plain = {
            "blocked": self.blocked,
            "institution": self.register.ours.name if self.register.ours else "",
            "sheets": self.sheets,
            "messages": list(self.report.messages.values()),
            "years": self.years,
            "catalogue": {"added": added, "changed": len(self.given) - added},
        }
        return formats.from_plain(plain, Preview)


def make_plan(
    files: Iterable[tuple[str, bytes]], count: int, options: UploadOptions, done: Callable[[float], None]
) -> Plan:
    """`done` is told the share of the work that is finished."""
    plan = Plan(options)
    mapped = dict(HeaderAlias.objects.values_list("header", "column")) | options.headers
    reading = Reading(plan.report, Vocabulary(mapped), options.year, plan.sheets)
    for i, (name, content) in enumerate(files, 1):
        reading.open(name, content)
        done(0.3 * i / count)
    schools = [school.name for school in plan.register.schools.values()] + [options.institution] * bool(
        options.institution
    )
    frames = reading.frames(schools, lambda share: done(0.3 + 0.3 * share))
    years = sorted({int(year) for name in Incoming._fields for year in frames[name]["year"].dropna().unique()})
    if options.year and years and options.year not in years:
        plan.report.add("other_year", options.year)
    _settle_institution(plan, frames, needed=bool(years))
    if plan.report.has_errors:
        return plan

    frames = {name: plan.register.identify_rows(frames[name]) for name in ("programmes", *Incoming._fields)}
    screening.check_schoolless(plan.report, frames)
    _plan_catalogue(plan, frames.pop("programmes"))
    for rows in frames.values():
        plan.report.add_cell_problems(rows[rows["year"].isna()])
    for i, year in enumerate(years, 1):
        _plan_year(plan, year, Incoming(*(rows[rows["year"] == year] for rows in frames.values())))
        done(0.6 + 0.4 * i / len(years))
    return plan


def _settle_institution(plan: Plan, frames: dict[str, pd.DataFrame], needed: bool) -> None:
    """Ours is the one stated, else the only one with quotas. It can change only while no year has any data."""
    register, with_quotas = plan.register, frames["quotas"]["institution"].dropna()
    named = plan.options.institution or (with_quotas.iloc[0] if with_quotas.map(school_key).nunique() == 1 else "")
    if (
        named
        and register.ours
        and register.school(named) is not register.ours
        and (Spelling.objects.exists() or Quota.objects.exists())
    ):
        plan.report.add("other_institution", register.ours.name)
    elif named:
        register.ours = register.school(named)
    elif needed and not register.ours and not plan.report.has_errors:
        plan.report.add("no_institution")


def _plan_catalogue(plan: Plan, rows: pd.DataFrame) -> None:
    rows = screening.sound(plan.report, rows, ["source", "department_id"], list(TRAITS))
    for number, traits in rows.groupby("department_id")[list(TRAITS)].last().to_dict("index").items():
        stored = plan.register.departments[number][1].given
        given = stored | {name: value for name, value in traits.items() if pd.notna(value)}
        if given != stored or number < 0:
            plan.given[number] = given


def _plan_year(plan: Plan, year: int, incoming: Incoming) -> None:
    report, options, own = plan.report, plan.options, plan.register.own_ids()
    before, ids = state.load(year)
    stored = numbers(before["applicants"])
    if (len(incoming.choices) or len(incoming.placements)) and Year.objects.filter(year=year, anonymous=True).exists():
        report.add("anonymous_year", year)
        return
    incoming, skipped = screening.our_rows(report, plan.register, incoming, before)
    if (incoming.choices.drop_duplicates(["number", "department_id"])["number"].value_counts() > limits.CHOICES).any():
        report.add("too_many_choices", limits.CHOICES, int(incoming.choices["source"].iloc[0]))
        return

    def skip(findings: checks.Findings) -> bool:
        """Report each applicant for their first finding only, and say whether there was any."""
        count = len(skipped)
        for code, found in findings:
            if fresh := set(found) - skipped:
                rows = pd.concat([r.loc[r["number"].isin(fresh), ["number", "source", "row"]] for r in incoming[:2]])
                report.add_rows(code, rows.sort_values(["number", "source", "row"]), "number")
                skipped.update(fresh)
        return len(skipped) > count

    skip(checks.within_files(incoming, [file for file, _ in report.sources], stored))
    while True:
        incoming = incoming.without(skipped)
        after = merge(before, incoming, own, options.remove, skipped)
        kept = keep_corrections(before, after, options.overwrite)
        if not skip(checks.after_merging(incoming, after)):
            break
    if kept:
        report.add("kept_corrections", kept)
    change = Change(year, before, ids, after)
    plan.changes.append(change)
    plan.years.append(summarise(plan.register, change, incoming, after, skipped))
