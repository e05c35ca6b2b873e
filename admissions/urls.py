from django.urls import include, path

urlpatterns = [path("api/", include("admissions.api.urls")), path("", include("admissions.web.urls"))]
