from tests.support.frames import market_of_frames


def test_history_comes_from_ancestors_only_where_a_department_has_none():
    programmes = [{"institution": "Us", "department": name} for name in ("Oldest", "Old", "New")]
    listed = [(2018, "Oldest"), (2019, "Old"), (2020, "Old"), (2020, "New"), (2021, "New")]
    rows = [{"year": y, "applicant": "a", "institution": "Us", "department": name} for y, name in listed]
    market = market_of_frames(rows, programmes, links=[(0, 1), (1, 2)])
    [(department, history)] = market.histories(2021, market.own())
    assert department == 2
    assert history[["year", "department"]].to_numpy().tolist() == [[2018, 0], [2019, 1], [2020, 2], [2021, 2]]
