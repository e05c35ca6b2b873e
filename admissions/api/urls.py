from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from admissions.api import paper, plans, rankings, rivals, runs, seats, uploads

router = SimpleRouter()
router.register("uploads", uploads.Uploads, "api-upload")
router.register("runs", runs.Runs, "api-run")

department = [
    path("ranking/", rankings.RankedList.as_view(), name="api-ranking"),
    path("applicants/<int:applicant_id>/", rankings.ApplicantDetail.as_view(), name="api-applicant"),
    path("workings/", paper.WorkingsView.as_view(), name="api-workings"),
    path("forecast/", seats.Depths.as_view(), name="api-forecast"),
    path("rivals/", rivals.DepartmentRivals.as_view(), name="api-rivals"),
    path("plans/", plans.Plans.as_view(), name="api-plans"),
    path("plans/try/", plans.TryPlan.as_view(), name="api-try-plan"),
    path("plans/<int:plan_id>/", plans.PlanDetail.as_view(), name="api-plan"),
]
urlpatterns = [
    *router.urls,
    path("departments/", rankings.Departments.as_view(), name="api-departments"),
    path("departments/<int:department_id>/<year:year>/", include(department)),
    path("years/<year:year>/rivals/", rivals.UniversityRivals.as_view(), name="api-year-rivals"),
    path("years/<year:year>/seats/", seats.Seats.as_view(), name="api-seats"),
    path("years/<year:year>/calls/", seats.Calls.as_view(), name="api-calls"),
    path("years/<year:year>/results/", seats.Results.as_view(), name="api-results"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]
