"""Results that take seconds to work out, kept in the database until their data or the code changes."""

from collections.abc import Callable, Mapping

from django.db import transaction
from django.db.models import QuerySet

from admissions.core import formats
from admissions.core.code import code_digest
from admissions.core.faults import skipped_if_disk_full
from admissions.models import Memo, Site
from admissions.storage.slow_work import taking_turns

# The part that says that all others are stored, so that a missing one is known not to exist.
COMPLETE = ""
WHOLE = "whole"


def remembered[Result](key: str, made_from: object, work: Callable[[], Result], shape: type[Result]) -> Result:
    """What `work` returns. `made_from` is any value that changes whenever the data behind the result does."""
    result = remembered_part(key, WHOLE, made_from, lambda: {WHOLE: work()}, shape)
    assert result is not None
    return result


def remembered_part[Result](
    key: str, part: str, made_from: object, work: Callable[[], Mapping[str, Result]], shape: type[Result]
) -> Result | None:
    """One of the results that `work` returns together. They are stored apart, so that a page reads only its own."""
    return remembered_parts(key, made_from, work, shape, only=part).get(part)


def remembered_parts[Result](
    key: str, made_from: object, work: Callable[[], Mapping[str, Result]], shape: type[Result], only: str | None = None
) -> Mapping[str, Result]:
    """All of them, or at least the one that is `only` wanted."""
    stamp = f"{code_digest()} {made_from}"
    memos = Memo.objects.filter(key=key, stamp=stamp)
    wanted = memos if only is None else memos.filter(part__in=[COMPLETE, only])
    if (stored := _read(wanted, shape)) is not None:
        return stored
    # After a change every open page asks at once. The first works it out, and the others then find it.
    with taking_turns(key):
        if (stored := _read(wanted, shape)) is not None:
            return stored
        revision = Site.get().revision
        results = work()
        values = {COMPLETE: True} | {name: formats.to_plain(result) for name, result in results.items()}
        with skipped_if_disk_full("a report, which will be worked out again"):
            _store([Memo(key=key, part=name, stamp=stamp, value=value) for name, value in values.items()], revision)
    return results


def _read[Result](memos: QuerySet[Memo], shape: type[Result]) -> dict[str, Result] | None:
    """None unless they are complete."""
    stored = dict(memos.values_list("part", "value"))
    if not stored.pop(COMPLETE, False):
        return None
    return {part: formats.from_plain(value, shape) for part, value in stored.items()}


@transaction.atomic
def _store(memos: list[Memo], revision: int) -> None:
    """Not if the data has changed since `revision`, or is changing: the memos may hold what has just been erased."""
    if Site.objects.select_for_update(skip_locked=True).filter(revision=revision).exists():
        Memo.objects.bulk_create(
            memos, update_conflicts=True, unique_fields=["key", "part"], update_fields=["stamp", "value"]
        )


def forget_those_of_other_code() -> None:
    Memo.objects.exclude(stamp__startswith=code_digest()).delete()
