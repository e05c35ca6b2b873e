"""The OpenAPI schema of the typed results, made from the very definitions that the answers are."""

from typing import Any

import msgspec
from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme  # noqa: F401  (describes tokens in the schema)
from drf_spectacular.utils import OpenApiParameter, set_override
from rest_framework import serializers
from rest_framework.metadata import SimpleMetadata

from admissions.core import formats

Schema = dict[str, Any]
REFERENCE = "#/components/schemas/{name}"
EMPTY_OBJECT = {"type": "object", "maxProperties": 0}
PAGING = [OpenApiParameter("page", int), OpenApiParameter("page_size", int)]
REFUSALS = {
    "400": "The request cannot be read, or some of its fields are wrong.",
    "401": "The token is missing, or has ended.",
    "403": "Your role does not allow this.",
    "404": "There is no such thing or page, or it is not yours to see.",
}
REFUSALS_OF_ACTIONS = {
    "409": "It cannot be done as things stand.",
    "413": "The request is too large.",
    "415": "The body is of a type that is not read here.",
}
_shapes_in_use: list[Any] = []


class Page[Row](msgspec.Struct, frozen=True):
    """Some of `count` rows, with the addresses of the pages around them."""

    count: int
    next: str | None
    previous: str | None
    results: list[Row]


class Refusal(msgspec.Struct, frozen=True):
    """Why a request was not carried out, in the language that it asked for."""

    detail: str


class NameAndDescription(SimpleMetadata):
    """The answer to OPTIONS. What can be sent is in the schema."""

    def determine_actions(self, request: Any, view: Any) -> dict[str, Any]:
        return {}


def schema_of(shape: Any) -> Schema:
    """It refers to components, which `add_results` supplies."""
    _shapes_in_use.append(shape)
    (schema,), _components = msgspec.json.schema_components([shape], ref_template=REFERENCE)
    return schema


def answers(shape: Any, status: int = 200) -> dict[int, Schema]:
    """For `extend_schema`'s `responses`."""
    return {status: schema_of(shape)}


def add_refusals(result: Schema, **_context: object) -> Schema:
    """drf-spectacular's hook, called with the finished schema."""
    refusal = schema_of(Refusal)
    # By field. A list's problems are by the item's index, and a map's by its key.
    problems = {"anyOf": [schema_of(list[str]), schema_of(dict[str, list[str] | dict[str, list[str]]])]}
    invalid = {"anyOf": [refusal, {"type": "object", "additionalProperties": problems}]}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            for status, meaning in (REFUSALS if method == "get" else REFUSALS | REFUSALS_OF_ACTIONS).items():
                content = {"application/json": {"schema": invalid if status == "400" else refusal}}
                operation["responses"][status] = {"description": meaning, "content": content}
    return result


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
