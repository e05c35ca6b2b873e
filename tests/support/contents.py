import json

DUMP = """
import json
from admissions.operations.backups import stored_models
tables = {m._meta.db_table: list(m.objects.order_by("pk").values_list()) for m in stored_models()}
print(json.dumps(tables, default=lambda v: bytes(v).hex() if isinstance(v, bytes | memoryview) else str(v)))
"""


def everything(seatwise):
    """Every stored row of an installation, by table."""
    return json.loads(seatwise.evaluate(DUMP))
