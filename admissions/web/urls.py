from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.i18n import set_language
from mozilla_django_oidc.views import OIDCAuthenticationCallbackView, OIDCAuthenticationRequestView

from admissions.web.views import (
    account,
    backtest,
    catalogue,
    dashboard,
    data,
    health,
    oversight,
    paper,
    people,
    planner,
    rankings,
    rivals,
    runs,
    uploads,
)

department = [
    path("", rankings.ranking, name="ranking"),
    path("ranking.<slug:extension>", rankings.ranking_download, name="ranking-download"),
    path("applicants/<int:applicant_id>/", rankings.applicant, name="applicant"),
    path("workings/", paper.workings, name="workings"),
    path("workings/standard-errors/", paper.standard_errors, name="standard-errors"),
    path("trust/", backtest.trust, name="trust"),
    path("plans/", planner.planner, name="planner"),
    path("plans/compare/", planner.compare, name="compare"),
    path("plans/<int:plan_id>/", planner.planner, name="plan"),
    path("plans/<int:plan_id>/delete/", planner.delete, name="plan-delete"),
    path("plans/<int:plan_id>/decisions.<slug:extension>", planner.plan_download, name="plan-download"),
    path("plans/<int:plan_id>/forecast.xlsx", planner.forecast_download, name="plan-forecast"),
    path("rivals/", rivals.of_department, name="rivals"),
    path("rivals.<slug:extension>", rivals.of_department, name="rivals-download"),
]
year = [
    path("", data.year, name="year"),
    path("undo/", data.undo, name="undo"),
    path("anonymise/", data.year, name="anonymise"),
    path("quotas/", data.quotas, name="quotas"),
    path("applicants/", data.applicants, name="applicants"),
    path("choices.csv", data.choices_download, name="choices-download"),
    path("rivals/", rivals.of_university, name="year-rivals"),
    path("rivals.<slug:extension>", rivals.of_university, name="year-rivals-download"),
    path("seats/", dashboard.seats, name="seats"),
    path("seats.<slug:extension>", dashboard.seats, name="seats-download"),
    path("calls/", dashboard.calls, name="calls"),
    path("calls.<slug:extension>", dashboard.calls, name="calls-download"),
    path("results/", dashboard.results, name="results"),
    path("results.<slug:extension>", dashboard.results, name="results-download"),
]
run = [
    path("", runs.run, name="run"),
    path("publish/", runs.publish, name="publish"),
    path("delete/", runs.delete, name="run-delete"),
    path("cancel/", runs.cancel, name="cancel"),
    path("paper/", paper.comparison, name="run-paper"),
    path("backtest/", backtest.backtest, name="run-backtest"),
    path("outcome/", backtest.outcome, name="run-outcome"),
    path("rankings.<slug:extension>", runs.run_download, name="run-download"),
]
urlpatterns = [
    path("", rankings.home, name="home"),
    path("about/", rankings.about, name="about"),
    path("departments/<int:department_id>/<year:year>/", include(department)),
    path("years/<year:year>/", include(year)),
    path("data/", data.data, name="data"),
    path("applicants/<int:applicant_id>/", data.applicant, name="edit-applicant"),
    path("applicants/<int:applicant_id>/erase/", oversight.erase, name="erase"),
    path("merit-first/", oversight.merit_first, name="merit-first"),
    path("log/", oversight.log, name="log"),
    path("uploads/", data.data, name="uploads"),
    path("uploads/<int:upload_id>/", uploads.upload, name="upload"),
    path("templates/<slug:kind>.<slug:extension>", uploads.template, name="template"),
    path("catalogue/", catalogue.departments, name="catalogue"),
    path("catalogue/<int:department_id>/", catalogue.department, name="catalogue-department"),
    path("catalogue/places/", catalogue.places, name="places"),
    path("catalogue/links/", catalogue.links, name="links"),
    path("runs/", runs.runs, name="runs"),
    path("runs/<int:run_id>/", include(run)),
    path("people/", people.index, name="people"),
    path("people/links/", people.links, name="password-links"),
    path("people/links.<slug:extension>", people.links, name="password-links-download"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("account/", account.account, name="account"),
    path("login/", account.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:token>/", account.setup, name="setup"),
    path("welcome/<uidb64>/<token>/", account.set_password, name="set-password"),
    path("language/", login_not_required(set_language), name="language"),
    path("health/", health.health, name="health"),
]
if settings.OIDC_RP_CLIENT_ID:
    urlpatterns += [
        path(
            "oidc/authenticate/",
            login_not_required(OIDCAuthenticationRequestView.as_view()),
            name="oidc_authentication_init",
        ),
        path(
            "oidc/callback/",
            login_not_required(OIDCAuthenticationCallbackView.as_view()),
            name="oidc_authentication_callback",
        ),
    ]
