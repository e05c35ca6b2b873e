"""A committee's calls of 2026, through the API."""


def sheet_of(client, department):
    return client.get(f"/api/departments/{department.id}/2026/calls/").json()


def note(client, department, applicant_id, heard):
    body = {"applicant_id": applicant_id, "heard": heard}
    return client.post(f"/api/departments/{department.id}/2026/calls/notes/", body, "application/json")
