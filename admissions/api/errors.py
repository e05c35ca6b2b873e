"""A refusal is a 409, with its reason."""

from typing import Any

from rest_framework import status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from admissions.core.errors import Refused


def handle(error: Exception, context: Any) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=status.HTTP_409_CONFLICT)
    return exception_handler(error, context)
