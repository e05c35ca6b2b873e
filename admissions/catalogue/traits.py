"""Give every department its six traits.

In order of trust: set by hand, given by a catalogue, the parent's, a namesake's in the same school, then guessed from
similar names. City, sector and kind fall back on the rest of the school.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from admissions.catalogue import taiwan
from admissions.catalogue.names import base_name, key, stem
from admissions.catalogue.similar import nearest
from admissions.models import Department, Source
from modeling.market import TRAITS

FIELD = ("college", "domain", "subdomain")
SCHOOL = ("city", "sector", "kind")
DERIVED = (*TRAITS, "source", "similar_to", "parent_id")


def resolve(departments: list[Department]) -> list[Department]:
    """Derive the traits of all departments in place, and return those that changed."""
    before = [[getattr(department, name) for name in DERIVED] for department in departments]
    by_key = {(d.institution_id, d.key): d for d in departments}
    listed = sorted((d for d in departments if d.given), key=lambda d: d.key)
    namesakes = {(d.institution_id, stem(d.name)): d for d in listed if base_name(d.name) == d.name}
    namesakes = {(d.institution_id, stem(d.name)): d for d in listed} | namesakes
    schools = _commonest(((d.institution_id, d.given) for d in listed), SCHOOL)
    fields = _commonest(((d.given.get("subdomain"), d.given) for d in listed), FIELD)

    for department in departments:
        base = base_name(department.name)
        parent = by_key.get((department.institution_id, key(base))) if base != department.name else None
        department.parent_id = parent.id if parent and parent is not department else None
        relative = parent if parent and parent.given else namesakes.get((department.institution_id, stem(base)))
        inherited = {} if relative is None or department.given.get("subdomain") else relative.given
        campus = taiwan.county_of(department.name.removeprefix(base)) if "校" in department.name else ""
        by_hand = (parent.corrected if parent else {}) | department.corrected
        traits = (taiwan.school_traits(department.institution.name) if listed else {}) | schools.get(
            department.institution_id, {}
        )
        traits |= inherited | ({"city": campus} if campus else {}) | department.given | by_hand
        for name in TRAITS:
            setattr(department, name, traits.get(name, ""))
        known = Source.CATALOGUE if department.subdomain else Source.UNKNOWN
        department.source, department.similar_to = Source.CORRECTED if "subdomain" in by_hand else known, ""

    unknown = [d for d in departments if d.source == Source.UNKNOWN]
    catalogue = [(d.name, d.given["subdomain"]) for d in listed if "subdomain" in d.given]
    if unknown and catalogue:
        for department, guess in zip(unknown, nearest([d.name for d in unknown], catalogue), strict=True):
            if guess:
                (department.subdomain, department.similar_to), department.source = guess, Source.INFERRED
    for department in departments:
        if code := department.subdomain:
            usual = fields.get(code, {})
            department.domain = department.domain or usual.get("domain") or taiwan.DOMAINS.get(code[:2], "")
            department.college = department.college or usual.get("college") or taiwan.COLLEGES.get(code, "")
    return [d for d, old in zip(departments, before, strict=True) if old != [getattr(d, name) for name in DERIVED]]


def _commonest(groups: Iterable[tuple[object, dict[str, str]]], names: tuple[str, ...]) -> dict[object, dict[str, str]]:
    counts: dict[object, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for group, traits in groups:
        for name in names:
            if name in traits:
                counts[group][name][traits[name]] += 1
    return {group: {name: c.most_common(1)[0][0] for name, c in found.items()} for group, found in counts.items()}


def save(departments: Iterable[Department]) -> None:
    fields = [*TRAITS, "source", "similar_to", "parent", "given", "corrected"]
    Department.objects.bulk_create(departments, 500, update_conflicts=True, update_fields=fields, unique_fields=["id"])


def refresh() -> list[Department]:
    """Derive and store every department's traits. The caller holds the site's lock."""
    changed = resolve(list(Department.objects.prefetch_related("institution").order_by("id")))
    save(changed)
    return changed
