"""Rows that were kept only for the sake of something that has now gone."""

from django.db.models import Exists, OuterRef

from admissions.models import Applicant, CallNote, Choice, PlanEntry, RosterEntry, Score


def delete_unused_applicants(year: int) -> None:
    """Somebody with no choices left stays for as long as a run, a plan, a roster or a call's note names them."""
    unused = [
        ~Exists(model.objects.filter(applicant=OuterRef("id")))
        for model in (Choice, Score, PlanEntry, RosterEntry, CallNote)
    ]
    Applicant.objects.filter(*unused, year=year).only("id").delete()
