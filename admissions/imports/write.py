"""Store what a proposal worked out. The caller holds the site's lock, in a transaction."""

import json
from collections.abc import Mapping

import pandas as pd
from django.db.models import Model

from admissions.catalogue import places, traits
from admissions.catalogue.names import base_name
from admissions.imports import memory, snapshots
from admissions.imports.check.directory import Directory, Entry, is_provisional
from admissions.imports.merge.changes import TableChange, YearChange
from admissions.imports.proposal import Proposal, YearProposal
from admissions.imports.understand.score_sheets import SheetOwner
from admissions.models import (
    Applicant,
    Choice,
    Country,
    Department,
    DepartmentCode,
    Institution,
    Plan,
    Quota,
    Site,
    Source,
    Spelling,
    Undo,
    Upload,
    User,
    Year,
)
from admissions.models.countries import CountryRecord
from admissions.models.plans import Order
from admissions.storage import bulk
from admissions.storage.leftovers import delete_unused_applicants
from admissions.storage.plans import write_order
from modeling.market import TRAITS


def write_proposal(proposal: Proposal, upload: Upload) -> None:
    saved_ids = _write_catalogue(proposal)
    for year in proposal.years:
        if year.country or not year.change.is_empty():
            _write_with_undo(year, saved_ids, upload)
    places.add_new()

    with_new_traits = traits.refresh() if saved_ids or proposal.catalogue else []
    # Earlier runs rest on the traits of the departments that were there before, but not on the new ones.
    new_ids = set(saved_ids.values())
    Site.advance(catalogue=any(department.id not in new_ids for department in with_new_traits))
    if proposal.owner is None:  # what a committee says holds for its own sheet only
        memory.remember(proposal.options, proposal.sheets)
        bulk.insert(DepartmentCode, proposal.codes)
    elif proposal.order:
        _write_plan(proposal.owner, proposal.order, upload.owner)


def _write_with_undo(year: YearProposal, saved_ids: Mapping[int, int], upload: Upload) -> None:
    change = year.change
    before = {
        "snapshot": snapshots.freeze(change.stored.data),
        "country": year.country and Country.record_of(change.year),
    }
    write_year(change, saved_ids, year.country)
    Undo.objects.update_or_create(year_id=change.year, defaults={"upload": upload, **before})


def _write_plan(owner: SheetOwner, order: Order, email: str) -> None:
    author = User.objects.filter(email=email).first()
    plan = Plan.objects.create(
        department=owner.department,
        year=owner.year,
        author=str(author or email),
        by_committee=author is not None and not author.is_office,
        basis=order.basis,
    )
    write_order(plan, order)


def _write_catalogue(proposal: Proposal) -> dict[int, int]:
    """Store what is said about departments, and the new ones that are used. Returns their ids by provisional id."""
    directory = proposal.directory
    described_ids = [change.department_id for change in proposal.catalogue]
    for catalogue_change in proposal.catalogue:
        directory.entries[catalogue_change.department_id].department.given = catalogue_change.given
    stored = [directory.entries[id_].department for id_ in described_ids if not is_provisional(id_)]
    bulk.save(Department, stored, ["given"])

    used_ids = proposal.department_ids_in_use()
    if directory.ours:
        _mark_as_ours(directory.ours)
        used_ids |= _parents_of_our_tracks(directory, directory.ours, used_ids)
    return _create_departments({id_: directory.entries[id_] for id_ in used_ids if is_provisional(id_)})


def _mark_as_ours(school: Institution) -> None:
    Institution.objects.filter(ours=True).exclude(key=school.key).update(ours=False)
    school.ours = True
    school.save()


def _parents_of_our_tracks(directory: Directory, ours: Institution, used_ids: set[int]) -> set[int]:
    """A committee is given a department, so each of our tracks needs one to belong to."""
    our_ids = used_ids.intersection(directory.our_department_ids())
    names = sorted(directory.entries[department_id].department.name for department_id in our_ids)
    return {directory.department_id(ours.name, base_name(name)) for name in names}


