"""The manual, which is the project's own docs."""

import re
from functools import cache
from pathlib import Path

import markdown
from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown.extensions.toc import TocExtension, slugify_unicode

from admissions.core.calendar import is_chinese
from admissions.web.guards import Request, for_everyone

DOCS = settings.ASSETS / "docs"
LINK_TO_A_DOC = re.compile(r"\]\((?:\.\./|zh-TW/)?([\w-]+)\.md")


@for_everyone
def start(request: Request) -> HttpResponse:
    return redirect("manual-page", "office" if request.user.is_office else "committee")


@for_everyone
def page(request: Request, name: str) -> HttpResponse:
    english, chinese = DOCS / f"{name}.md", DOCS / "zh-TW" / f"{name}.md"
    if name not in {path.stem for path in DOCS.glob("*.md")}:
        raise Http404
    path = chinese if is_chinese() and chinese.exists() else english
    return render(request, "manual.html", {"text": _as_html(path), "is_untranslated": is_chinese() and path == english})


@cache
def _as_html(path: Path) -> SafeString:
    text = LINK_TO_A_DOC.sub(lambda link: f"]({reverse('manual-page', args=[link[1]])}", path.read_text("utf-8"))
    html = markdown.markdown(text, extensions=["tables", "fenced_code", TocExtension(slugify=slugify_unicode)])
    return mark_safe(html)
