"""What the office should look over, and its corrections to the catalogue."""

from collections import defaultdict
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max, Min
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue import traits
from admissions.catalogue.links import current_schools
from admissions.catalogue.names import stem
from admissions.core.errors import Refused
from admissions.models import Choice, Department, Institution, Link, Place, Site, Source, Spelling

LEAST_LIKENESS = 0.6


def applications() -> dict[int, int]:
    """How many choices each department has had, over all years."""
    return dict(Choice.objects.values_list("department").annotate(Count("id")).order_by())


def _changed(actor: str, subject: str) -> None:
    Site.advance(catalogue=True)
    audit.record(actor, audit.Action.CORRECTED, subject)


@transaction.atomic
def correct_traits(department: Department, changes: dict[str, str], actor: str) -> None:
    """An empty value gives that trait back to the catalogue."""
    _changed(actor, f"{department.institution} {department}")
    department.refresh_from_db()
    department.corrected = {name: value for name, value in (department.corrected | changes).items() if value}
    department.save(update_fields=["corrected"])
    traits.refresh()


@transaction.atomic
def correct_place(place: Place, county: str, actor: str) -> None:
    _changed(actor, place.name)
    place.county, place.source = county, Source.CORRECTED
    place.save()


@transaction.atomic
def link(earlier: Department, later: Department, actor: str) -> None:
    if earlier == later or earlier.institution.ours != later.institution.ours:
        raise Refused(_("A link joins two different departments, either both ours or both rivals'."))
    _changed(actor, f"{earlier} → {later}")
    Link.objects.get_or_create(earlier=earlier, later=later)


@transaction.atomic
def unlink(existing: Link, actor: str) -> None:
    _changed(actor, f"{existing.earlier} ↛ {existing.later}")
    existing.delete()


@transaction.atomic
def link_schools(earlier: Institution, later: Institution | None, actor: str) -> None:
    """With no `later`, the school stands alone again."""
    _changed(actor, f"{earlier} → {later or '–'}")
    earlier.successor = None
    earlier.save(update_fields=["successor"])
    if later and (earlier.ours or current_schools()[later.id] == earlier):
        raise Refused(_("A school cannot become itself, and ours cannot become a rival."))
    earlier.successor = later
    earlier.save(update_fields=["successor"])


class Span(NamedTuple):
    """A department or a school, with the first and last year in which it was listed."""

    subject: Department | Institution
    first: int
    last: int


def suggestions() -> tuple[list[tuple[Span, Span]], list[tuple[Span, Span]]]:
    """Likely links between departments, ours first, and between schools: one ends as a similar name begins."""
    spans = Spelling.objects.values_list("department").annotate(Min("year"), Max("year")).order_by()
    years = sorted(Spelling.objects.values_list("year", flat=True).distinct())
    following = dict(pairwise(years))
    departments, schools = Department.objects.prefetch_related("institution").in_bulk(), current_schools()
    by_school: dict[int, list[tuple[Department, int, int]]] = defaultdict(list)
    ends: dict[Institution, list[int]] = defaultdict(list)
    for number, first, last in spans:
        department = departments[number]
        by_school[schools[department.institution_id].id].append((department, first, last))
        ends[department.institution] += first, last
    linked, counts = set(Link.objects.values_list("earlier", "later")), applications()
    pairs = [
        (Span(old, *old_years), Span(new, *new_years))
        for group in by_school.values()
        for old, *old_years in group
        if old_years[1] in following
        for new, *new_years in group
        if new_years[0] == following[old_years[1]]
        and (old.id, new.id) not in linked
        and old.key != new.key
        and _alike(stem(old.name), stem(new.name))
    ]
    pairs.sort(
        key=lambda pair: (not departments[pair[1].subject.id].institution.ours, -counts.get(pair[1].subject.id, 0))
    )
    school_spans = [Span(school, min(found), max(found)) for school, found in ends.items()]
    return pairs, [
        (old, new)
        for old in school_spans
        for new in school_spans
        if new.first == following.get(old.last)
        and schools[old.subject.id] == old.subject
        and _alike(_proper(old.subject.key), _proper(new.subject.key))
    ]


def _proper(school: str) -> str:
    for common in ("科技大學", "技術學院", "大學", "學院", "universidad", "university"):
        school = school.replace(common, "")
    return school


def _alike(a: str, b: str) -> bool:
    return a in b or b in a or SequenceMatcher(None, a, b).ratio() >= (0.8 if a.isascii() else LEAST_LIKENESS)
