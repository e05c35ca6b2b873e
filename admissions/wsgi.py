import gc
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from admissions.web.charts.style import load_plotly
from modeling.logistic import load_solver

application = get_wsgi_application()
# Before the server forks, so that no visitor waits for imports.
import_module(settings.ROOT_URLCONF)
load_plotly()
with suppress(OSError):  # on a full disk, compiled code has nowhere to go
    load_solver()
gc.freeze()  # or the collector walks through all that is loaded, in the middle of some request
