from django.urls import include, path, register_converter

from admissions.core.requests import YearConverter

register_converter(YearConverter, "year")

urlpatterns = [path("api/", include("admissions.api.urls")), path("", include("admissions.web.urls"))]
handler400 = "admissions.web.views.errors.bad_request"
handler404 = "admissions.web.views.errors.not_found"
handler500 = "admissions.web.views.errors.server_error"
