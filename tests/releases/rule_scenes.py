"""The scenes for polygons and house rules. scenes.py says what scenes are for."""

from recording import WITH_SECRET, at, drops, move, read_all, rect, scene, token, zone


def polygon(*rings):
    return {"polygon": {"rings": [{"points": [{"x": x, "y": y} for x, y in ring]}
                                  for ring in rings]}}


FRAME = polygon([(0, 0), (12, 0), (12, 9), (0, 9)], [(2, 2), (6, 2), (6, 7), (2, 7)])


@scene
def polygons(recording):
    recording.start()
    dealer = recording.connect("dealer")
    dealer("t", create_table={"zones": [zone("frame", FRAME, stack=True)],
                              "settings": {"bounds": polygon([(-9, -9), (40, -9), (-9, 40)])}})
    dealer("t", watch={})
    dealer("t", change=drops(at(1, 1), at(4, 4), at(3, 4), at(0, 0),
                             {"zone": "frame", "radius": 1}))
    dealer("t", change=drops(at(30, 30)))
    dealer("t", hit={"probe": FRAME})
    for bad in [polygon(), polygon([(0, 0), (1, 1)]), polygon([(0, 0), (1, 1), ("NaN", 0)]),
                polygon([(0, 0)] * 1025)]:
        dealer("t", set_zones={"zones": [zone("bad", bad)]})
    read_all(dealer, "t")


@scene
def limits_on_bets(recording):
    recording.start(*WITH_SECRET)
    dealer = recording.connect("dealer", token("dealer", "house"))
    player = recording.connect("player", token("player"))
    zones = [zone("dragon", rect(0, 0, 9, 9), min=5, max=50, max_total=70, group="side"),
             zone("tiger", rect(10, 0, 9, 9), group="side")]
    dealer("t", create_table={"zones": zones, "settings": {"max": 60, "max_total": 100}})
    player("t", watch={})
    dealer("t", change=drops(at(1, 1, value=30, owner="bob")))
    for x, value in [(1, 4), (1, 30), (1, 25), (11, 1), (30, 31), (30, 30)]:
        player("t", change=drops(at(x, 1, value=value)) | {"report_stakes": True})
    dealer("t", change=drops(at(1, 1, value=21, owner="bob")))
    dealer("t", change=drops(at(1, 1, value=10, owner="cho"), at(30, 1, value=1)))
    player("t", change={"moves": [move(2, 11, 1)], "report_stakes": True})
    dealer("t", seal={})
    for query in [{"owner": "ann"}, {"zone": ""}, {"zone": "dragon", "round": 1}]:
        player("t", get_totals=query)
    dealer("t", set_zones={"zones": [zone("bad", FRAME, min=2, max=1)]})
    dealer("t", replace_settings={"settings": {"max": 1}})
    dealer("t", replace_settings={"settings": {}, "replace_zones": True, "zones": zones[1:]})
    read_all(dealer, "t")


@scene
def allowances(recording):
    recording.start(*WITH_SECRET)
    dealer = recording.connect("dealer", token("dealer", "house"))
    player = recording.connect("player", token("player"))
    dealer("t", create_table={})
    opening = {"grants": [{"owner": "ann", "value": 50}]}
    dealer("t", open_round=opening)
    dealer("t", replace_settings={"settings": {"allowances": True}})
    player("t", watch={})
    dealer("t", open_round=opening)
    for value in [20, 20, 20]:
        player("t", change=drops(at(0, 0, value=value)))
    dealer("t", change={"remove": {"ids": [1]}})
    for grant in [{"value": 19}, {"value": 60, "expected": 50}, {"value": 60, "expected": 30}]:
        dealer("t", conditions={"round": 2},
               grant_allowances={"grants": [{"owner": "ann"} | grant]})
    for owner in ["", "bob"]:
        player("t", get_allowance={"owner": owner})
    dealer("t", open_round={})
    dealer("t", open_round={"clear": True})
    dealer("t", get_allowance={"owner": "ann"})
