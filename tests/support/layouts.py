"""A simulated season's four files, each in a layout drawn from those that offices use."""

from itertools import groupby

import pandas as pd

from modeling import synthetic
from tests.support.workbooks import WORKBOOKS, Sheet, as_csv

WORDS = {
    "accepted": ["正取", "正", "正取生", "正取(已報到)"],
    "waitlisted": ["備取", "備", "備取生"],
    "rejected": ["未錄取", "落", "無錄取", "不錄取"],
}
FOOTERS = ["以下空白", "合計 12 人", "承辦人：", "系主任簽章", "備註：依總成績排序", "中華民國115年5月30日"]


class Season:
    def __init__(self, seed):
        files = synthetic.simulate(synthetic.Size(departments=3, applications=45, years=1), seed=seed)
        choices = files.choices[files.choices["pool"] == ""].astype({"applicant": str})
        # Full names, which a later file may mask.
        self.choices = choices.assign(name=choices["name"].str.replace("○", "大"))
        self.quotas = files.quotas[files.quotas["pool"] == ""]
        ours = self.choices[self.choices["institution"] == synthetic.OURS]
        self.decisions = ours[ours["decision"].isin(WORDS)].sort_values(["department", "decision", "position"])
        self.decisions = self.decisions.assign(
            position=self.decisions.groupby(["department", "decision"]).cumcount() + 1
        )
        self.decisions.loc[self.decisions["decision"] == "rejected", "position"] = None
        pairs = self.choices[["institution", "department"]].drop_duplicates().itertuples(index=False, name=None)
        self.codes = {pair: f"{9000 + index:05}2" for index, pair in enumerate(pairs)}

    def lists(self):
        return [(number, list(rows.itertuples())) for number, rows in self.choices.groupby("applicant")]

    def expected(self):
        """As `export choices` gives applicant, name, institution, department, decision, position and enrolled."""
        rows = self.choices[["applicant", "name", "institution", "department"]].assign(
            decision=self.decisions["decision"],
            position=self.decisions["position"].astype("Int64"),
            enrolled=self.choices["enrolled"].fillna(0),
        )
        return sorted(rows.to_csv(index=False, header=False).splitlines())


def quota_sheets(season, random):
    rows = [(row.department, int(row.quota)) for row in season.quotas.itertuples()]
    layout = random.choice(["plain", "by sex", "by pool"])
    if layout == "by sex":
        halves = [[name, sex, seats] for name, all_ in rows for sex, seats in [("男", all_ - 1), ("女", 1)]]
        return [merged(Sheet([["學系", "性別要求", "招生名額"], *halves]), [0], random)]
    if layout == "by pool":
        pools = [[name, pool, seats] for name, all_ in rows for pool, seats in [("一般", all_), ("原住民", 1)]]
        return [merged(Sheet([["學系", "名額類別", "招生名額"], *pools]), [0], random)]
    return [Sheet([["學系", "招生名額"], *map(list, rows)])]


def list_sheets(season, random):
    """They teach the codes, so that the decisions may come with nothing else."""
    lists = season.lists()

    def code(choice):
        return season.codes[choice.institution, choice.department]

    layout = random.choice(["long", "run on", "one cell"])
    if layout == "long":
        rows = [
            [number, each.name, code(each), each.institution, each.department] for number, own in lists for each in own
        ]
        return [merged(Sheet([["應試號碼", "姓名", "校系代碼", "學校", "學系"], *rows]), [0, 1], random)]
    if layout == "run on":
        rows = [
            [
                number,
                own[0].name,
                *(cell for each in own for cell in (each.institution, f"({code(each)}){each.department}")),
            ]
            for number, own in lists
        ]
        return [Sheet([["應試號碼", "姓名", "學校", "學系"], *rows])]
    gap = random.choice(["\n", "；", "、"])
    rows = [
        [number, own[0].name, gap.join(f"{code(each)} {each.institution}{each.department}" for each in own)]
        for number, own in lists
    ]
    return [Sheet([["應試號碼", "姓名", "所有志願"], *rows])]


