"""The traffic that scripts/add-release records. The checks replay the recordings, and not this.

When the protocol gains a request, a field or a refusal, add it here for the next release.
"""

import random

import jwt

from recording import (FAR_FUTURE, MOST_VALUE, WITH_SECRET, ZONES, at, circle, drops, encoded, move,
                       read_all, read_pages, rect, scene, token, zone)
from traffic import SECRET, frame


@scene
def changes(recording):
    recording.start()
    dealer, watcher = recording.connect("dealer"), recording.connect("watcher", websocket=True)
    dealer(ping={})
    dealer("t", create_table={"zones": ZONES}, note=encoded("welcome"))
    watcher("t", watch={})
    for change in [
        drops(at(3, 3, 0.5, value=5, owner="ann", tag="red")),
        drops(at(3, 3, value=25, owner="zoë")),
        drops(at(4.5, 3, value=100, owner="ann"), at(6.5, 3)),
        drops(at(-5, 0), *(at(-5 + x, y, 1.1) for x in (0.7, -0.7) for y in (0.7, -0.7))),
        drops(at(8, -3, 0.5, value=1), at(8, -3, 0.5, value=2), at(8, -3, 1, value=2**40)),
        drops(at(0.00005, -0.00015, 0.12345), at(-100000, 100000, 10000), at(50, 50, 0.0001)),
        {"remove": {"ids": [2]}},
        {"moves": [move(9, 3, 3), move(1, 0, 0)]},
        {"remove": {"ids": [12, 3]}, "moves": [move(10, -5, 0)], "drops": [at(0, 0, 3, tag="big")]},
        {"remove": {"matching": {"tag": "big"}}},
        {"remove": {"matching": {"zone": ""}}},
        {"remove": {"matching": {"zone": "tie", "owner": "ann"}}},
        {"remove": {"matching": {"owner": "nobody"}}},
        {"remove": {}},
        {},
    ]:
        dealer("t", change=change)
    dealer("t", change={}, note="AP8B")
    dealer("t", set_zones={"zones": [zone("side", rect(-6, -1, 2, 2), priority=5)]})
    dealer("t", set_zones={"zones": [zone("banker", circle(3, 3, 1), priority=-1, budget=9),
                                     zone("dot", circle(8, -3, 0), priority=9, stack=True)]})
    dealer("t", remove_zones={"names": ["tie", "player"]})
    dealer("t", set_zones={"zones": [zone("line", rect(-9, 0, 20, 0), accepts="CONTACT_TOUCH")]})
    dealer("t", set_zones={})
    dealer("t", remove_zones={})
    read_all(dealer, "t")
    dealer("t", change={"remove": {"all": True}, "drops": [at(1, 1, value=7)]})
    dealer("t", change={"remove": {"ids": [17]}})
    recording.send("dealer", *({"table": "t", "change": drops(at(x, 0))} for x in (0, 0, 1)),
                   {"table": "t", "change": {"remove": {"ids": [99]}}},
                   {"table": "t", "get_summary": {}})
    dealer("t", delete_table={}, note=encoded("farewell"))
    dealer("t", create_table={})
    read_all(dealer, "t")


def play_at_random(recording, seed, reach):
    """A crowded table shows the order of burials, uncovered chips and totals in many cases."""
    dice = random.Random(seed)

    def spot():
        return dice.randint(-reach, reach) / 4, dice.randint(-reach, reach) / 4

    recording.start()
    dealer = recording.connect("dealer")
    dealer("t", create_table={"zones": ZONES[:2]})
    dealer("t", watch={})
    # It moves and removes recent chips, since those hide others.
    chips = []
    for turn in range(1, 51):
        named = dice.sample(chips[-8:], min(len(chips), dice.randint(0, 4)))
        removed = named[:dice.randint(0, len(named))]
        dropped = [at(*spot(), dice.choice([0.25, 0.5, 0.5, 1, 1.5]), value=dice.randint(0, 99),
                      owner=dice.choice(["ann", "bob", ""])) for _ in range(dice.randint(0, 4))]
        reply = dealer("t", change={
            "remove": {"ids": removed}, "drops": dropped,
            "moves": [move(chip, *spot()) for chip in named[len(removed):]]})
        first = int(reply["change"].get("first_id", 0))
        chips = [chip for chip in chips if chip not in removed]
        chips += range(first, first + len(dropped))
        if turn % 10 == 0:
            dealer("t", set_zones={"zones": [zone(
                dice.choice(["a", "b"]), circle(*spot(), 1), priority=dice.randint(-1, 1))]})
    dealer("t", watch={"include_covered": True})
    read_all(dealer, "t")
    dealer("t", change={"remove": {"matching": {"owner": "ann"}}})


