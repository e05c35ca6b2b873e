"""Every refusal is JSON, with its reason in `detail`. One that is ours is a 409."""

from typing import Any

from django.core.exceptions import SuspiciousOperation
from rest_framework import status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from admissions.core.errors import Refused
from admissions.core.requests import why_unreadable


def handle(error: Exception, context: Any) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=status.HTTP_409_CONFLICT)
    if isinstance(error, SuspiciousOperation):
        return Response({"detail": why_unreadable(error)}, status=status.HTTP_400_BAD_REQUEST)
    return exception_handler(error, context)
