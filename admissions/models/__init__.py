from admissions.models.applicants import Applicant, Choice, Decision, Quota, Spelling, Year
from admissions.models.audit import AuditEntry
from admissions.models.calls import CallBudget, CallNote
from admissions.models.campus import CampusIdentity
from admissions.models.catalogue import Department, DepartmentCode, Institution, Link, Place, Source
from admissions.models.countries import Country, Simulation
from admissions.models.jobs import Job, JobData, Worker
from admissions.models.people import PasswordLink, Role, Submission, User
from admissions.models.plans import Plan, PlanEntry, Roster, RosterEntry
from admissions.models.runs import Method, Outcome, Ranking, Run, Score
from admissions.models.site import Memo, Site
from admissions.models.statements import Statement
from admissions.models.uploads import Answer, HeaderAlias, ProblemRows, Undo, Upload, UploadFile

__all__ = [
    "Answer",
    "Applicant",
    "AuditEntry",
    "CallBudget",
    "CallNote",
    "CampusIdentity",
    "Choice",
    "Country",
    "Decision",
    "Department",
    "DepartmentCode",
    "HeaderAlias",
    "Institution",
    "Job",
    "JobData",
    "Link",
    "Memo",
    "Method",
    "Outcome",
    "PasswordLink",
    "Place",
    "Plan",
    "PlanEntry",
    "ProblemRows",
    "Quota",
    "Ranking",
    "Role",
    "Roster",
    "RosterEntry",
    "Run",
    "Score",
    "Simulation",
    "Site",
    "Source",
    "Spelling",
    "Statement",
    "Submission",
    "Undo",
    "Upload",
    "UploadFile",
    "User",
    "Worker",
    "Year",
]
