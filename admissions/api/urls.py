from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from admissions.api import paper, rankings, runs, uploads

router = SimpleRouter()
router.register("uploads", uploads.Uploads, "api-upload")
router.register("runs", runs.Runs, "api-run")

department = [
    path("ranking/", rankings.RankedList.as_view(), name="api-ranking"),
    path("applicants/<int:applicant_id>/", rankings.ApplicantDetail.as_view(), name="api-applicant"),
    path("workings/", paper.Workings.as_view(), name="api-workings"),
]
urlpatterns = [
    *router.urls,
    path("departments/", rankings.Departments.as_view(), name="api-departments"),
    path("departments/<int:department_id>/<int:year>/", include(department)),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]
