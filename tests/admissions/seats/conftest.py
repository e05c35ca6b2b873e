from types import SimpleNamespace

import pytest

from admissions.models import Department
from tests.support.meeting import Committee
from tests.support.office import load, person

LAW, ACCOUNTING = "法律學系", "會計學系"


@pytest.fixture
def law(visit):
    """A department with no run, whose applicants 101 to 110 compete for two seats and one extra. 101 and 201 apply to another."""
    rows = [f"{number},王小{name},{LAW}" for number, name in zip(range(101, 111), "一二三四五六七八九十", strict=True)]
    lists = "\n".join(["考號,姓名,學系", *rows, f"101,王小一,{ACCOUNTING}", f"201,林大同,{ACCOUNTING}"])
    quotas = f"學系,名額類別,招生名額\n{LAW},一般,2\n{LAW},原住民,1\n{ACCOUNTING},一般,1"
    load({"lists.csv": lists, "quotas.csv": quotas}, year=2026, institution="晴川大學")
    department = Department.objects.get(name=LAW)
    return SimpleNamespace(
        department=department,
        chair=Committee(visit, person("member", department), department, 2026),
        office=Committee(visit, person("office"), department, 2026),
    )
