from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from admissions.core.errors import Refused


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    return (
        Response({"detail": str(error)}, status=409)
        if isinstance(error, Refused)
        else exception_handler(error, context)
    )