@scene
def spread_game(recording):
    play_at_random(recording, seed=1, reach=7)


@scene
def piled_game(recording):
    play_at_random(recording, seed=2, reach=2)


@scene
def throws(recording):
    recording.start()
    dealer = recording.connect("dealer")
    dealer("t", create_table={
        "zones": [zone("stack", rect(0, 0, 9, 5), stack=True), zone("small", circle(20, 0, 0.5)),
                  zone("full", rect(30, 0, 20, 20), budget=2), zone("wide", rect(60, 0, 20, 20)),
                  zone("strict", circle(0, 20, 0.5), accepts="CONTACT_INSIDE")],
        "settings": {"denominations": [{"value": 25, "radius": 2}, {"value": 5, "radius": 1}],
                     "bounds": rect(-5, -5, 90, 40)}})
    dealer("t", watch={})
    for chips in [
        [{"zone": "stack", "value": 5}, {"zone": "stack", "value": 25, "radius": 2}],
        [{"zone": "small", "value": 5, "owner": "ann", "tag": "centred"}],
        [at(33, 3, 0, value=5), at(40, 9, value=5)],
        [{"zone": "full", "value": 5}] * 3,
        [{"zone": "strict", "value": 5}], [{"zone": "none", "value": 5}],
        [{"zone": "", "value": 5}], [{"zone": "stack", "value": 6}], [at(0, 0, 3, value=5)],
        [at(-5.0001, 0, value=5)],
    ]:
        dealer("t", change=drops(*chips))
    dealer("t", change={"moves": [move(1, 86, 0)]})
    read_all(dealer, "t")
    recording.send("dealer", {"table": "t", "change": drops({"zone": "wide", "value": 25})},
                   random=["x", "y", "checksum"])
    dealer("t", get_totals={})


@scene
def queries(recording):
    recording.start("--max-page-size", 5)
    dealer = recording.connect("dealer")
    dealer(list_tables={})
    for name in ["t", "B", "a.1", "a-1", "a_1", "9", "z" * 64]:
        dealer(name, create_table={"zones": ZONES if name == "t" else []})
    dealer("t", change=drops(*(
        at(n % 4 * 3 - 4, n % 3 / 2, 0.5 + n // 4 / 2, value=n, owner=["ann", "Bob", ""][n % 3],
           tag="odd" if n % 2 else "") for n in range(12)), at(40, 40, value=3, owner="ann")))
    dealer("B", seal={})
    dealer("9", open_round={"milliseconds": 3_600_000})
    read_all(dealer, "t")
    for size in [0, 3, 7]:
        read_pages(dealer, None, "list_tables", "tables", page_size=size)
    read_pages(dealer, "t", "get_totals", "totals", page_size=4)
    for query in [
        {"page_size": 99, "states": ["STATE_EXPOSED", "STATE_PARTIAL"]},
        {"page_size": 2, "states": ["STATE_COVERED"]}, {"filter": {"zone": "tie"}},
        {"filter": {"zone": ""}}, {"filter": {"owner": ""}}, {"filter": {"tag": "none"}},
        {"filter": {"owner": "ann", "tag": "odd"}},
    ]:
        read_pages(dealer, "t", "list_chips", "chips", **query)
    for probe in [circle(2, 0.5, 0), circle(42, 40, 1), circle(42.0001, 40, 1), rect(-3, 0, 6, 1)]:
        read_pages(dealer, "t", "hit", "chips", probe=probe, page_size=4)
    for query in [
        {"list_chips": {"page": encoded("x")}}, {"list_chips": {"states": [0]}},
        {"list_chips": {"states": [1, 99]}}, {"list_chips": {"filter": {"zone": "none"}}},
        {"hit": {}}, {"hit": {"probe": circle(0, 0, -1)}}, {"get_totals": {"page": "/w=="}},
        {"hit": {"probe": circle(0, 0, 1), "page": encoded("-1")}},
    ]:
        dealer("t", **query)


