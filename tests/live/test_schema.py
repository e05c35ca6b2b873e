"""Schemathesis sends the API what its schema allows and what it does not, on PostgreSQL."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.live
REAL_IDS = """
import json
from tests.support.addresses import addresses
department = User.objects.get(role="member").departments.get().id
addresses(department, 2025)
ids = {"department_id": department, "year": 2025, "plan_id": Plan.objects.get().id, "roster_id": 1, "number": 1}
ids["applicant_id"] = Choice.objects.filter(department=department, year=2025).first().applicant_id
print(json.dumps([AuthToken.objects.create(User.objects.get(role="admin"))[1], ids]))
"""
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.parametrize("ids_are_real", [True, False])
def test_every_answer_is_one_that_the_schema_describes(trained, tmp_path, ids_are_real):
    token, ids = json.loads(trained.evaluate(REAL_IDS))
    fixed = ids | {"id": 1} if ids_are_real else {}
    config = tmp_path / "schemathesis.toml"
    config.write_text("[parameters]\n" + "".join(f'"path.{name}" = {value}\n' for name, value in fixed.items()))
    options = f"--checks {CHECKS} --phases fuzzing --mode all --max-examples 25 --seed 0 --generation-database none"
    command = [sys.executable, "-m", "schemathesis.cli", "--config-file", config, "run", f"{trained.url}/api/schema/"]
    done = subprocess.run(
        [*command, "--header", f"Authorization: Token {token}", *options.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert " passed" in done.stdout
