"""The OpenAPI schema of the typed results, made from the very definitions that the answers are."""

from typing import Any, Generic, TypeVar

import msgspec
from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme  # noqa: F401  (describes tokens in the schema)
from drf_spectacular.utils import OpenApiParameter, set_override
from rest_framework import serializers

from admissions.core import formats

Row = TypeVar("Row")
Schema = dict[str, Any]
REFERENCE = "#/components/schemas/{name}"
EMPTY_OBJECT = {"type": "object", "maxProperties": 0}
PAGING = [OpenApiParameter("page", int), OpenApiParameter("page_size", int)]
_shapes_in_use: list[Any] = []


class Page(msgspec.Struct, Generic[Row], frozen=True):
    """Some of `count` rows, with the addresses of the pages around them."""

    count: int
    next: str | None
    previous: str | None
    results: list[Row]


def schema_of(shape: Any) -> Schema:
    """It refers to components, which `add_results` supplies."""
    _shapes_in_use.append(shape)
    (schema,), _components = msgspec.json.schema_components([shape], ref_template=REFERENCE)
    return schema


def answers(shape: Any, status: int = 200) -> dict[int, Schema]:
    """For `extend_schema`'s `responses`."""
    return {status: schema_of(shape)}


def add_results(result: Schema, **_context: object) -> Schema:
    """drf-spectacular's hook, called with the finished schema."""
    _schemas, components = msgspec.json.schema_components(_shapes_in_use, ref_template=REFERENCE)
    described = result["components"]["schemas"]
    assert not described.keys() & components.keys(), "a result and a serializer have the same name"
    described.update(components)
    return result


class ResultField(serializers.Field):
    """A typed result within a serializer. Where one is `optional`, the lack of it is sent as an empty object."""

    def __init__(self, shape: Any, optional: bool = False, **options: Any) -> None:
        super().__init__(read_only=True, **options)
        self.optional = optional
        set_override(self, "field", {"anyOf": [schema_of(shape), EMPTY_OBJECT]} if optional else schema_of(shape))

    def get_attribute(self, instance: Any) -> Any:
        value = super().get_attribute(instance)
        return {} if value is None and self.optional else value

    def to_representation(self, value: object) -> Any:
        return formats.to_plain(value)
