"""A committee's steps, through the API."""

from django.core.files.base import ContentFile

from admissions.models import Upload
from tests.support.office import work


class Committee:
    def __init__(self, visit, user, department, year):
        self.visit, self.user = visit, user
        self.path = f"/departments/{department.id}/{year}/"

    def send(self, method, address, data=None):
        return getattr(self.visit(self.user), method)(f"/api{self.path}{address}", data or {}, "application/json")

    def get(self, address):
        return self.visit(self.user).get(f"/api{self.path}{address}?page_size=1000").json()

    def page(self, address="plans/", **query):
        return self.visit(self.user).get(self.path + address, query)

    def preview(self, sheet, **options):
        """Of pasted text, or of a file's bytes."""
        if isinstance(sheet, bytes):
            sent = self.visit(self.user).post(f"/api{self.path}scores/", {"files": [ContentFile(sheet, "scores.xlsx")]})
        else:
            sent = self.send("post", "scores/", {"rows": sheet, **options})
        work()
        return Upload.objects.get(id=sent.json()["id"])

    def load(self, sheet, **options):
        upload = self.preview(sheet, **options)
        assert self.send("post", f"scores/{upload.id}/confirm/").status_code == 202, upload.preview.messages
        work()
        upload.refresh_from_db()
        assert upload.state == "imported"
        return upload

    def attempt(self, **draft):
        return self.send("post", "plans/try/", draft).json()

    def save(self, **draft):
        return self.send("post", "plans/", {"name": "Ours", **draft}).json()["plan"]

    def submit(self, plan, **options):
        return self.send("post", f"plans/{plan['id']}/submit/", {"version": plan["version"], **options})


def decisions(answer):
    """Such as "3 a1", "4 w2" and "5 r"."""
    return [f"{row['applicant']} {row['decision'][0]}{row['position'] or ''}" for row in answer["rows"]]
