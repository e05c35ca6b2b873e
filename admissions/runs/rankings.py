"""Which of a run's rankings is shown for each department."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from admissions.models import Method, Ranking, Run

STAND_INS = (Method.CHOICE, Method.POOLED, Method.MARKET)


def pick_rankings(rankings: Iterable[Ranking], method: str) -> dict[int, Ranking]:
    """By department id: its ranking by `method` or, where that has none, by the run's stand-in."""
    preference = [method, *STAND_INS, *Method.values]
    picked: dict[int, Ranking] = {}
    for ranking in sorted(rankings, key=lambda ranking: preference.index(ranking.method)):
        if not ranking.gap:
            picked.setdefault(ranking.department_id, ranking)
    return picked


def rankings_to_show(run: Run, method: str = "", among: QuerySet[Ranking] | None = None) -> list[Ranking]:
    """One for each department, by default of the method that committees see first. `among` is what somebody may see."""
    method = method or run.lead
    of_run = (Ranking.objects.all() if among is None else among).filter(run=run, gap="")
    needs_a_stand_in = ~Q(department__in=of_run.filter(method=method).values("department"))
    candidates = of_run.filter(Q(method=method) | needs_a_stand_in).defer("report").select_related("department")
    return list(pick_rankings(candidates, method).values())
