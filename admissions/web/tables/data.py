"""The office's years, uploads, applicants and catalogue."""

from typing import NamedTuple

from django.template.defaultfilters import truncatechars
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from admissions.models import Department, Source, Upload
from admissions.reports.years import DepartmentStatus, YearStatus
from admissions.web import formatting
from admissions.web.formatting import NOTHING, tag
from admissions.web.tables.base import (
    ActorColumn,
    Column,
    NumberColumn,
    Table,
    TimeColumn,
    link_to,
    link_to_department,
)

LONGEST_FILE_NAMES = 70


class YearsTable(Table):
    year = Column(_("Year"), "year__year", link=link_to("year", "year.year"), css="line")
    applications = NumberColumn(_("Applications"))
    with_applicants = NumberColumn(_("Departments"))
    with_quota = NumberColumn(_("With a quota"))
    with_decisions = NumberColumn(_("With decisions"))
    with_outcomes = NumberColumn(_("With outcomes"))
    awaits_retrain = Column(_("Ranking"))

    def render_year(self, value: int, record: YearStatus) -> str:
        return formatting.year_name(value)

    def render_awaits_retrain(self, value: bool, record: YearStatus) -> str:
        if not record.newest_run:
            return NOTHING
        state = tag(_("Published"), "done") if record.published_run else tag(_("Not published"))
        return format_html("{} {}", state, tag(_("Awaits a retrain"), "waitlisted") if value else "")


class YearDepartmentsTable(Table):
    year: int

    name = Column(_("Department"), link=link_to_department("ranking"))
    applications = NumberColumn(_("Applications"))
    quota = NumberColumn(_("Quota"))
    decided = NumberColumn(_("Decisions"))
    placed = NumberColumn(_("Placed"))

    def render_quota(self, value: int | None, record: DepartmentStatus) -> str:
        return tag(_("Missing"), "waitlisted") if value is None else formatting.fixed(value)

    def render_decided(self, value: int, record: DepartmentStatus) -> str:
        return formatting.fixed(value or None)


class UploadsTable(Table):
    names = Column(_("Files"), link=link_to("upload"))
    created_at = TimeColumn(_("When"))
    owner = ActorColumn(_("Who"))
    state = Column(_("State"))

    def render_names(self, value: list[str], record: Upload) -> str:
        return truncatechars(", ".join(value), LONGEST_FILE_NAMES)

    def render_state(self, value: str, record: Upload) -> str:
        return formatting.upload_state(record)


class ApplicantsTable(Table):
    reset_text = _("Show everybody")

    number = Column(_("Exam number"), link=link_to("edit-applicant"))
    name = Column(_("Name"))
    location = Column(_("Exam location"))

    class Meta:
        empty_text = _("Nobody matches.")


class CatalogueRow(NamedTuple):
    department: Department
    applications: int


def source_of_field(department: Department) -> str:
    """Where a department's subdomain came from."""
    source = tag(department.get_source_display(), "waitlisted" if department.source == Source.UNKNOWN else "")
    namesake = _("like %(name)s") % {"name": department.similar_to} if department.similar_to else ""
    return format_html("{}{}", source, formatting.aside(namesake))


class CatalogueTable(Table):
    school = Column(_("School"), "department__institution__name")
    name = Column(_("Department"), "department__name", link=link_to("catalogue-department", "department.id"))
    applications = NumberColumn(_("Applications"))
    college = Column(_("College"), "department__college")
    subdomain = Column(_("Subdomain"), "department__subdomain")
    source = Column(_("Source"), "department")

    class Meta:
        empty_text = _("Nothing here needs your attention. Search to correct any department.")

    def render_subdomain(self, value: str, record: CatalogueRow) -> str:
        return formatting.subdomain_name(value) or NOTHING

    def render_source(self, value: Department, record: CatalogueRow) -> str:
        return source_of_field(value)
