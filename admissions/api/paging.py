from typing import Any

from rest_framework.pagination import PageNumberPagination


class Paging(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 5000

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        """With null written as JSON Schema writes it."""
        page = super().get_paginated_response_schema(schema)
        for link in ("next", "previous"):
            page["properties"][link] = {"type": ["string", "null"]}
        return page
