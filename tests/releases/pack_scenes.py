"""The scene for packs. scenes.py says what scenes are for."""

from recording import ZONES, at, drops, scene


@scene
def packs(recording):
    recording.start()
    dealer = recording.connect("dealer")
    watcher = recording.connect("watcher")
    dealer("t", create_table={"zones": ZONES[:2]})
    watcher("t", watch={"packs": True})
    dealer("t", change=drops(at(5, 0, value=10, owner="ann"), at(-5, 0, value=3, tag="red")))
    dealer("t", change=drops(at(5, 0, value=7, owner="bob"), at(-4.5, 0)), note="aGk=")
    dealer("t", change={"remove": {"ids": [3]}})
