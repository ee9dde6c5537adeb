"""The scenes for results and records. scenes.py says what scenes are for."""

from recording import WITH_SECRET, ZONES, at, drops, read_pages, scene, token


@scene
def results_and_records(recording):
    recording.start(*WITH_SECRET, store="sqlite")
    dealer = recording.connect("dealer", token("dealer", "house"))
    player = recording.connect("player", token("player"))
    epoch = dealer("t", create_table={"zones": ZONES[:2], "settings": {"record_days": 1}})["epoch"]
    player("t", watch={})
    player("t", key={"name": "bet"}, change=drops(at(5, 0, value=10), at(-5, 0, value=3)))
    dealer("t", change=drops(at(5, 0, value=7, owner="bob")))

    def announce(number, **outcome):
        dealer("t", announce=outcome, conditions={"round": number})

    announce(1, result="too early")
    dealer("t", seal={})
    for outcome in [{"result": ""}, {"result": "banker"}, {"result": "banker"}, {"voided": True}]:
        announce(1, **outcome)
    dealer("t", change={"remove": {"matching": {"zone": "player"}}})
    dealer("t", open_round={"milliseconds": 3_600_000})
    announce(2, voided=True)
    dealer("t", open_round={"clear": True})
    for call in [dealer, player]:
        read_pages(call, "t", "list_bets", "bets", round=1, page_size=2)
        call("t", list_bets={"round": 2, "owner": "bob"})
    dealer("t", list_bets={"round": 1, "key": "bet"})
    dealer("t", list_bets={"round": 9})

    dealer("t", delete_table={})
    dealer("t", create_table={})
    dealer("t", list_bets={})
    for query in [{}, {"epoch": epoch}, {"all_epochs": True, "page_size": 3}]:
        read_pages(player, "t", "list_rounds", "rounds", **query)
    player("t", get_totals={"round": 1, "epoch": epoch})
