"""A form acts once, however often it is sent.

Each time a form is shown it gets a CSRF token that is masked afresh, so two submissions with the very same content are
one submission, sent twice. The second is answered with the redirect that the first got.
"""

import hashlib
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from admissions.models import Submission

# Long enough for an impatient second click. Later, the same form from a page kept by the browser is meant anew.
REMEMBERED_FOR = timedelta(minutes=1)


def act_once(request: HttpRequest, act: Callable[[], HttpResponse]) -> HttpResponse:
    is_sent_by_a_page = "csrfmiddlewaretoken" in request.POST and "HX-Request" not in request.headers
    if not is_sent_by_a_page:
        return act()
    Submission.objects.filter(sent_at__lt=timezone.now() - REMEMBERED_FOR).delete()
    # While the first is being acted on, the database holds the second up here.
    with transaction.atomic():
        submission, is_first = Submission.objects.get_or_create(digest=_digest(request))
        if not is_first:
            return HttpResponseRedirect(submission.redirect)
        response = act()
        if isinstance(response, HttpResponseRedirect):
            submission.redirect = response.url
            submission.save()
        else:  # the form was shown again, so nothing was done
            submission.delete()
        return response


def _digest(request: HttpRequest) -> str:
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    return hashlib.sha256(repr((request.user.pk, request.path, list(request.POST.lists()), files)).encode()).hexdigest()