@scene
def watches(recording):
    recording.start("--max-watches", 2)
    dealer, watcher = recording.connect("dealer"), recording.connect("watcher")
    watcher("t", watch={})
    watcher("t", unwatch={})
    epoch = dealer("t", create_table={"zones": ZONES[:1]})["epoch"]
    dealer("t", change=drops(at(-1, 0, 0.5), at(-1, 0)))
    dealer("t", change=drops(at(0, 0)), note=encoded("third"))
    checksum = dealer("t", get_summary={})["summary"]["checksum"]
    watcher("t", watch={})
    watcher("t", watch={"include_covered": True})
    for cursor in [{"sequence": 0}, {"sequence": 1}, {"sequence": 3}, {"sequence": 4},
                   {"sequence": 3, "checksum": checksum}, {"sequence": 3, "checksum": 0},
                   {"sequence": 2, "epoch": "1"}]:
        watcher("t", watch={"after": {"epoch": epoch} | cursor})
    for name in ["u", "v"]:
        dealer(name, create_table={})
        watcher(name, watch={})
    dealer("u", change=drops(at(0, 0)))
    watcher("t", unwatch={})
    dealer("t", change={"remove": {"ids": [2]}})
    watcher("v", watch={})
    dealer("u", delete_table={})
    dealer("u", create_table={})
    dealer("t", delete_table={})
    dealer("t", create_table={})
    watcher("t", watch={"after": {"epoch": epoch, "sequence": 1}})


@scene
def large_updates(recording):
    """Small frames split snapshots and pages, and turn a large update into a snapshot."""
    recording.start("--max-frame-bytes", 16384, "--max-zones", 2, "--max-text-bytes", 32,
                    "--max-command-chips", 200, "--max-history-bytes", 65536)
    dealer = recording.connect("dealer")
    dealer("t", create_table={"zones": [zone("all", rect(-9, -9, 999, 99))]})
    row = [at(3 * n, 0.5, value=n, owner="o" * 16, tag="t" * 16) for n in range(200)]
    dealer("t", watch={})
    dealer("t", change=drops(*row))
    dealer("t", list_chips={})
    dealer("t", change={"remove": {"all": True}})


@scene
def rounds(recording):
    recording.start(*WITH_SECRET)
    dealer = recording.connect("dealer", token("dealer", "house"))
    player = recording.connect("player", token("player"))
    epoch = dealer("t", create_table={"zones": ZONES})["epoch"]
    player("t", watch={})
    bet = drops(at(5, 0, value=10))
    player("t", change=bet, conditions={"epoch": epoch, "round": 1, "open": True})
    player("t", change=bet, conditions={"round": 2})
    player("t", change=bet, conditions={"epoch": "1"})
    dealer("t", get_totals={"round": 1})
    dealer("t", seal={}, note=encoded("no more bets"))
    dealer("t", seal={})
    player("t", change=bet)
    dealer("t", change=bet, conditions={"open": True})
    dealer("t", change=drops(at(5.5, 0, value=20, owner="bob")), conditions={"round": 1})
    for change in [{"remove": {"ids": [1]}}, {"moves": [move(1, 0, 0)]}, {"remove": {"all": True}},
                   {"moves": [move(2, -5, 0)]}]:
        dealer("t", change=change, conditions={"exposed": True})
    player("t", get_totals={"round": 1})
    dealer("t", open_round={})
    dealer("t", open_round={"clear": True, "milliseconds": 3_600_000}, conditions={"round": 2})
    dealer("t", get_summary={})
    recording.send("dealer", {"table": "t", "open_round": {"milliseconds": 50}}, quiet_seconds=2)
    for number in range(6):
        dealer("t", get_totals={"round": number})
    dealer(list_tables={})


