"""Exam locations. Applicants keep the text that their file had, so that a correction reaches every year."""

from admissions.catalogue.taiwan import county_of
from admissions.models import Applicant, Place, Source


def add_new() -> None:
    names = Applicant.objects.exclude(location="").exclude(location__in=Place.objects.values("name"))
    places = []
    for name in names.values_list("location", flat=True).distinct():
        county = county_of(name)
        source = (
            Source.UNKNOWN
            if not county
            else Source.CATALOGUE
            if county in name.replace("台", "臺")
            else Source.INFERRED
        )
        places.append(Place(name=name, county=county or name, source=source))
    Place.objects.bulk_create(places, 500)


def counties() -> dict[str, str]:
    return {"": ""} | dict(Place.objects.values_list("name", "county"))


def county(location: str) -> str:
    return Place.objects.filter(name=location).values_list("county", flat=True).first() or location
