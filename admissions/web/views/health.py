from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse

from admissions.jobs import broker, disk, queue


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    """200 when everything works, else 503; the body says which part does not."""
    try:
        has_room = not queue.disk_filled_lately()
        database, worker = True, queue.worker_alive()
    except Error:
        database, worker, has_room = False, False, True
    parts = {
        "database": database,
        "worker": worker,
        "broker": broker.answers(),
        "disk": has_room and not disk.is_full(),
    }
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
