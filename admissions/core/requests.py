"""What the pages and the API share in reading a request."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.urls.converters import IntConverter
from django.utils.translation import gettext as _


class YearConverter(IntConverter):
    """A Gregorian year in a path. Any other number is no address of ours."""

    regex = "[12][0-9]{3}"


def why_unreadable(error: Exception) -> str:
    if isinstance(error, TooManyFilesSent):
        text = _("One upload may have at most %(number)s files. Upload fewer at a time.")
        return text % {"number": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent):
        return _("That is more than can be sent at once. Go back, and paste less.")
    return _("The request could not be understood.")
