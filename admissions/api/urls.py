from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from admissions.api import paper, plans, rankings, runs, seats, uploads
from admissions.reports.seats import PARTS

router = SimpleRouter()
router.register("uploads", uploads.Uploads, "api-upload")
router.register("runs", runs.Runs, "api-run")

department = [
    path("ranking/", rankings.RankedList.as_view(), name="api-ranking"),
    path("applicants/<int:applicant_id>/", rankings.ApplicantDetail.as_view(), name="api-applicant"),
    path("workings/", paper.Workings.as_view(), name="api-workings"),
    path("forecast/", seats.Depths.as_view(), name="api-forecast"),
    path("rivals/", seats.DepartmentRivals.as_view(), name="api-rivals"),
    path("plans/", plans.Plans.as_view(), name="api-plans"),
    path("plans/try/", plans.TryPlan.as_view(), name="api-try-plan"),
    path("plans/<int:plan_id>/", plans.PlanDetail.as_view(), name="api-plan"),
]
urlpatterns = [
    *router.urls,
    path("departments/", rankings.Departments.as_view(), name="api-departments"),
    path("departments/<int:department_id>/<int:year>/", include(department)),
    path("years/<int:year>/rivals/", seats.UniversityRivals.as_view(), name="api-year-rivals"),
    *(
        path(f"years/<int:year>/{part}/", seats.Overview.as_view(), {"part": part}, name=f"api-{part}")
        for part in PARTS
    ),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]
