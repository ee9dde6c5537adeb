"""`baize announce`, and how the other commands show a round's outcome."""

from xml.etree import ElementTree

# It would be a formula in a spreadsheet, a command to a terminal and a tag in a picture.
HOSTILE = '=1+1,"<b>\x1b[2J'


def outcome(fields):
    return fields["round"], fields["result"], fields["void"]


def test_a_sealed_round_takes_one_result(baize):
    assert "seal it first with `baize seal`" in baize.error(1, "announce", "t", "dragon")
    baize("seal", "t")
    assert baize("announce", "t", "dragon") == 'Announced "dragon" for round 1.\n'
    assert baize("announce", "t", "dragon", "--round", 1, "--format", "csv").startswith(
        "round,result,void,table,sequence,repeated\n1,dragon,false,t,")
    for another in "tiger", "--void":
        assert baize.error(1, "announce", "t", another) == (
            'baize: round 1 already has the result "dragon"\n')
    assert "Round 1 is sealed.\nResult: dragon\n" in baize("show", "t")
    assert outcome(baize.json("show", "t")) == (1, "dragon", False)


def test_void_seals_the_round(baize):
    baize("open", "t")
    assert baize("announce", "t", "--void") == "Made round 2 void.\n"
    assert baize.error(1, "announce", "t", "dragon") == "baize: round 2 is already void\n"
    assert "Round 2 is void.\n" in baize("show", "t")
    assert "Round 2 is void" in baize("render", "t", "-")
    shown = baize.json("show", "t")
    assert shown["sealed"] and outcome(shown) == (2, None, True)


def test_a_late_announcement_cannot_reach_the_next_round(baize):
    words = ["announce", "t", "--void", "--round", 1]
    assert not baize.json(*words, "--key", "void-1")["repeated"]
    baize("open", "t")
    assert baize.json(*words, "--key", "void-1")["repeated"]
    assert "the table is in round 2, not 1" in baize.error(1, *words)
    assert outcome(baize.json("show", "t")) == (2, None, False)


def test_a_result_has_up_to_1_kib_and_a_refusal_shows_all_of_it(baize):
    baize("seal", "t")
    assert baize.error(1, "announce", "t", "é" * 513).startswith("baize: RESULT")
    baize("announce", "t", "é" * 512)
    assert "é" * 512 in baize.error(1, "announce", "t", "é" * 511)


def test_a_watcher_gets_the_outcome_even_if_it_joins_late(baize):
    baize("seal", "t")
    baize("announce", "t", '["K♠", 7]')
    watcher = baize.watch("t")
    assert outcome(watcher.events("snapshot")[0]) == (1, '["K♠", 7]', False)
    for words in ["open"], ["announce", "--void"], ["open"], ["seal"], ["announce", "-5"]:
        baize(words[0], "t", *words[1:])
    watcher.wait_for_event("round", 5)
    assert list(map(outcome, watcher.events("round"))) == [
        (2, None, False), (2, None, True), (3, None, False), (3, None, False), (3, "-5", False)]


def test_a_result_stays_text_wherever_it_is_shown(baize):
    baize("seal", "t")
    printed = [baize("announce", "t", HOSTILE), baize("show", "t"), baize("rounds", "t"),
               baize.error(1, "announce", "t", "--void"),
               "".join(ElementTree.fromstring(baize("render", "t", "-")).itertext())]
    for text in printed:
        assert '=1+1,"<b>\\u001B[2J' in text and "\x1b" not in text
    assert baize.csv("rounds", "t")[0]["result"] == "'" + HOSTILE
    assert baize.json("rounds", "t")[0]["result"] == HOSTILE
