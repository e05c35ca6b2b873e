"""What the office should look over, and its corrections to the catalogue."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from django.db import transaction
from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue import traits
from admissions.catalogue.links import ancestors_of, current_schools
from admissions.catalogue.names import stem
from admissions.core.calendar import local_year
from admissions.core.errors import Refused
from admissions.models import Choice, Department, Institution, Link, Place, Site, Source, Spelling
from admissions.models.audit import Fact
from admissions.storage.memos import remembered
from admissions.storage.slow_work import before_reading_a_year

LEAST_LIKENESS = 0.6
# With so few letters to choose from, unrelated names in the Latin alphabet have more in common than Chinese ones.
LEAST_LATIN_LIKENESS = 0.8
WORDS_FOR_SCHOOL = ("科技大學", "技術學院", "大學", "學院", "universidad", "university")


@dataclass(frozen=True)
class Span[Subject: (Department, Institution)]:
    """A department or a school, with the first and last year in which it was listed."""

    subject: Subject
    first: int
    last: int


@dataclass(frozen=True)
class SuggestedLink[Subject: (Department, Institution)]:
    """`earlier` was last listed just before `later` was first listed, and their names are alike."""

    earlier: Span[Subject]
    later: Span[Subject]


@dataclass(frozen=True)
class Suggestions:
    """Likely renames. Our own departments come first, then those with most applications."""

    departments: list[SuggestedLink[Department]]
    schools: list[SuggestedLink[Institution]]


def applications_by_department() -> dict[int, int]:
    """Each department's id, with how many choices it has had over all years."""

    def count() -> dict[int, int]:
        before_reading_a_year()
        return dict(Choice.objects.values_list("department").annotate(Count("id")).order_by())

    return remembered("applications", Site.get().revision, count, dict[int, int])


def suggestions() -> Suggestions:
    """Likely links between departments and between schools: one ends as a similar name begins."""
    years = sorted(Spelling.objects.values_list("year", flat=True).distinct())
    next_year = dict(pairwise(years))  # among those with data, which may have gaps
    departments = _spans(Department.objects.select_related("institution"), "spellings__year", years)
    schools = _spans(Institution.objects.all(), "departments__spellings__year", years)
    schools_today = current_schools()
    return Suggestions(
        departments=_suggest_departments(departments, next_year, schools_today),
        schools=_suggest_schools(schools, next_year, schools_today),
    )


def _spans[Subject: (Department, Institution)](
    subjects: QuerySet[Subject], path_to_year: str, years: list[int]
) -> list[Span[Subject]]:
    """Of those that began or ended within the `years`. The others, which are most, cannot have been renamed."""
    listed = subjects.annotate(first=Min(path_to_year), last=Max(path_to_year))
    changed = listed.filter(Q(first__in=years[1:]) | Q(last__in=years[:-1]))
    return [Span(subject, subject.first, subject.last) for subject in changed.order_by("id")]


def _suggest_departments(
    spans: list[Span[Department]], next_year: dict[int, int], schools_today: dict[int, Institution]
) -> list[SuggestedLink[Department]]:
    spans_by_school: dict[Institution, list[Span[Department]]] = defaultdict(list)
    for span in spans:
        spans_by_school[schools_today[span.subject.institution_id]].append(span)
    linked_ids = set(Link.objects.values_list("earlier", "later"))

    suggested = []
    for school_spans in spans_by_school.values():
        for pair in _one_after_another(school_spans, next_year):
            old = pair.earlier.subject
            new = pair.later.subject
            # Where only the school's name changed, a department keeps its history without a link.
            needs_link = (old.id, new.id) not in linked_ids and old.key != new.key
            if needs_link and _alike(stem(old.name), stem(new.name)):
                suggested.append(pair)

    applications = applications_by_department()

    def ours_then_largest(pair: SuggestedLink[Department]) -> tuple[bool, int]:
        department = pair.later.subject
        return not department.institution.ours, -applications.get(department.id, 0)

    return sorted(suggested, key=ours_then_largest)


def _suggest_schools(
    spans: list[Span[Institution]], next_year: dict[int, int], schools_today: dict[int, Institution]
) -> list[SuggestedLink[Institution]]:
    suggested = []
    for pair in _one_after_another(spans, next_year):
        old = pair.earlier.subject
        new = pair.later.subject
        stands_alone = schools_today[old.id] == old
        if stands_alone and _alike(_proper_name(old), _proper_name(new)):
            suggested.append(pair)
    return suggested


