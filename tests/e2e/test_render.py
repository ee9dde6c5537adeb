"""`baize render`."""

from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


def draw(baize):
    return ElementTree.fromstring(baize("render", "t", "-"))


def groups(picture, kind):
    return picture.findall(f".//{SVG}g[@class='{kind}']")


def test_it_draws_the_visible_chips_bottom_first_and_the_zones(baize, tmp_path):
    baize("zone", "set", "t", "banker", "rect", -5, -5, 10, 10)
    for y, value in (0, 1), (3, 5), (0, 100):
        baize("place", "t", 0, y, 1, "--value", value)
    baize("move", "t", 2, 0, 1)
    assert baize("render", "t", "t.svg") == "Drew 2 visible chips and 1 zone in t.svg.\n"

    picture = ElementTree.parse(tmp_path / "t.svg")
    chips = groups(picture, "chip")
    assert [chip.get("data-id") for chip in chips] == ["3", "2"]
    upper, lower = (chip.find(f"{SVG}circle") for chip in chips)
    assert float(lower.get("cy")) - float(upper.get("cy")) == float(upper.get("r"))
    assert upper.get("fill") != lower.get("fill")
    [label] = groups(picture, "label")
    assert list(label.itertext()) == ["banker", "3 chips worth 106"]


def test_text_stays_text(baize):
    hostile = '</text><script>&"]]>{}\x01\uffff'
    baize("zone", "set", "t", hostile, "rect", -5, -5, 10, 10)
    baize("place", "t", 0, 0, 1, "--owner", hostile, "--tag", hostile)
    picture = draw(baize)
    assert picture.find(f".//{SVG}script") is None
    shown = '</text><script>&"]]>{}\\u0001\\uFFFF'
    assert next(groups(picture, "label")[0].itertext()) == shown
    assert groups(picture, "chip")[0].findtext(f"{SVG}title").count(shown) == 2


def test_an_empty_table_is_bare_felt(baize):
    assert draw(baize).findtext(f"{SVG}title") == "t: no chips"


def test_a_failure_leaves_an_older_picture_alone(baize, tmp_path):
    (tmp_path / "old.svg").write_text("old")
    assert "baize create" in baize.error(1, "render", "nowhere", "old.svg")
    assert (tmp_path / "old.svg").read_text() == "old"
    assert "cannot write no/t.svg" in baize.error(1, "render", "t", "no/t.svg")
