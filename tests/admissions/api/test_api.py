import re

import jsonschema
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from drf_spectacular.management.commands.spectacular import Command
from knox.models import AuthToken
from rest_framework.test import APIClient

from tests.support.addresses import addresses
from tests.support.office import person, synthetic_files, work


def test_the_yearly_job_with_a_token():
    api = APIClient()
    assert api.get("/api/runs/").status_code == 401
    api.credentials(HTTP_AUTHORIZATION=f"Token {AuthToken.objects.create(person('admin'))[1]}")
    files = [SimpleUploadedFile(name, frame.to_csv(index=False).encode()) for name, frame in synthetic_files().items()]
    upload = f"/api/uploads/{api.post('/api/uploads/', {'files': files}).json()['id']}/"
    assert api.post(upload + "confirm/").status_code == 409
    work()
    assert [year["year"] for year in api.get(upload).json()["preview"]["years"]] == [2023, 2024, 2025, 2026]
    assert api.patch(upload, {"headers": {"name": ""}}, format="json").status_code == 202
    work()
    assert api.post(upload + "confirm/").status_code == 202
    work()
    assert api.get(upload).json()["state"] == "imported"

    assert api.post("/api/runs/", {"year": "soon"}).status_code == 400
    run = f"/api/runs/{api.post('/api/runs/', {'year': 115, 'method': 'paper', 'min_auc': 0.6}).json()['id']}/"
    work()
    published = api.post(run + "publish/").json()
    assert (published["published"], published["settings"]["min_auc"], published["progress"]["percent"]) == (
        True,
        0.6,
        100,
    )

    ranking = f"/api/departments/{api.get('/api/departments/').json()['results'][0]['id']}/2026/ranking/"
    first = api.get(ranking, {"page_size": 5, "method": "paper-bic"}).json()
    second = api.get(first["next"]).json()
    ranks = [row["rank"] for row in first["results"] + second["results"]]
    assert (len(ranks), ranks) == (10, sorted(ranks))
    assert {(row["method"], row["name"]) for row in first["results"]} == {("paper-bic", "")}

    assert api.post(upload + "undo/", {"year": 2026}).status_code == 200
    assert api.get(run).json()["stale"]


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command(Command(), validate=True, fail_on_warn=True, file=str(tmp_path / "schema.yml"))
    assert "/api/uploads/{id}/confirm/" in (tmp_path / "schema.yml").read_text()


def test_the_schema_leaves_no_answer_shapeless_and_every_answer_fits_it(university, visit):
    client = visit(university.admin)
    schema = client.get("/api/schema/").json()

    def shapeless(part):
        if isinstance(part, list):
            return any(map(shapeless, part))
        if not isinstance(part, dict):
            return False
        has_shape = part.keys() & {"properties", "maxProperties"} or part.get("additionalProperties")
        return (part.get("type") == "object" and not has_shape) or any(map(shapeless, part.values()))

    assert not shapeless(schema)
    checked = 0
    for address in addresses(university.mine.id, 2025).values():
        if (
            address.startswith("/api/")
            and "schema" not in address
            and (answer := client.get(address)).status_code == 200
        ):
            [path] = [path for path in schema["paths"] if re.fullmatch(re.sub(r"{\w+}", r"\\d+", path), address)]
            described = schema["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
            jsonschema.validate(answer.json(), described | {"components": schema["components"]})
            checked += 1
    assert checked > 15