@scene
def keys(recording):
    recording.start(*WITH_SECRET, "--max-keys", 4, store="sqlite")
    dealer = recording.connect("dealer", token("dealer", "house"))
    player = recording.connect("player", token("player"))
    bet = drops(at(5, 0, value=10))
    commands = [
        {"key": {"name": "create"}, "create_table": {"zones": ZONES[:2]}},
        {"key": {"name": "bet"}, "change": bet},
        {"key": {"name": "open"}, "open_round": {"clear": True}},
        {"key": {"name": "seal"}, "seal": {}}]
    for command in commands + commands:
        epoch = dealer("t", **command)["epoch"]
    dealer("t", key={"name": "bet"}, change=drops(at(6, 0)))
    dealer("t", key={"name": "bet"}, change=bet, note=encoded("other"))
    dealer("t", key={"name": "one too many"}, change=bet)
    player("t", key={"name": "bet"}, change=bet)
    dealer("t", key={"name": "a dealer has more room for this"}, open_round={})
    player("t", key={"name": "bet"}, change=bet)
    for counter, lowest in [(1, 1), (2, 1), (1, 1), (5, 1), (6, 1), (6, 3), (2, 2), (5, 3)]:
        player("t", change=bet,
               key={"name": "client", "counter": counter, "lowest_unanswered": lowest})
    for key in [{}, {"name": "k" * 65}, {"name": "k", "counter": MOST_VALUE + 1},
                {"name": "k", "counter": 1, "lowest_unanswered": 2}]:
        dealer("t", key=key, seal={})
    dealer("gone", create_table={})
    dealer("gone", key={"name": "delete"}, delete_table={})

    recording.stop()
    recording.start(*WITH_SECRET, name="restarted", store="sqlite")
    dealer = recording.connect("dealer", token("dealer", "house"), "restarted")
    for command in commands:
        dealer("t", **command)
    dealer("gone", key={"name": "delete"}, delete_table={})
    for sequence in [dealer("t", get_summary={})["sequence"], 2]:
        dealer("t", watch={"after": {"epoch": epoch, "sequence": sequence}})
    dealer("t", get_totals={"round": 2})
    read_all(dealer, "t")
    dealer(list_tables={})


@scene
def timed_keys(recording):
    recording.start()
    dealer = recording.connect("dealer")
    dealer("t", create_table={})
    for first_sent in [1, 1000 * FAR_FUTURE]:
        recording.send("dealer", {"table": "t", "key": {"name": "k", "first_sent": first_sent},
                                  "seal": {}}, random=["limit", "message"])
    bet = {"key": {"name": "bet"}, "conditions": {"round": 1, "open": True}}
    dealer("t", change=drops(at(0, 0, -1)), **bet)
    dealer("t", seal={})
    dealer("t", change=drops(at(0, 0)), **bet)


@scene
def bad_requests(recording):
    recording.start()
    dealer = recording.connect("dealer")
    dealer("t", create_table={"zones": ZONES[:1]})
    dealer("t", change=drops(at(0, 0, value=9, tag="x")))
    dealer("t", create_table={})
    dealer("t")
    dealer(hello={"version": 1})
    for name in ["", "a b", "é", "z" * 65]:
        dealer(name, get_summary={})
    for kind in ["change", "delete_table", "set_zones", "remove_zones", "open_round", "seal",
                 "get_summary", "list_chips", "hit", "get_totals"]:
        dealer("none", **{kind: {}})
    for stray in [{"key": {"name": "k"}}, {"conditions": {}}, {"note": "AA=="}]:
        dealer("t", get_summary={}, **stray)
    dealer("t", seal={}, note=encoded("n" * 1025))
    # A summary of table "t" with field 9999, and a drop that has that field.
    for body in ["1201748a0200f8f00401", "12017432061a04f8f00401"]:
        recording.step(client="dealer", bytes=frame(bytes.fromhex(body)).hex())
    for chip in [
        {"radius": 1}, at("NaN", 0), at(0, "-Infinity"), at(100000.0001, 0), at(0, -1e300),
        at(0, 0, 0), at(0, 0, 0.00004), at(0, 0, -1), at(0, 0, 10000.0001),
        at(0, 0, value=MOST_VALUE + 1), at(0, 0, value=MOST_VALUE), at(0, 0, owner="é" * 33),
        at(0, 0, tag="t" * 65),
    ]:
        dealer("t", change=drops(at(1, 1), chip))
    for change in [
        {"remove": {"ids": [1, 2]}}, {"remove": {"ids": [1, 1]}}, {"remove": {"matching": {}}},
        {"remove": {"ids": [1], "all": True}}, {"remove": {"matching": {"zone": "none"}}},
        {"moves": [{"id": 1}]}, {"moves": [move(0, 0, 0)]}, {"moves": [move(1, 1e6, 0)]},
        {"moves": [move(1, 0, 0)] * 2}, {"remove": {"all": True}, "moves": [move(1, 0, 0)]},
        {"remove": {"matching": {"tag": "x"}}, "moves": [move(1, 0, 0)]},
    ]:
        dealer("t", change=change)
    read_all(dealer, "t")


