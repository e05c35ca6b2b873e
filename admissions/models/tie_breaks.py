"""An application's tie-break scores as `Choice.tie_breaks` holds them, in their order: "面試 88.5; 國文 –"."""

from collections.abc import Iterable

from modeling.seats.merit import TieBreak

BETWEEN = "; "
NOT_KNOWN = "–"


def as_text(tie_breaks: Iterable[TieBreak]) -> str:
    return BETWEEN.join(
        f"{name.replace(';', ',')} {NOT_KNOWN if score is None else f'{score:.10g}'}" for name, score in tie_breaks
    )


def from_text(text: str) -> list[TieBreak]:
    parts = (part.rpartition(" ") for part in text.split(BETWEEN) if part)
    return [TieBreak(name, None if score == NOT_KNOWN else float(score)) for name, _space, score in parts]
