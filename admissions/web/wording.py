"""Words for the codes that the layers below return."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from admissions.imports.understand.headers import COLUMNS
from admissions.models import Decision, Method, Roster
from admissions.models.previews import AS_WRITTEN
from modeling.results import Stage

NOT_MERIT = _(
    "Enrolment probability is the chance that an applicant enrols here if offered a seat. It is no measure of merit."
)
COLUMN_LABELS = {name: column.label for name, column in COLUMNS.items()} | {
    "field_source": _("Source of the field"),
    "grades": _("Exam grades"),
    "tie_breaks": _("Tie-breaks"),
    "location_as_given": _("Location as given"),
}
FILE_KINDS = {
    "choices": _("Choice lists"),
    "placements": _("Placements"),
    "applicants": _("Applicants"),
    "steps": _("Steps of the season"),
    "quotas": _("Quotas"),
    "programmes": _("Catalogue of departments"),
    "ministry": _("The Ministry's catalogue"),
}
# By a question's code, the answer that what is written is no slip.
AS_WRITTEN_LABELS = {
    "which_school": _("No, it is a new school"),
    "which_department": _("It is a new department"),
    "whose_results": _("Yes, they are rivals"),
    "plain_order": _("Yes, the best comes first"),
}
ANSWERS = dict(Decision.choices) | {
    AS_WRITTEN: _("As written"),
    "absent": _("Absent"),
    "gave up": _("Gave up"),
    "yes": _("Yes"),
    "no": _("No"),
    "": _("Not known yet"),
}
STAGES = {
    Stage.LISTS: _("Choice lists only"),
    Stage.OURS: _("Our decisions known"),
    Stage.EVERYBODY: _("Rivals' decisions known too"),
}
PIECE_FAILED = "failed"  # not a stored gap: the run has no ranking at all for that method and department
GAPS = {
    "": "",
    "no_history": _("The published method needs two earlier years of this department, and does not have them."),
    "no_outcomes": _(
        "The published method needs last year's offers and outcomes of this department, and does not have them."
    ),
    "no_system": _("None of the published method's models passed its quality checks for this department."),
    PIECE_FAILED: _("This method failed for this department in this run."),
}
# What a year's record lacks, what follows, and the file that would mend it.
LACKS = {
    "no_decisions": _(
        "Nothing is learnt without our decisions. Upload who was accepted and wait-listed, with positions."
    ),
    "partial_decisions": _(
        "Only those who came have a decision, so nothing is learnt. Upload the whole list as it was posted."
    ),
    "no_outcomes": _(
        "Nothing is learnt without the outcomes. Upload the placements, or a list of everybody placed with us."
    ),
    "partial_outcomes": _(
        "Too many outcomes are missing, so nothing is learnt. Upload a list of everybody placed with us."
    ),
    "no_wait_list": _(
        "The wait list is missing. Its offers are estimated, and used only while no year is whole. Upload it with positions."
    ),
    "no_positions": _(
        "The wait list has no order. Its offers are estimated, and used only while no year is whole. Upload positions or total scores."
    ),
    "no_destinations": _("Rivals cannot say where people went, or who won. Upload every applicant's placement."),
    "no_contests": _("Rivals cannot say who won. Upload the rivals' decisions."),
}
BASES = {
    "decisions": _("Decisions"),
    "plan": _("Newest plan"),
    "approved": _("Approved"),
    "assumed": _("No list yet"),
    "no_applicants": _("No applicants on record"),
    "unscored": _("Not in this run"),
    "outcome": _("Placements"),
}
REMARKS = {
    "tied": _("Tied for the last seat"),
    "absent": _("Absent"),
    "withdrawn": _("Withdrawn"),
    "unplaced": _("No score or rank"),
}
COMMITTEE_STAGES = dict(Roster.State.choices) | {
    "not_started": _("Not submitted: no scores yet"),
    "scored": _("Not submitted: scores loaded"),
    "planned": _("Not submitted: plan saved"),
    "loaded": _("Decisions loaded from a file"),
}
AUDIT_SUBJECTS = {
    "waitlists": _("Wait lists"),
    "cutoffs": _("Cut-off score"),
    "scores": _("Score sheet"),
    "seats": _("Seats"),
    "calls": _("Call list"),
    "call": _("Note of a call"),
    "report": _("Annual report"),
    "results": _("Results"),
    "ranking": _("Ranking"),
    "rankings": _("Ranking"),
    "applicant": _("Applicant"),
    "applicants": _("Applicants"),
    "choices": _("Choice lists"),
    "forecast": _("Forecast"),
    "planner": _("Seat planner"),
    "rivals": _("Rivals"),
    "workings": _("Workings"),
    "names": _("Names and exam numbers"),
    "remembered": _("Remembered answers"),
    "problems": _("Problem rows"),
    "quotas": _("Quotas"),
    "backup": _("Backup"),
    "links": _("Links to set a password"),
    "link made": _("Made a link to set a password"),
    "link revoked": _("Revoked a link to set a password"),
    "password set": _("Set a password"),
    "token made": _("Made an API token"),
    "token ended": _("Ended an API token"),
    "campus tied": _("Tied to a campus account"),
    "campus untied": _("Untied from a campus account"),
    "person added": _("Added a person"),
    "person changed": _("Changed a person"),
    "person removed": _("Removed a person"),
    "merit first": _("Merit first: on"),
    "merit first off": _("Merit first: off"),
}
# What a fact in the audit log can be about, beside the columns.
AUDIT_FACTS = {
    "run": _("Run"),
    "methods": _("Method"),
    "plan": _("Plan"),
    "roster": _("Admission roster"),
    "cutoff": _("Cut-off score"),
    "accepted": _("Accepted"),
    "email": _("Email"),
    "role": _("Role"),
    "departments": _("Departments"),
    "years": _("Years"),
    "added": _("Added"),
    "changed": _("Changed"),
    "removed": _("Removed"),
}
TRENDS = {"U": _("↑ up"), "I": _("→ level"), "D": _("↓ down")}
# The published method's features, processings, targets, combinations, measures and reasons to drop a system.
TERMS = {
    "intercept": _("Intercept"),
    "choices": _("Choices"),
    "universities": _("Universities"),
    "private_universities": _("Private universities"),
    "kinds": _("Kinds of university"),
    "general_universities": _("General universities"),
    "colleges": _("Colleges"),
    "domains": _("Domains"),
    "subdomains": _("Subdomains"),
    "private_share": _("Share of private choices"),
    "university_entropy": _("Diversity of universities"),
    "college_entropy": _("Diversity of colleges"),
    "domain_entropy": _("Diversity of domains"),
    "subdomain_entropy": _("Diversity of subdomains"),
    "city_entropy": _("Diversity of cities"),
    "own_choices": _("Choices here"),
    "own_share": _("Share of choices here"),
    "own_colleges": _("Colleges here"),
    "own_domains": _("Domains here"),
    "own_subdomains": _("Subdomains here"),
    "own_college_entropy": _("Diversity of colleges here"),
    "own_domain_entropy": _("Diversity of domains here"),
    "own_subdomain_entropy": _("Diversity of subdomains here"),
    "none": _("Nothing"),
    "scaling": _("Scaling"),
    "pca": _("PCA"),
    "AC": _("Accepted"),
    "EN": _("Enrolled"),
    "A": _("A: across universities"),
    "B": _("B: within ours"),
    "C": _("C: both"),
    "accuracy": _("accuracy"),
    "sensitivity": _("sensitivity"),
    "too_few": _("Fewer than five in a class"),
    "not_converged": _("The fit did not converge"),
    "auc": _("AUC too low"),
    "hosmer_lemeshow": _("Poor fit (Hosmer-Lemeshow)"),
}


def column_label(name: str) -> str:
    return str(COLUMN_LABELS.get(name, name))


def method_label(method: str) -> str:
    return str(Method(method).label) if method else ""


def term(code: str) -> str:
    """A key of TERMS, a metric such as `AE-accuracy`, or a column such as `location:臺北市`."""
    kind, _colon, name = code.partition(":")
    if name:
        patterns = {
            "count": gettext("Choices in %(name)s"),
            "share": gettext("Share in %(name)s"),
            "location": gettext("From %(name)s"),
            "component": gettext("Component %(name)s"),
        }
        return patterns[kind] % {"name": name}
    matrix, _dash, measure = code.partition("-")
    return f"{matrix} {TERMS[measure]}" if measure else str(TERMS[code])