@scene
def bad_layouts(recording):
    recording.start()
    dealer = recording.connect("dealer")
    dealer("t", create_table={"zones": ZONES[:1]})
    good = zone("good", circle(0, 0, 1))
    for bad in [
        good, zone("", circle(0, 0, 1)), zone("z" * 65, circle(0, 0, 1)), {"name": "shapeless"},
        zone("z", circle(0, 0, 1), accepts=99), zone("z", circle(0, 0, -0.00001)),
        zone("z", circle(0, 0, 10001)), zone("z", circle("NaN", 0, 1)),
        zone("z", rect(0, 0, -1, 1)), zone("z", rect(0, 99999, 1, 2)),
        zone("z", rect(0, 0, 200001, 1)),
    ]:
        dealer("t", set_zones={"zones": [good, bad]})
    dealer("u", create_table={"zones": [good, good]})
    for names in [["none"], ["player", "player"], [""]]:
        dealer("t", remove_zones={"names": names})
    for settings in [
        {"bounds": {}}, {"denominations": [{"value": 1}]},
        {"denominations": [{"value": 1, "radius": 1}] * 2},
        {"denominations": [{"value": MOST_VALUE + 1, "radius": 1}]},
        {"denominations": [{"value": value, "radius": 1} for value in range(65)]},
    ]:
        dealer("u", create_table={"settings": settings})
    dealer("u", create_table={}, conditions={"round": 2})
    dealer("u", create_table={}, conditions={"epoch": "1"})
    dealer(list_tables={})


@scene
def limits(recording):
    recording.start(*WITH_SECRET, variables={
        "BAIZE_MAX_COMMAND_CHIPS": "6", "BAIZE_MAX_PLAYER_CHIPS": "2", "BAIZE_MAX_TABLES": "2",
        "BAIZE_MAX_PLAYER_RADIUS": "2.5", "BAIZE_MAX_TABLE_CHIPS": "8", "BAIZE_MAX_CROWD": "3",
        "BAIZE_MAX_ZONES": "2", "BAIZE_MAX_TEXT_BYTES": "40", "BAIZE_MAX_NOTE_BYTES": "4",
        "BAIZE_MAX_PAGE_SIZE": "7", "BAIZE_MAX_WATCHES": "5", "BAIZE_KEY_SECONDS": "600",
        "BAIZE_MAX_REQUESTS_IN_FLIGHT": "9", "BAIZE_SILENCE_SECONDS": "500",
        "BAIZE_MAX_SUBJECT_CONNECTIONS": "1", "BAIZE_MAX_PLAYER_FRAME_BYTES": "5000"})
    dealer = recording.connect("dealer", token("dealer", "house"))
    player = recording.connect("player", token("player"))
    recording.connect("player again", token("player"))
    dealer("t", create_table={"zones": ZONES})
    for name in ["t", "u", "v"]:
        dealer(name, create_table={"zones": ZONES[:2]})
    dealer("t", set_zones={"zones": ZONES[1:3]})
    dealer("t", seal={}, note=encoded("12345"))
    row = [at(3 * n, 0) for n in range(7)]
    player("t", change=drops(*row[:3]))
    player("t", change=drops(at(0, 0, 2.5001)))
    for chips in [row, row[:6], row[:3], [at(0, 0, 50)], [at(0, 0, tag="t" * 41)],
                  [at(50, 50, 49)]]:
        dealer("t", change=drops(*chips))
    dealer("t", change={"moves": [move(7, 0, 0)]})
    dealer("u", change=drops(at(5, 0, 9), at(5, 0, 10), *row[:4]))
    dealer("u", change={"remove": {"ids": [2]}})
    recording.step(client="player", bytes="8927")