def decision_sheets(season, random):
    decisions = season.decisions
    is_overall = random.random() < 0.4
    ranks = decisions[decisions["position"].notna()].groupby("department").cumcount() + 1
    words = {decision: random.choice(each) for decision, each in WORDS.items()}
    mask = random.choice(["大", "○", "O", "*", "?"])
    naming = random.choice(["{department}", "{code}", "{code} {department}", "{school}{department}"])
    table = pd.DataFrame(
        {
            "學系": [
                naming.format(department=name, school=synthetic.OURS, code=season.codes[synthetic.OURS, name])
                for name in decisions["department"]
            ],
            "錄取別": decisions["decision"].map(words),
            "名次": (ranks if is_overall else decisions["position"]).astype("Int64"),
            "應試號碼": decisions["applicant"],
            "姓名": decisions["name"].str.replace("大", mask),
        },
        index=decisions.index,
    )
    table = table.astype(object).where(table.notna(), "")
    sheet_names = {
        "學系": decisions["department"],
        "錄取別": decisions["decision"].map({decision: each[0] for decision, each in WORDS.items()}),
    }
    apart = random.choice([[], [], ["學系"], ["錄取別"], ["學系", "錄取別"]])
    if not apart:
        return [merged(Sheet([list(table), *table.to_numpy().tolist()]), [0, 1], random)]
    groups = table.drop(columns=apart).groupby([sheet_names[column] for column in apart])
    return [Sheet([list(rows), *rows.to_numpy().tolist()], "-".join(names)) for names, rows in groups]


def placement_sheets(season, random):
    nowhere = random.choice(["", "無", "未錄取", "沒有選擇志願"])
    placed = [
        (number, next(((each.institution, each.department) for each in own if each.enrolled == 1), None))
        for number, own in season.lists()
    ]
    layout = random.choice(["one cell", "school repeated", "two rows"])
    if layout == "one cell":
        return [Sheet([["應試號碼", "分發校系"], *([number, " ".join(at or [nowhere])] for number, at in placed)])]
    if layout == "school repeated":
        rows = [[number, at[0], "".join(at)] if at else [number, nowhere, nowhere] for number, at in placed]
        return [Sheet([["應試號碼", "分發學校", "分發校系"], *rows])]
    rows = [[number, *(at or [nowhere, ""])] for number, at in placed]
    return [Sheet([["應試號碼", "統一分發", ""], ["", "學校", "學系"], *rows], merges=[(0, 0, 1, 0), (0, 1, 0, 2)])]


def merged(sheet, columns, random):
    """Half of the time, runs of equal cells are merged: within those of the columns before."""
    if random.random() < 0.5:
        return sheet
    body = [list(row) for row in sheet.rows[1:]]
    for column in columns:
        top = 1
        for _cells, run in groupby(body, key=lambda row, column=column: row[: column + 1]):
            bottom = top + len(list(run)) - 1
            if bottom > top:
                sheet.merges.append((top, column, bottom, column))
            for row in sheet.rows[top + 1 : bottom + 1]:
                row[column] = ""
            top = bottom + 1
    return sheet


def dressed(sheet, random):
    """With a title above, and what follows a printed list below."""
    titles = random.choice([[], [["晴川大學115學年度申請入學"]], [["名單"], []]])
    footers = [[footer] for footer in random.sample(FOOTERS, random.randrange(3))]
    merges = [(top + len(titles), left, bottom + len(titles), right) for top, left, bottom, right in sheet.merges]
    return Sheet([*titles, *sheet.rows, *footers], sheet.name, merges, hidden_rows=random.choice([(), (), (3,)]))


def saved_somehow(sheets, random):
    sheets = [dressed(sheet, random) for sheet in sheets]
    if len(sheets) == 1 and not sheets[0].merges and random.random() < 0.5:
        return as_csv(sheets, random.choice(["utf-8-sig", "cp950", "utf-16"]))
    draft = Sheet([["應試號碼", "學校", "學系"], ["999999999", synthetic.OURS, "舊學系"]], "草稿", hidden=True)
    return random.choice(list(WORKBOOKS.values()))([*sheets, *[draft] * random.randrange(2)])
