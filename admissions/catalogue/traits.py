"""Give every department its six traits.

In order of trust: set by hand, given by a catalogue, the parent's, a namesake's in the same school, then guessed from
similar names. City, sector and kind fall back on the rest of the school.
"""

from collections import Counter, defaultdict
from operator import attrgetter

from admissions.catalogue import taiwan
from admissions.catalogue.names import base_name, key, stem
from admissions.catalogue.similar import nearest
from admissions.models import Department, Source
from admissions.storage import bulk
from modeling.market import TRAITS

FIELD_TRAITS = ("college", "domain", "subdomain")
SCHOOL_TRAITS = ("city", "sector", "kind")
DERIVED_FIELDS = (*TRAITS, "source", "similar_to", "parent_id")
FORMER_SUBDOMAIN = "former_subdomain"  # in `given`: what an older code suggests, for want of a similar name

# Values by the name of their trait. One that is not known is left out.
Traits = dict[str, str]


class Catalogue:
    """What catalogue files have said, arranged for looking up a department's relatives."""

    def __init__(self, departments: list[Department]) -> None:
        self.listed = sorted((department for department in departments if department.given), key=attrgetter("key"))
        self._by_key = {(department.institution_id, department.key): department for department in departments}

        # Of several with the same subject in one school, a whole department is a better namesake than a track.
        whole_departments = [department for department in self.listed if base_name(department.name) == department.name]
        self._by_subject = {
            (department.institution_id, stem(department.name)): department
            for department in [*self.listed, *whole_departments]
        }

        by_school: dict[int, list[Department]] = defaultdict(list)
        by_subdomain: dict[str, list[Department]] = defaultdict(list)
        for department in self.listed:
            by_school[department.institution_id].append(department)
            if "subdomain" in department.given:
                by_subdomain[department.given["subdomain"]].append(department)
        self._usual_in_school = {id_: _commonest(group, SCHOOL_TRAITS) for id_, group in by_school.items()}
        self._usual_in_subdomain = {code: _commonest(group, FIELD_TRAITS) for code, group in by_subdomain.items()}

    def parent_of(self, department: Department) -> Department | None:
        base = base_name(department.name)
        if base == department.name:
            return None
        return self._by_key.get((department.institution_id, key(base)))

    def namesake_of(self, department: Department) -> Department | None:
        return self._by_subject.get((department.institution_id, stem(base_name(department.name))))

    def usual_in_school(self, department: Department) -> Traits:
        """What most of the school's departments have, or else what its name says. Nothing without any catalogue."""
        if not self.listed:
            return {}
        from_name = taiwan.school_traits(department.institution.name)
        return from_name | self._usual_in_school.get(department.institution_id, {})

    def usual_in_subdomain(self, subdomain: str) -> Traits:
        return self._usual_in_subdomain.get(subdomain, {})


def _commonest(departments: list[Department], names: tuple[str, ...]) -> Traits:
    traits = {}
    for name in names:
        counts = Counter(department.given[name] for department in departments if name in department.given)
        if counts:
            traits[name] = max(counts, key=counts.__getitem__)
    return traits


def resolve(departments: list[Department]) -> list[Department]:
    """Derive the traits of all departments in place, and return those that changed."""
    before = [_derived_values(department) for department in departments]
    catalogue = Catalogue(departments)
    for department in departments:
        _take_known_traits(department, catalogue)
    _guess_subdomains([department for department in departments if department.source == Source.UNKNOWN], catalogue)
    for department in departments:
        _complete_field(department, catalogue)
    return [
        department for department, old in zip(departments, before, strict=True) if _derived_values(department) != old
    ]


def _derived_values(department: Department) -> list[object]:
    return [getattr(department, name) for name in DERIVED_FIELDS]


def _take_known_traits(department: Department, catalogue: Catalogue) -> None:
    parent = catalogue.parent_of(department)
    # A name whose track is only punctuation has the same key as its base, and so finds itself.
    department.parent_id = parent.id if parent and parent is not department else None
    by_hand = parent.corrected | department.corrected if parent else department.corrected

    # From the least trusted to the most, each overriding those before it.
    traits = (
        catalogue.usual_in_school(department)
        | _inherited(department, parent, catalogue)
        | _from_campus(department.name)
        | department.given
        | by_hand
    )
    has_another_subdomain = "subdomain" in by_hand and by_hand["subdomain"] != department.given.get("subdomain")
    if has_another_subdomain and "domain" not in by_hand:
        traits.pop("domain", None)  # it follows the corrected subdomain
    for name in TRAITS:
        setattr(department, name, traits.get(name, ""))

    department.similar_to = ""
    if "subdomain" in by_hand:
        department.source = Source.CORRECTED
    elif department.subdomain:
        department.source = Source.CATALOGUE
    else:
        department.source = Source.UNKNOWN


def _inherited(department: Department, parent: Department | None, catalogue: Catalogue) -> Traits:
    """The parent's traits, or else a namesake's, for a department whose field no catalogue gives."""
    if department.given.get("subdomain"):
        return {}
    if parent and parent.given:
        return parent.given
    namesake = catalogue.namesake_of(department)
    return namesake.given if namesake else {}


def _from_campus(name: str) -> Traits:
    """The city of a track that names its campus, such as 資訊工程學系(高雄校區)."""
    if "校" not in name:
        return {}
    county = taiwan.county_of(name.removeprefix(base_name(name)))
    return {"city": county} if county else {}


def _guess_subdomains(unknown: list[Department], catalogue: Catalogue) -> None:
    examples = [(known.name, known.given["subdomain"]) for known in catalogue.listed if "subdomain" in known.given]
    guesses = (
        nearest([department.name for department in unknown], examples)
        if unknown and examples
        else [None] * len(unknown)
    )
    for department, guess in zip(unknown, guesses, strict=True):
        if guess:
            department.subdomain = guess.field
            department.similar_to = guess.closest_name
            department.source = Source.INFERRED
        elif former := (catalogue.parent_of(department) or department).given.get(FORMER_SUBDOMAIN):
            department.subdomain = former
            department.source = Source.INFERRED


def _complete_field(department: Department, catalogue: Catalogue) -> None:
    """A missing domain or college is the one that usually goes with the subdomain."""
    subdomain = department.subdomain
    if subdomain:
        usual = catalogue.usual_in_subdomain(subdomain)
        department.domain = department.domain or usual.get("domain") or taiwan.domain_of(subdomain)
        department.college = department.college or usual.get("college") or taiwan.COLLEGES.get(subdomain, "")


def refresh() -> list[Department]:
    """Derive and store every department's traits, and return those that changed. The caller holds the site's lock."""
    changed = resolve(list(Department.objects.prefetch_related("institution").order_by("id")))
    bulk.save(Department, changed, list(DERIVED_FIELDS))
    return changed
