from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from admissions.api import (
    annual,
    calls,
    paper,
    plans,
    rankings,
    rivals,
    rosters,
    runs,
    score_sheets,
    seats,
    uploads,
    waitlists,
)

router = SimpleRouter()
router.register("uploads", uploads.Uploads, "api-upload")
router.register("runs", runs.Runs, "api-run")
in_department = SimpleRouter(use_regex_path=False)
in_department.register("scores", score_sheets.ScoreSheets, "api-score-sheet")

department = [
    path("scores/remove/", score_sheets.RemoveScores.as_view(), name="api-remove-scores"),
    *in_department.urls,
    path("waitlists/", waitlists.OfDepartment.as_view(), name="api-waitlists"),
    path("calls/", calls.OfDepartment.as_view(), name="api-call-sheet"),
    path("calls/notes/", calls.Notes.as_view(), name="api-call-notes"),
    path("calls/notes/<int:note_id>/", calls.NoteDetail.as_view(), name="api-call-note"),
    path("cutoffs/", plans.Cutoffs.as_view(), name="api-cutoffs"),
    path("ranking/", rankings.RankedList.as_view(), name="api-ranking"),
    path("applicants/<int:applicant_id>/", rankings.ApplicantDetail.as_view(), name="api-applicant"),
    path("workings/", paper.WorkingsView.as_view(), name="api-workings"),
    path("forecast/", seats.Depths.as_view(), name="api-forecast"),
    path("rivals/", rivals.DepartmentRivals.as_view(), name="api-rivals"),
    path("plans/", plans.Plans.as_view(), name="api-plans"),
    path("plans/try/", plans.TryPlan.as_view(), name="api-try-plan"),
    path("plans/<int:plan_id>/", plans.PlanDetail.as_view(), name="api-plan"),
    path("plans/<int:plan_id>/versions/", plans.Versions.as_view(), name="api-plan-versions"),
    path("plans/<int:plan_id>/versions/<int:number>/restore/", plans.BringBack.as_view(), name="api-plan-restore"),
    path("plans/<int:plan_id>/submit/", rosters.Submit.as_view(), name="api-plan-submit"),
    path("rosters/", rosters.Rosters.as_view(), name="api-rosters"),
    path("rosters/<int:roster_id>/", rosters.RosterDetail.as_view(), name="api-roster"),
    path("rosters/<int:roster_id>/notice/", rosters.Notice.as_view(), name="api-notice"),
    path("rosters/<int:roster_id>/approve/", rosters.Approve.as_view(), name="api-approve"),
    path("rosters/<int:roster_id>/return/", rosters.Return.as_view(), name="api-return"),
    path("rosters/<int:roster_id>/reopen/", rosters.Reopen.as_view(), name="api-reopen"),
]
urlpatterns = [
    *router.urls,
    path("departments/", rankings.Departments.as_view(), name="api-departments"),
    path("departments/<int:department_id>/<year:year>/", include(department)),
    path("years/<year:year>/rivals/", rivals.UniversityRivals.as_view(), name="api-year-rivals"),
    path("years/<year:year>/seats/", seats.Seats.as_view(), name="api-seats"),
    path("years/<year:year>/committees/", rosters.Committees.as_view(), name="api-committees"),
    path("years/<year:year>/waitlists/", waitlists.Waitlists.as_view(), name="api-year-waitlists"),
    path("years/<year:year>/another-quota/", waitlists.AnotherQuota.as_view(), name="api-another-quota"),
    path("years/<year:year>/calls/", calls.OfUniversity.as_view(), name="api-calls"),
    path("years/<year:year>/results/", seats.Results.as_view(), name="api-results"),
    path("years/<year:year>/report/", annual.Report.as_view(), name="api-report"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]