@scene
def roles(recording):
    recording.start(*WITH_SECRET)
    dealer = recording.connect("dealer", token("dealer", None, tables="*"))
    ann = recording.connect("ann", token("player", tables=["open", "t*"]))
    watcher = recording.connect("watcher", token("watcher", None, tables=["t?les"]))
    for name, settings in [("open", {}), ("tight", {"players": {}}), ("vip", {}),
                           ("tiles", {"players": {"may_pick": True}})]:
        dealer(name, create_table={"zones": [zone("pot", circle(9, 9, 2), stack=True)],
                                   "settings": settings})
        dealer(name, change=drops(at(0, 0, owner="bob"), at(1, 0, owner="ann", tag="x")))
    for call in [ann, watcher]:
        call(list_tables={})
        call("vip", get_summary={})
        call("vip", watch={})
    for kind in ["create_table", "delete_table", "set_zones", "remove_zones", "open_round", "seal"]:
        ann("open", **{kind: {}})
    watcher("tiles", change=drops(at(0, 0)))
    watcher("tiles", watch={})
    ann("open", change=drops(at(0, 0)), note=encoded("I won"))
    for table in ["open", "tight"]:
        for change in [
            {}, drops(at(5, 5)), drops(at(5, 5, owner="bob")), drops({"zone": "pot", "radius": 1}),
            {"moves": [move(1, 3, 3)]}, {"moves": [move(2, 3, 3)]}, {"remove": {"ids": [1]}},
            {"remove": {"all": True}}, {"remove": {"matching": {"owner": "bob"}}},
            {"remove": {"ids": [2]}}, {"remove": {"matching": {"zone": ""}}},
        ]:
            ann(table, change=change)
    for chip in [1, 2, 1, 1]:
        ann("tiles", change={"remove": {"ids": [chip]}})
    read_all(ann, "open")
    ann("tight", get_summary={})


@scene
def tokens(recording):
    recording.start(*WITH_SECRET)
    for bad in [
        None, "not a token", token("dealer", secret="another " + SECRET), token("dealer", exp=1),
        jwt.encode({"role": "dealer", "tables": ["*"], "exp": FAR_FUTURE}, None, "none"),
        token("dealer", exp=None), token("dealer", exp=1000 * FAR_FUTURE),
        token("dealer", nbf=FAR_FUTURE - 1), token("dealer", nbf="now"), token("king"),
        token("dealer", tables=None), token("dealer", tables=[1]), token("player", None),
        token("player", ["ann"]), token("player", "s" * 65),
    ]:
        recording.connect("stranger", bad)
    recording.connect("dealer", token("dealer", nbf=1, iat=1, iss="casino"))("t", create_table={})
    player = recording.connect("player", token("player", "zoë"))
    player("t", watch={})
    for renewal in [
        token("player", "zoë", exp=FAR_FUTURE + 0.5), token("player", "bob"),
        token("dealer", "zoë"), token("player", "zoë", exp=1),
        token("player", "zoë", tables=["u"]), "", "x" * 8193,
    ]:
        player(renew={"token": renewal})
    player("t", unwatch={})
    player(renew={"token": token("player", "zoë", tables=["u"])})
    player("t", get_summary={})


@scene
def goodbyes(recording):
    recording.start()
    recording.send("stranger", {"ping": {}}, connect="server")
    for hello in [{"version": 0}, {"version": 9999}, {"client": "c" * 65}]:
        recording.connect("stranger", hello=hello)
    for data in ["8120", "ffffffffffff", "02ffff"]:
        recording.step(client="stranger", connect="server", bytes=data)
    # Too large, text that is not UTF-8, cut short, and a clean end.
    for data in ["81808001", "031201ff", "0512", ""]:
        recording.connect("dealer", "a server with no secret ignores this")
        recording.step(client="dealer", bytes=data, ends=data in ("0512", ""))
    recording.connect("older", hello={"client": "phone"})
    recording.connect("newer", hello={"client": "phone"})(renew={"token": "ignored"})


@scene
def full_server(recording):
    recording.start(*WITH_SECRET, "--max-connections", 3, "--max-requests-per-second", 1,
                    "--max-request-burst", 3)
    recording.connect("ann", token("player"))
    recording.send("ann", *[{"ping": {}}] * 5)
    recording.connect("bob", token("watcher", "bob"))
    recording.connect("cho", token("player", "cho"))
    recording.connect("dealer", token("dealer"))
    recording.connect("second dealer", token("dealer"))


@scene
def timeouts(recording):
    recording.start("--hello-seconds", 0.2)
    recording.step(client="mute", connect="server")
    recording.stop()
    recording.start("--silence-seconds", 0.2, name="impatient")
    recording.connect("silent", server="impatient", quiet_seconds=2)


@scene
def cluster(recording):
    for name in ["first", "second"]:
        recording.start("--lease-seconds", 600, "--advertise", f"{name}.invalid:7340",
                        "--advertise-http", f"{name}.invalid:7341", name=name, store="postgres")
    owner, other = (recording.connect(name, server=name) for name in ["first", "second"])
    owner("t", create_table={"zones": ZONES[:1]})
    owner("t", change=drops(at(-1, 0, value=5)))
    other("t", change=drops(at(0, 0)), key={"name": "bet"})
    other("t", watch={})
    other(list_tables={})
