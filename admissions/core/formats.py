"""The one place where typed results become plain data, and plain data becomes typed results again.

A result is a frozen `msgspec.Struct`, or a list or a dict of them. Its type is called its shape.
"""

from typing import Any

import msgspec

# Stored with every result. When a shape changes in a way that older data does not fit, raise it, and add a migration
# that rewrites what is stored. Data without a version is in the first format.
FORMAT_VERSION = 1
VERSION_KEY = "format"


class UnknownFormat(Exception):
    """Stored data is in another format than this code reads."""


class _Versioned(msgspec.Struct):
    version: int = msgspec.field(default=1, name=VERSION_KEY)


def to_plain(result: object) -> Any:
    """Only what JSON has: dicts with text keys, lists, text, numbers, booleans and None."""
    return msgspec.to_builtins(result, str_keys=True)


def from_plain(data: object, shape: Any) -> Any:
    """Raises `msgspec.ValidationError`, naming the place, if the data does not fit."""
    return msgspec.convert(data, shape, str_keys=True)


def to_stored(result: object) -> Any:
    """A struct or a dict as plain data, with the format's version."""
    return {VERSION_KEY: FORMAT_VERSION, **to_plain(result)}


def to_stored_json(result: object) -> str:
    return msgspec.json.encode(to_stored(result)).decode()


def from_stored_json(text: str, shape: Any) -> Any:
    if (version := msgspec.json.decode(text, type=_Versioned).version) != FORMAT_VERSION:
        raise UnknownFormat(f"Format {version} is stored, but this version of Seatwise reads {FORMAT_VERSION}")
    if isinstance(shape, msgspec.StructMeta):  # which passes over the version, and is read several times quicker so
        return msgspec.json.decode(text, type=shape)
    data = msgspec.json.decode(text)
    data.pop(VERSION_KEY, None)
    return from_plain(data, shape)