def _create_departments(entries: Mapping[int, Entry]) -> dict[int, int]:
    """Returns their ids by provisional id. They are in the order of the names, and not in that of a file's rows."""
    if not entries:
        return {}
    in_order = sorted(entries.values(), key=lambda entry: (entry.school.key, entry.department.key))
    new_schools = {entry.school.key: entry.school for entry in in_order if not entry.school.id}
    Institution.objects.bulk_create(new_schools.values())
    rows = pd.DataFrame(
        [
            (each.school.id, each.department.name, each.department.key, json.dumps(each.department.given))
            for each in in_order
        ],
        columns=["institution_id", "name", "key", "given"],
    )
    not_derived_yet = dict.fromkeys([*TRAITS, "similar_to"], "") | {"source": Source.UNKNOWN.value, "corrected": "{}"}
    bulk.insert(Department, rows.assign(**not_derived_yet))
    ids = {(school_id, key): id_ for id_, school_id, key in Department.objects.values_list("id", "institution", "key")}
    return {provisional_id: ids[entry.school.id, entry.department.key] for provisional_id, entry in entries.items()}


def write_year(change: YearChange, saved_ids: Mapping[int, int], country: CountryRecord | None) -> None:
    """`saved_ids` gives the real id of each department that has a provisional one in `change`."""
    year = change.year
    row_ids = change.stored.row_ids
    _write_applicants(_rows_to_store(change.applicants, row_ids.applicants, year))

    choices = _with_saved_ids(_rows_to_store(change.choices, row_ids.choices, year), saved_ids)
    choices = _with_applicant_ids(choices, year).sort_values(["applicant_id", "department_id", "entry"])
    choices = choices.drop(columns="entry")
    _replace_rows(Choice, choices, removed_ids=row_ids.choices.reindex(change.choices.removed.index))

    by_department = [(Quota, change.quotas, row_ids.quotas), (Spelling, change.spellings, row_ids.spellings)]
    for model, table, ids in by_department:
        rows = _with_saved_ids(_rows_to_store(table, ids, year), saved_ids).sort_values("department_id")
        _replace_rows(model, rows, removed_ids=ids.reindex(table.removed.index))

    if not change.applicants.removed.empty:
        delete_unused_applicants(year)
    if country:
        Country.store(year, country)
    Year.record_change(year, of_inputs=change.changes_inputs() or country is not None)


def _rows_to_store(table: TableChange, row_ids: pd.Series, year: int) -> pd.DataFrame:
    """The changed and the added rows. `id` is NaN for those that the database does not have yet."""
    rows = pd.concat([table.changed_to, table.added])
    ids = row_ids.reindex(rows.index).to_numpy(float)
    return rows.reset_index().assign(year=year, id=ids)


def _with_saved_ids(rows: pd.DataFrame, saved_ids: Mapping[int, int]) -> pd.DataFrame:
    department_ids = rows["department_id"]
    return rows.assign(department_id=department_ids.map(saved_ids).fillna(department_ids).astype(int))


def _with_applicant_ids(choices: pd.DataFrame, year: int) -> pd.DataFrame:
    ids_by_number = bulk.read(Applicant.objects.filter(year=year), "number", "id").set_index("number")["id"]
    return choices.assign(applicant_id=choices["number"].map(ids_by_number)).drop(columns="number")


def _write_applicants(rows: pd.DataFrame) -> None:
    """In place, since choices, scores and plans refer to them."""
    rows = rows.sort_values("number")
    bulk.update(Applicant, _already_stored(rows))
    bulk.insert(Applicant, _not_stored_yet(rows))
    bulk.analyse(Applicant)


def _replace_rows(model: type[Model], rows: pd.DataFrame, removed_ids: pd.Series) -> None:
    """Nothing refers to these rows, so the changed ones are taken out and put back under the same ids.

    That lets a placement move from one choice to another without the applicant being enrolled twice on the way.
    """
    changed = _already_stored(rows)
    bulk.delete(model, [*changed["id"], *removed_ids])
    bulk.insert(model, changed)
    bulk.insert(model, _not_stored_yet(rows))
    bulk.analyse(model)


def _already_stored(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["id"].notna()].astype({"id": int})


def _not_stored_yet(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["id"].isna()].drop(columns="id")
