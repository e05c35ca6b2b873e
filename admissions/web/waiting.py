"""A page that would take more than a moment says so at once. The browser then asks again, and shows that while it waits."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from admissions.storage.slow_work import WouldTakeLong, without_slow_work

HAS_BEEN_TOLD = "waiting"  # a cookie, from the notice until the page itself
SECONDS_TO_ASK_AGAIN = 30


def with_notice_if_slow(request: HttpRequest, answer: Callable[[], HttpResponse]) -> HttpResponse:
    if not _opens_a_page(request):
        return answer()
    if HAS_BEEN_TOLD in request.COOKIES:
        response = answer()
        response.delete_cookie(HAS_BEEN_TOLD, request.path)
        return response
    try:
        with without_slow_work():
            return answer()
    except WouldTakeLong:
        notice = render(request, "waiting.html")
        notice["Refresh"] = f"0; url={request.get_full_path()}"  # with no #fragment, or the browser would only scroll
        notice.set_cookie(HAS_BEEN_TOLD, "1", SECONDS_TO_ASK_AGAIN, path=request.path, samesite="Lax", httponly=True)
        return notice


def _opens_a_page(request: HttpRequest) -> bool:
    """Not a download, whose address ends in its file's name, and not a program, which would take the notice for the page."""
    is_navigation = request.headers.get("Sec-Fetch-Mode") == "navigate"
    return is_navigation and request.method == "GET" and request.path.endswith("/")
