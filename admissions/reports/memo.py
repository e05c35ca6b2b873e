"""Results that take seconds to work out, kept in the database until what they were made from changes."""

from collections.abc import Callable
from typing import Any

from admissions.models import Memo


def remembered(key: str, stamp: object, work: Callable[[], dict[str, Any]], part: str) -> Any:
    """One part of what `work` returns. The parts are stored apart, so that a page reads only its own."""
    stored = dict(Memo.objects.filter(key=key, stamp=str(stamp), part__in=["", part]).values_list("part", "value"))
    if "" in stored:
        return stored.get(part)
    parts = work() | {"": True}
    memos = [Memo(key=key, part=name, stamp=str(stamp), value=value) for name, value in sorted(parts.items())]
    Memo.objects.bulk_create(
        memos, update_conflicts=True, unique_fields=["key", "part"], update_fields=["stamp", "value"]
    )
    return parts.get(part)
