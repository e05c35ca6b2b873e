"""What Taiwan's files take for granted: the Ministry's field codes, and where places are."""

import re

DOMAINS = {
    "01": "教育",
    "02": "藝術及人文",
    "03": "社會科學、新聞學及圖書資訊",
    "04": "商業、管理及法律",
    "05": "自然科學、數學及統計",
    "06": "資訊通訊科技",
    "07": "工程、製造及營建",
    "08": "農業、林業、漁業及獸醫",
    "09": "醫藥衛生及社會福利",
    "10": "服務",
    "99": "其他",
}
# Each subdomain with the college that usually teaches it, since the Ministry names no colleges.
_BY_COLLEGE = {
    "教育學院": {"011": "教育"},
    "藝術學院": {"021": "藝術"},
    "文學院": {"022": "人文", "023": "語文"},
    "社會科學院": {"031": "社會及行為科學", "092": "社會福利"},
    "傳播學院": {"032": "新聞學及圖書資訊"},
    "管理學院": {"041": "商業及管理", "104": "運輸服務"},
    "法學院": {"042": "法律"},
    "理學院": {"051": "生命科學", "052": "環境", "053": "物理、化學及地球科學", "054": "數學及統計"},
    "資訊學院": {"061": "資訊通訊科技"},
    "工學院": {"071": "工程及工程業", "072": "製造及加工", "073": "建築及營建工程"},
    "農學院": {"081": "農業", "082": "林業", "083": "漁業", "084": "獸醫"},
    "醫學院": {"091": "醫藥衛生", "102": "衛生及職業衛生服務"},
    "民生學院": {"101": "餐旅及民生服務", "103": "安全服務"},
    "跨領域學院": {"999": "其他"},
}
COLLEGES = {code: college for college, subdomains in _BY_COLLEGE.items() for code in subdomains}
SUBDOMAINS = {code: name for subdomains in _BY_COLLEGE.values() for code, name in subdomains.items()}
# The Ministry's six-digit codes began with a field of ISCED 1997. Each has the subdomain that took over most of it.
_FORMER_BY_SUBDOMAIN = {
    **{"011": "14", "021": "21 23", "022": "22", "031": "31", "032": "32", "041": "34", "042": "38", "051": "42"},
    **{"052": "85", "053": "44", "054": "46", "061": "48", "071": "52", "073": "58", "081": "62", "084": "64"},
    **{"091": "72", "092": "76", "101": "81", "103": "86", "104": "84", "999": "99"},
}
FORMER_FIELDS = {field: subdomain for subdomain, fields in _FORMER_BY_SUBDOMAIN.items() for field in fields.split()}
# Each county, with the towns and well-known test sites whose names do not say where they are.
COUNTIES = {
    "臺北市": "臺灣大學 臺灣師範大學 臺灣師大 臺灣科技大學 政治大學 政大附中 師大附中 建國中學 建國高中 北一女 中山女 育達高中 東吳大學 世新大學",
    "新北市": "板橋 新莊 三重 中和 永和 新店 淡水 林口 三峽 華僑高中 輔仁大學 淡江大學 臺北大學",
    "基隆市": "臺灣海洋大學",
    "桃園市": "中壢 內壢 楊梅 武陵 復旦高中 中央大學 中原大學 元智大學",
    "新竹市": "清華大學 交通大學",
    "新竹縣": "竹北 竹東",
    "苗栗縣": "竹南 頭份 聯合大學",
    "臺中市": "豐原 大甲 清水 大里 中興大學 興大附 東海大學 逢甲大學 弘文高中 明道中學",
    "彰化縣": "員林 鹿港 溪湖",
    "南投縣": "草屯 埔里 竹山 暨南 南開科技大學",
    "雲林縣": "斗六 虎尾 北港",
    "嘉義市": "",
    "嘉義縣": "民雄 朴子 中正大學",
    "臺南市": "新營 善化 家齊 成功大學",
    "高雄市": "鳳山 鳳新 岡山 左營 旗山 道明 中山大學",
    "屏東縣": "潮州 恆春",
    "宜蘭縣": "羅東 蘭陽",
    "花蓮縣": "玉里 東華大學",
    "臺東縣": "",
    "澎湖縣": "馬公",
    "金門縣": "",
    "連江縣": "馬祖",
}
FORMER_COUNTIES = {"臺北縣": "新北市"}


def _counties_by_clue() -> dict[str, str]:
    clues: dict[str, str] = {}
    for county, towns_and_sites in COUNTIES.items():
        # Without 市 or 縣, 新竹 and 嘉義 mean the city, which is listed first.
        clues.setdefault(county[:-1], county)
        clues[county] = county
        clues |= dict.fromkeys(towns_and_sites.split(), county)
    return clues | FORMER_COUNTIES


_CLUES = _counties_by_clue()
# The longest first, so that 臺北大學 is found rather than 臺北.
_CLUE = re.compile("|".join(sorted(_CLUES, key=len, reverse=True)))


def domain_of(subdomain: str) -> str:
    """A subdomain's code begins with its domain's two digits. Empty if it is not one of the Ministry's."""
    return DOMAINS.get(subdomain[:2], "")


def subdomain_of_former_code(code: str) -> str | None:
    return FORMER_FIELDS.get(code[:2])


def county_of(place: str) -> str:
    """The county that a test site, town or campus is in, by the first clue in its name; empty if there is none."""
    match = _CLUE.search(place.replace("台", "臺"))
    return _CLUES[match[0]] if match else ""


def school_traits(name: str) -> dict[str, str]:
    """What the name of a Taiwanese school says about it."""
    if not re.search("大學|學院|專科", name):
        return {}
    return {
        "sector": "public" if re.search("國立|市立", name) else "private",
        "kind": "vocational" if re.search("科技大學|科大|技術學院|專科", name) else "general",
        "city": county_of(name),
    }
