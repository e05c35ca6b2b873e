"""Reading pages in tests."""

import html
import json
import re

import plotly.graph_objects as go
from django.utils.html import strip_tags


def figures(response):
    """The page's charts, each checked against Plotly's own schema."""
    return [
        go.Figure(json.loads(text))
        for text in re.findall(r'<script type="application/json">(.*?)</script>', response.text)
    ]


def table_rows(response, name="table"):
    """The records that one of the page's tables shows."""
    return list(response.context[name].records())


def words_of(response):
    """The page's text, without its markup."""
    return " ".join(html.unescape(strip_tags(response.text.replace("<", " <"))).split())
