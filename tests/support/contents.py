import json

DUMP = """
import json
from admissions.operations.backups import stored_models
from admissions.core.formats import to_plain

def plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else to_plain(value)

tables = {m._meta.db_table: list(m.objects.order_by("pk").values_list()) for m in stored_models()}
print(json.dumps(tables, default=plain))
"""


def everything(seatwise):
    """Every stored row of an installation, by table, but for the log's entries on backups and restores themselves."""
    tables = json.loads(seatwise.evaluate(DUMP))
    log = tables["admissions_auditentry"]
    return tables | {"admissions_auditentry": [entry for entry in log if "backup" not in entry]}
