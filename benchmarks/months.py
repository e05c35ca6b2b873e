"""Time every page, endpoint, download and command through one synthetic season, on PostgreSQL.

python -m benchmarks.months SIZE...    a size is A:D, for A times the demo's applicants and D times its departments
"""

import json
import sys
import time
from typing import Any

from benchmarks.common import header, installation, row
from benchmarks.visits import PRELUDE, User, exports_of, time_addresses, time_commands, wait_until_idle
from modeling import synthetic
from tests.support.stack import Seatwise, Services

YEAR = 2026
SETUP = (
    PRELUDE
    + """
scores = own.filter(department=largest[0], pool="", total__isnull=False).values_list("applicant__number", "total")
sheet = "applicant total\\n" + "\\n".join(f"{{number}} {{total + 0.01:.2f}}" for number, total in scores)
print(json.dumps(found | {{"department": largest[0], "sheet": sheet}}))
"""
)


class Department:
    """The largest one, whose steps are taken through the API and printed with their times."""

    def __init__(self, user: User, department_id: int) -> None:
        self.user, self.path = user, f"/departments/{department_id}/{YEAR}/"

    def ask(self, address: str, method: str = "get", **body: object) -> Any:
        response = self.user.send(f"/api{self.path}{address}", method, json=body or None)[1]
        if not response.ok:
            raise RuntimeError(response.text)
        return response.json() if response.content else None

    def step(self, name: str, address: str, method: str = "post", /, **body: object) -> Any:
        started = time.perf_counter()
        answer = self.ask(address, method, **body)
        row(name, f"{1000 * (time.perf_counter() - started):.0f} ms")
        return answer

    def wait_for_sheet(self, name: str, sheet_id: int, state: str) -> None:
        started = time.perf_counter()
        while self.ask(f"scores/{sheet_id}/")["state"] != state:
            time.sleep(0.1)
        row(name, f"{time.perf_counter() - started:.1f} s")

    def visit(self, name: str, path: str) -> None:
        first, whole = self.user.browse(path)
        row(name, f"{first:.0f} ms" + (f", a notice; the page after {whole:.0f} ms" if whole > first else ""))

    def hold_the_meeting(self, sheet: str) -> None:
        """It ends with the list reopened, so that the season's own decisions can be loaded."""
        header("the meeting: step", "time")
        self.step("return a list", f"rosters/{self.ask('rosters/')['results'][0]['id']}/return/", note="Once more")
        sheet_id = self.step("send a score sheet", "scores/", rows=sheet)["id"]
        self.wait_for_sheet("its preview", sheet_id, "preview")
        self.step("confirm it", f"scores/{sheet_id}/confirm/")
        self.wait_for_sheet("its import", sheet_id, "imported")
        self.visit("the planner, right after", f"{self.path}plans/")
        self.step("try a cut-off", "plans/try/", waitlisted=30)
        plan = self.step("save a plan", "plans/", name="Timed")["plan"]
        roster = self.step("submit it", f"plans/{plan['id']}/submit/", version=plan["version"], reject_unplaced=True)
        self.step("approve it", f"rosters/{roster['id']}/approve/")
        self.visit("the committees' lists, right after", f"/years/{YEAR}/committees/")
        self.visit("its call list, right after", f"{self.path}calls/")
        self.visit("Seats, right after", f"/years/{YEAR}/seats/")
        self.visit("the annual report, right after", f"/years/{YEAR}/report/")
        self.step("reopen it", f"rosters/{roster['id']}/reopen/", note="Once more")

    def make_calls(self) -> None:
        header("calls: step", "time")
        self.step("set the number of calls", "calls/", "put", budget=100)
        first, second = (call["applicant_id"] for call in self.ask("calls/")["calls"][:2])
        self.step("note an answer", "calls/notes/", applicant_id=first, heard="coming")
        pressed: dict[str, Any] = {"data": {"unsure": second}, "headers": {"HX-Request": "true"}}
        milliseconds, response = self.user.send(f"{self.path}calls/", "post", **pressed)
        response.raise_for_status()
        row("press a button", f"{milliseconds:.0f} ms")


def load_command(seatwise: Seatwise, files: synthetic.Files, name: str) -> list[object]:
    files.write(seatwise.home / name)
    return ["load", seatwise.home / name]


def through_the_season(size: str) -> None:
    files = synthetic.simulate(synthetic.Size().scaled(*map(float, size.split(":"))), YEAR).with_high_schools()
    scored = files.with_scores(list(files.quotas["department"].unique()), with_payments=True)
    retrain: list[list[object]] = [["train", "--year", YEAR], ["publish", "--year", YEAR]]
    with Services() as services, installation(**services.environment()) as seatwise:
        time_commands(f"{size} in April", seatwise, [load_command(seatwise, scored, "april"), *retrain])
        found = json.loads(seatwise.evaluate(SETUP.format(year=YEAR)))
        admin = User(seatwise, found["admin"])
        department = Department(admin, found["department"])

        def time_everything(month: str) -> None:
            wait_until_idle(seatwise)
            time_addresses(f"{size} {month}", admin, found["addresses"])
            time_commands(f"{size} {month}", seatwise, exports_of(YEAR))

        with seatwise.serving():
            time_everything("with scores")
            department.hold_the_meeting(found["sheet"])
            wait_until_idle(seatwise)
            may = load_command(seatwise, files.unplaced().since(YEAR), "may")
            time_commands(f"{size} in May", seatwise, [may, *retrain])
            department.visit("its call list, right after", f"{department.path}calls/")
            time_everything("with decisions")
            department.make_calls()
            time_commands(f"{size} in June", seatwise, [load_command(seatwise, files.since(YEAR), "june")])
            time_everything("with placements")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        through_the_season(argument)
