"""Work out everything that an upload would do, without writing anything. A preview and an import both start here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import pandas as pd
from msgspec import structs

from admissions.catalogue.names import key
from admissions.imports import limits, memory
from admissions.imports.check import conflicts, naming, questions, score_sheets, screening
from admissions.imports.check.conflicts import Conflict
from admissions.imports.check.country import lay_over_country
from admissions.imports.check.directory import Directory, is_provisional
from admissions.imports.check.entries import assign_entries
from admissions.imports.check.identified import IdentifiedRecords, YearRecords, identify_departments
from admissions.imports.check.institution import settle_institution
from admissions.imports.check.intake import intake_files
from admissions.imports.check.meanings import (
    with_choices_respelled,
    with_placements_listed,
    with_ranks_as_positions,
    with_statuses_on_our_choices,
)
from admissions.imports.merge.by_hand import keep_corrections
from admissions.imports.merge.changes import YearChange
from admissions.imports.merge.overlay import count_not_in_files, merge_year
from admissions.imports.merge.placements import with_stray_steps
from admissions.imports.merge.year_data import StoredYear, load_year, numbers_of
from admissions.imports.message_log import MessageLog
from admissions.imports.samples import with_understood_rows
from admissions.imports.understand.gather import gather_records
from admissions.imports.understand.headers import COLUMNS
from admissions.imports.understand.records import CATALOGUE_COLUMNS, Records
from admissions.imports.understand.score_sheets import SHEET_COLUMNS, SheetOwner
from admissions.imports.understand.survey import Survey
from admissions.models import Country, Institution, Site, Year
from admissions.models.countries import CountryRecord
from admissions.models.plans import Order
from admissions.models.previews import AS_WRITTEN, NotInFiles, SheetSummary, UploadOptions
from admissions.storage import bulk

# The share of the work that each step is taken to be, for the progress bar.
SURVEYING = 0.3
GATHERING = 0.3
MERGING = 0.4

# Is told the share of the work that is finished.
Progress = Callable[[float], None]


@dataclass(frozen=True)
class InputFile:
    name: str
    content: bytes


@dataclass(frozen=True)
class CatalogueChange:
    """A department that is new to the catalogue, or whose traits change. `given` is all that is then said about it."""

    department_id: int
    given: dict[str, str]


@dataclass(frozen=True)
class YearProposal:
    change: YearChange
    skipped_applicants: int
    not_in_files: NotInFiles
    country: CountryRecord | None = None  # if it changes


@dataclass
class Proposal:
    """What an upload would do. It holds for as long as the site's data stays at `revision`.

    A department's score sheet has an `owner` and, unless it gives totals, perhaps an `order` to be saved as a plan.
    """

    options: UploadOptions
    revision: int
    directory: Directory
    log: MessageLog
    sheets: list[SheetSummary]
    owner: SheetOwner | None
    order: Order | None = None
    catalogue: list[CatalogueChange] = field(default_factory=list)
    years: list[YearProposal] = field(default_factory=list)
    codes: pd.DataFrame = field(default_factory=naming.CODES.empty)  # those that are new

    @property
    def changes(self) -> list[YearChange]:
        return [year.change for year in self.years if not year.change.is_empty()]

    def department_ids_in_use(self) -> set[int]:
        """Those that the upload describes, or gives a choice or a quota."""
        described_ids = {change.department_id for change in self.catalogue}
        return described_ids.union(*(change.added_department_ids() for change in self.changes))

    @property
    def blocked(self) -> bool:
        return self.log.has_errors or (self.log.has_conflicts and not self.options.skip_conflicts)


def propose(
    files: Iterable[InputFile],
    file_count: int,
    options: UploadOptions,
    progress: Progress,
    owner: SheetOwner | None = None,
) -> Proposal:
    if owner:
        options = structs.replace(options, year=owner.year, institution="", remove="", overwrite=False)
    revision, log = Site.get().revision, MessageLog()
    answers = memory.answers_for(options)
    meanings = {written: meaning for written, meaning in answers.items() if meaning != AS_WRITTEN}
    vocabulary = memory.vocabulary_for(options, SHEET_COLUMNS if owner else COLUMNS)
    records, sheets = _understand(files, file_count, Survey(log, vocabulary, options, meanings, owner), progress)
    years = [owner.year] if owner else records.years()
    # At one moment, or a year could name a department that another upload has added since the directory was read.
    with bulk.snapshot():
        proposal = Proposal(options, revision, Directory(), log, list(sheets.values()), owner)
        stored_years = [load_year(year) for year in years]

    if options.year and years and options.year not in years:
        log.add("other_year", options.year)
    identified = _identify(proposal, records, meanings)
    del records  # a national file's are large
    if owner:
        identified = score_sheets.keep_own_rows(identified, owner, stored_years[0].data.choices, log)
    else:
        identified = _with_positions(identified, proposal)
    proposal.sheets = with_understood_rows(sheets, identified)
    if owner:
        identified, proposal.order = score_sheets.take_order(identified, answers, log)
    _report_anonymous_years(identified, log)
    if log.has_errors:
        return proposal

    questions.ask_about_schools(identified, proposal.directory, answers, log)
    if not log.has_errors and proposal.directory.our_department_ids():
        questions.ask_about_files(identified, proposal.directory, answers, log)
    asked_ids = questions.ask_about_departments(identified, proposal.directory, answers, log)
    if log.has_errors:
        return proposal
    screening.report_unknown_schoolless(identified, asked_ids, log)
    proposal.catalogue = _catalogue_changes(screening.screen_programmes(identified.programmes, log), proposal.directory)
    screening.report_yearless(identified, log)
    for years_done, stored in enumerate(stored_years, 1):
        if year_proposal := _propose_year(proposal, stored, identified.of_year(stored.year)):
            proposal.years.append(year_proposal)
        progress(SURVEYING + GATHERING + MERGING * years_done / len(years))
    return proposal


def _identify(proposal: Proposal, records: Records, meanings: dict[str, str]) -> IdentifiedRecords:
    directory, log = proposal.directory, proposal.log
    for written in sorted(naming.names_among(records, meanings)):
        log.add("answered", f"{written} → {meanings[key(written)]}")
    records = naming.with_plain_names(records, meanings)
    settle_institution(directory, records, proposal.options.institution, log)
    our_name = directory.ours.name if directory.ours else ""
    stored_names = [directory.entries[each].department.name for each in directory.our_department_ids()]
    records = naming.with_our_departments(records, our_name, stored_names, meanings)
    records, proposal.codes = naming.with_names_from_codes(records, our_name)

    identified = identify_departments(records, directory)
    return replace(identified, choices=with_statuses_on_our_choices(identified.choices, directory.our_department_ids()))


def _with_positions(identified: IdentifiedRecords, proposal: Proposal) -> IdentifiedRecords:
    choices = with_ranks_as_positions(identified.choices, proposal.directory.our_department_ids(), proposal.log)
    return replace(identified, choices=choices)


def _understand(
    files: Iterable[InputFile], file_count: int, survey: Survey, progress: Progress
) -> tuple[Records, dict[int, SheetSummary]]:
    for files_done, file in enumerate(files, 1):
        survey.add_file(file.name, file.content)
        progress(SURVEYING * files_done / file_count)

    schools = list(Institution.objects.values_list("name", flat=True))
    if survey.options.institution:
        schools.append(survey.options.institution)
    records = gather_records(
        survey.take_tables(), schools, survey.log, lambda share: progress(SURVEYING + GATHERING * share)
    )
    return records, survey.sheets


def _report_anonymous_years(records: IdentifiedRecords, log: MessageLog) -> None:
    with_applicants = {*records.choices["year"].dropna().unique(), *records.placements["year"].dropna().unique()}
    for year in Year.objects.filter(anonymous=True).values_list("year", flat=True):
        if year in with_applicants:
            log.add("anonymous_year", year)


def _catalogue_changes(programmes: pd.DataFrame, directory: Directory) -> list[CatalogueChange]:
    last_known_traits = programmes.groupby("department_id")[CATALOGUE_COLUMNS].last()
    changes = []
    for department_id, traits in zip(last_known_traits.index, last_known_traits.to_numpy(object), strict=True):
        given_before = directory.entries[department_id].department.given
        given = given_before | {
            name: value for name, value in zip(CATALOGUE_COLUMNS, traits, strict=True) if pd.notna(value)
        }
        if given != given_before or is_provisional(department_id):
            changes.append(CatalogueChange(department_id, given))
    return changes


def _propose_year(proposal: Proposal, stored: StoredYear, records: YearRecords) -> YearProposal | None:
    """None, with an error in the log, if the year cannot be imported at all."""
    log = proposal.log
    stored_numbers = numbers_of(stored.data.applicants)
    screened = screening.screen_year(records, proposal.directory, stored_numbers, stored.data.quotas.index, log)
    records, country = screened.records, _changed_country(proposal, stored.year, screened)
    if screening.has_overlong_list(records.choices):
        log.add("too_many_choices", limits.CHOICES, log.origins[records.choices["origin_id"].iloc[0]])
        return None

    respelled = with_choices_respelled(records.choices, stored.data.choices, proposal.directory)
    records = with_placements_listed(records, stored.data.choices, proposal.directory, log)
    records = replace(records, choices=assign_entries(records.choices, stored.data.choices))
    found = conflicts.within_upload(records, log.origins)
    if not proposal.options.remove:
        found.append(Conflict("respelled_choice", respelled))
    skipped = screened.unreadable_numbers | conflicts.report(found, records, screened.unreadable_numbers, log)
    return replace(_merge_without_conflicts(proposal, stored, records, skipped), country=country)


def _changed_country(proposal: Proposal, year: int, screened: screening.Screened) -> CountryRecord | None:
    if screened.strangers.empty and screened.public_quotas.empty:
        return None
    stored, applicants = Country.record_of(year), screened.records.choices["number"].nunique()
    wanted = lay_over_country(
        stored, screened.strangers, applicants, screened.public_quotas, proposal.directory, proposal.log
    )
    return None if wanted == stored else wanted


def _merge_without_conflicts(
    proposal: Proposal, stored: StoredYear, records: YearRecords, skipped: set[str]
) -> YearProposal:
    """Some conflicts show only in the merged year. Their applicants are then skipped too, and it is merged again."""
    options = proposal.options
    our_department_ids = proposal.directory.our_department_ids()
    intakes = {} if options.partial_intake else _find_intakes(proposal, stored, records)
    intake_ids = set().union(*intakes.values())
    while True:
        records = records.without_applicants(skipped)
        below = stored.data
        if proposal.owner and options.replace_scores:
            below = replace(below, choices=score_sheets.without_earlier_scores(below.choices, proposal.owner, skipped))
        merged = merge_year(below, records, our_department_ids, intake_ids, options.remove, skipped)
        corrections_kept = keep_corrections(stored.data, merged, options.overwrite)
        found = conflicts.after_merging(records, merged.choices)
        found.append(Conflict("stray_step", with_stray_steps(merged.choices, records, our_department_ids)))
        newly_skipped = conflicts.report(found, records, skipped, proposal.log)
        if not newly_skipped:
            break
        skipped = skipped | newly_skipped
    if corrections_kept:
        proposal.log.add("kept_corrections", corrections_kept)
    for file, department_ids in intakes.items():
        proposal.log.add("whole_intake", len(department_ids), proposal.log.new_origin(file))
    change = YearChange.between(stored, merged.with_spellings_in_use())
    if proposal.owner:
        if earlier := score_sheets.count_earlier_scores(merged.choices, proposal.owner, records.choices):
            proposal.log.add("earlier_scores", earlier)
        return YearProposal(change, len(skipped), NotInFiles(choices=0, applicants=0))
    return YearProposal(change, len(skipped), count_not_in_files(merged, records, skipped))


def _find_intakes(proposal: Proposal, stored: StoredYear, records: YearRecords) -> dict[str, set[int]]:
    quotas = pd.concat([stored.data.quotas.reset_index(), records.quotas])
    seats = quotas[quotas["pool"] == ""].groupby("department_id")["quota"].last()
    return intake_files(records, proposal.log.origins, proposal.directory.our_department_ids(), seats)
