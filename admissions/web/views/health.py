from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse

from admissions.jobs import queue


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    """200 when everything works, else 503; the body says which part does not."""
    try:
        parts = {"database": True, "worker": queue.worker_alive()}
    except Error:
        parts = {"database": False, "worker": False}
    parts["broker"] = not settings.REDIS_URL or _redis_answers()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def _redis_answers() -> bool:
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
