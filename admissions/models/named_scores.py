"""Several scores in one text, as `Choice.tie_breaks` and `Applicant.grades` hold them: "面試 88.5; 國文 –"."""

from collections.abc import Iterable

from modeling.seats.merit import NamedScore

BETWEEN = "; "
NOT_KNOWN = "–"


def as_text(scores: Iterable[NamedScore]) -> str:
    return BETWEEN.join(
        f"{name.replace(';', ',')} {NOT_KNOWN if score is None else f'{score:.10g}'}" for name, score in scores
    )


def from_text(text: str) -> list[NamedScore]:
    parts = (part.rpartition(" ") for part in text.split(BETWEEN) if part)
    return [NamedScore(name, None if score == NOT_KNOWN else float(score)) for name, _space, score in parts]