def _one_after_another[Subject: (Department, Institution)](
    spans: list[Span[Subject]], next_year: dict[int, int]
) -> list[SuggestedLink[Subject]]:
    """Every pair of which one begins in the year after the other ends."""
    pairs = []
    for earlier in spans:
        if earlier.last in next_year:
            pairs += [SuggestedLink(earlier, later) for later in spans if later.first == next_year[earlier.last]]
    return pairs


def _proper_name(school: Institution) -> str:
    """Without the words that any two schools share."""
    name = school.key
    for word in WORDS_FOR_SCHOOL:
        name = name.replace(word, "")
    return name


def _alike(old_name: str, new_name: str) -> bool:
    if old_name in new_name or new_name in old_name:
        return True
    least_likeness = LEAST_LATIN_LIKENESS if old_name.isascii() else LEAST_LIKENESS
    matcher = SequenceMatcher(None, old_name, new_name)
    return matcher.quick_ratio() >= least_likeness and matcher.ratio() >= least_likeness  # the first is a cheap ceiling


def _record_correction(actor: str, subject: str, facts: Iterable[Fact] = ()) -> None:
    """This takes the site's lock, so a correction calls it before reading anything."""
    Site.advance(catalogue=True)
    audit.record(actor, audit.Action.CORRECTED, subject, facts)


@transaction.atomic
def correct_traits(department: Department, changes: dict[str, str], actor: str) -> None:
    """An empty value gives that trait back to the catalogue."""
    Site.lock()
    department.refresh_from_db()
    before = {trait: getattr(department, trait) for trait in changes}
    _record_correction(actor, f"{department.institution} {department}", audit.changes(before, changes))
    corrected = department.corrected | ({"domain": ""} if "subdomain" in changes else {}) | changes
    department.corrected = {name: value for name, value in corrected.items() if value}
    department.save(update_fields=["corrected"])
    traits.refresh()


@transaction.atomic
def correct_place(place: Place, county: str, actor: str) -> None:
    _record_correction(actor, place.name, audit.changes({"city": place.county}, {"city": county}))
    place.county = county
    place.source = Source.CORRECTED
    place.save()


@transaction.atomic
def link(earlier: Department, later: Department, actor: str) -> None:
    if earlier == later or earlier.institution.ours != later.institution.ours:
        raise Refused(_("A link joins two different departments, either both ours or both rivals'."))
    _record_correction(actor, f"{earlier} → {later}")
    if later.id in ancestors_of(earlier.id):
        text = _("%(earlier)s already continues %(later)s, so this link would make a circle.")
        raise Refused(text % {"earlier": earlier, "later": later})
    Link.objects.get_or_create(earlier=earlier, later=later)


@transaction.atomic
def unlink(existing: Link, actor: str) -> None:
    _record_correction(actor, f"{existing.earlier} ↛ {existing.later}")
    existing.delete()


class BothAreLive(Refused):
    """Two schools that each had applicants in the latest year are probably not one."""

    def __init__(self, earlier: Institution, later: Institution, year: int) -> None:
        text = _(
            "%(earlier)s and %(later)s both have applicants in %(year)s. Linked, they count as one school in every year."
        )
        super().__init__(text % {"earlier": earlier, "later": later, "year": local_year(year)})


@transaction.atomic
def link_schools(earlier: Institution, later: Institution | None, actor: str, is_confirmed: bool = False) -> None:
    """With no `later`, the school stands alone again."""
    _record_correction(actor, f"{earlier} → {later or '–'}")
    # With its old successor out of the way, a chain from `later` that passes through `earlier` ends there.
    earlier.successor = None
    earlier.save(update_fields=["successor"])
    if later and (earlier.ours or current_schools()[later.id] == earlier):
        raise Refused(_("A school cannot become itself, and ours cannot become a rival."))
    if later and not is_confirmed:
        listed = Spelling.objects.filter(department__institution__in=[earlier, later])
        last_years = [year for _id, year in listed.values_list("department__institution").annotate(Max("year"))]
        if len(last_years) == 2 and last_years[0] == last_years[1]:
            raise BothAreLive(earlier, later, last_years[0])
    earlier.successor = later
    earlier.save(update_fields=["successor"])
