from dataclasses import dataclass, field

REMOVALS = ("", "lists", "year")


@dataclass(frozen=True)
class Options:
    """What the office says about an upload.

    `remove` is one of REMOVALS (see `merge.merge`), `overwrite` lets files replace corrections made by hand, and
    `headers` maps unrecognised headers to columns.
    """

    year: int | None = None
    institution: str = ""
    skip_conflicts: bool = False
    remove: str = ""
    overwrite: bool = False
    headers: dict[str, str] = field(default_factory=dict)
