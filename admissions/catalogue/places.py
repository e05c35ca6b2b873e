"""Exam locations. Applicants keep the text that their file had, so that a correction reaches every year."""

from admissions.catalogue.taiwan import county_of
from admissions.models import Applicant, Place, Source

PLACES_AT_A_TIME = 500


def add_new() -> None:
    """Make a Place for each applicant's location that has none yet."""
    without_place = Applicant.objects.exclude(location="").exclude(location__in=Place.objects.values("name"))
    names = without_place.values_list("location", flat=True).distinct()
    Place.objects.bulk_create([_new_place(name) for name in names], PLACES_AT_A_TIME)


def _new_place(name: str) -> Place:
    found = county_of(name)
    if not found:
        return Place(name=name, county=name, source=Source.UNKNOWN)
    names_its_county = found in name.replace("台", "臺")
    return Place(name=name, county=found, source=Source.CATALOGUE if names_its_county else Source.INFERRED)


def counties() -> dict[str, str]:
    """The county of every location, the empty one included."""
    return {"": ""} | dict(Place.objects.values_list("name", "county"))


def county(location: str) -> str:
    return Place.objects.filter(name=location).values_list("county", flat=True).first() or location
