"""Text that every database can store."""

import re
from typing import Any

# PostgreSQL takes no NUL, and no database takes half of a surrogate pair.
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def storable(data: Any) -> Any:
    """Text, or plain data with text anywhere in it, without the characters that cannot be stored."""
    if isinstance(data, str):
        return UNSTORABLE.sub("", data)
    if isinstance(data, dict):
        return {storable(key): storable(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [storable(item) for item in data]
    return data
