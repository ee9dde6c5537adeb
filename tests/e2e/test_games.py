"""The layouts and the dealer of client-sample, on a real server."""

import itertools
import re
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

from harness import PATIENCE, environment, program
from python_sample import REPOSITORY, baize_client, mirror

SVG = "{http://www.w3.org/2000/svg}"
# The numbers stand in twelve columns of three, with 1 at the bottom left and 0 left of them all.
WIDTH, HEIGHT = 90, 110


@pytest.fixture
def command(server, connect):
    """The command, on a server that has a table of each layout."""
    baize = connect(server.address)
    for name in "baccarat", "roulette", "dragon-tiger":
        baize("create", name, "--layout", REPOSITORY / "client-sample/layouts" / f"{name}.json")
    return baize


@pytest.fixture
def client(server, command):
    with baize_client.Client(server.address, PATIENCE) as client:
        yield client


def zones_of(client, table):
    return client.call(table=table, get_summary={}).summary.zones


def land(client, table, drops):
    """Returns the names of the zones that the chips count for."""
    names = {zone.number: zone.name for zone in zones_of(client, table)}
    client.command(table, change={"remove": {"all": True}, "drops": drops})
    return [names.get(chip.zone) for chip in client.chips(table)]


def color(number):
    is_red = number % 2 == (1 if number <= 10 or 19 <= number <= 28 else 0)
    return "green" if number == 0 else "red" if is_red else "black"


def call(across, up):
    """What a croupier calls. Both count half cells from the bottom left corner of 1."""
    columns = {(across - 1) // 2, across // 2}
    rows = {0, 1, 2} if up == 0 else {(up - 1) // 2, up // 2}
    numbers = sorted({0 if column < 0 else 3 * column + row + 1
                      for column in columns for row in rows})
    if len(numbers) == 1:
        return f"{numbers[0]} {color(numbers[0])}"
    with_zero = {3: "trio", 4: "first four"} if numbers[0] == 0 else {}
    kind = ({2: "split", 3: "street", 4: "corner", 6: "line"} | with_zero)[len(numbers)]
    return f"{kind} {'-'.join(map(str, numbers))}"


def test_a_chip_on_each_number_line_and_corner_counts_as_a_croupier_calls_it(client):
    spots = [(-1, 3), *itertools.product(range(24), range(6))]
    calls = [call(*spot) for spot in spots]
    assert Counter(re.sub(r"[\d-]", "", name).strip() for name in set(calls)) == {
        "green": 1, "red": 18, "black": 18, "split": 60, "street": 12, "trio": 2, "corner": 22,
        "first four": 1, "line": 11}
    # No hand is exact.
    for right, down in itertools.product([-10, 0, 10], repeat=2):
        assert calls == land(client, "roulette", [
            {"at": {"x": WIDTH * (1 + across / 2) + right, "y": HEIGHT * (3 - up / 2) + down},
             "value": 1} for across, up in spots])


def test_the_outside_bets_lie_beside_their_numbers(client):
    chances = ["1 to 18", "even", "red", "black", "odd", "19 to 36"]
    spots = [
        *((13.5, 2.5 - row, f"column {row + 1}") for row in range(3)),
        *((1.5 + column, 3.5, f"dozen {column // 4 + 1}") for column in range(12)),
        *((1.5 + column, 4.5, chances[column // 2]) for column in range(12))]
    assert [name for _, _, name in spots] == land(client, "roulette", [
        {"at": {"x": x * WIDTH, "y": y * HEIGHT}, "value": 1} for x, y, _ in spots])


@pytest.mark.parametrize("table, count", [("baccarat", 5), ("roulette", 157)])
def test_a_throw_into_any_zone_counts_for_it(client, table, count):
    summary = client.call(table=table, get_summary={}).summary
    assert len(summary.zones) == count
    drops = [{"zone": zone.name, "value": denomination.value}
             for denomination in 4 * list(summary.settings.denominations)
             for zone in summary.zones]
    assert land(client, table, drops) == [drop["zone"] for drop in drops]


def test_dragon_tiger_holds_each_throw_wholly_within_one_zone(command, client):
    zones = zones_of(client, "dragon-tiger")
    assert len(zones) == 8
    client.command("dragon-tiger", change={"drops": [
        {"zone": zone.name, "value": 25, "owner": f"{zone.name} {number}"}
        for zone in zones for number in range(40)]})
    for chip in command.json("chips", "dragon-tiger"):
        assert chip["contacts"] == {chip["owner"].rpartition(" ")[0]: "inside"}


def test_dragon_tiger_takes_no_bet_on_both_sides(command):
    command("throw", "dragon-tiger", "dragon", "--value", 25, "--owner", "ann")
    command("throw", "dragon-tiger", "tie", "--value", 5, "--owner", "ann")
    assert "dragon" in command.error(
        1, "throw", "dragon-tiger", "tiger", "--value", 25, "--owner", "ann")


def test_the_picture_of_roulette_shows_numbers_in_color_and_no_line_bets(command):
    picture = ElementTree.fromstring(command("render", "roulette", "-"))
    zones = picture.findall(f".//{SVG}g[@class='zone']")
    fills = {zone.findtext(f"{SVG}title").split(":")[0]: zone.get("fill")
             for zone in zones if zone.get("opacity") != "0"}
    assert (len(zones), len(fills)) == (157, 37 + 12)
    assert fills["odd"] is None and fills["1 red"] == fills["red"] != fills["2 black"]
    assert {"dozen 1", "red", *map(str, range(37))} <= set(picture.itertext())


def deal(*words, **variables):
    return subprocess.run([program("baize-dealer"), *words], env=environment(variables), text=True,
                          capture_output=True, timeout=PATIENCE)


def returned(zone, result):
    """For a stake of 100."""
    if zone in ("player", "banker") and "tie" in result:
        return 100
    won = zone in result or f"{zone} wins" in result
    return {"player": 200, "banker": 195, "tie": 900}.get(zone, 1200) if won else 0


def test_the_dealer_announces_pays_by_the_sealed_totals_and_sweeps(server, client):
    copy = mirror.Mirror("baccarat")
    client.watch(copy)
    run = deal(server.address, "baccarat", "30")
    assert (run.returncode, run.stderr) == (0, "")

    notes = []
    while notes.count("paid") < 30:
        notes.append(client.follow(copy).update.note.decode())
    assert copy.chips == {}
    rounds = re.findall(r"Round (\d+): (.*)\n((?:  .*\n)+)", run.stdout)
    assert [note for note in notes if note not in ("", "lost", "paid")] == [
        result for _, result, _ in rounds]
    assert len(rounds) == 30
    on_record = client.call(table="baccarat", list_rounds={"page_size": 30}).rounds.rounds
    assert [(str(entry.number), entry.result) for entry in reversed(on_record)] == [
        (number, result) for number, result, _ in rounds]
    for number, result, lines in rounds:
        rows = client.call(table="baccarat", get_totals={"round": int(number)}).totals.totals
        assert sum(row.count for row in rows) == 60
        payments = re.findall(r"(\w+) staked +(\d+) and is paid +(\d+)", lines)
        assert {owner for owner, _, _ in payments} == {row.owner for row in rows}
        for owner, staked, paid in payments:
            own = [row for row in rows if row.owner == owner]
            assert int(staked) == sum(row.value for row in own)
            assert int(paid) == sum(
                row.value * returned(row.zone, result.split(", ")) // 100 for row in own)


def test_the_dealer_takes_a_token(start_server, connect, tmp_path):
    secret = ["--secret-file", tmp_path / "secret"]
    server = start_server(*secret)
    baize = connect(server.address)
    baize("create", "t", "--layout", REPOSITORY / "client-sample/layouts/baccarat.json", *secret)
    token = baize("token", "--role", "dealer", *secret).strip()
    assert "token" in deal(server.address, "t", "1").stderr
    assert deal(server.address, "t", "1", BAIZE_TOKEN=token).returncode == 0


def test_the_dealer_names_what_is_wrong(server, command):
    for words, status, cause in [
            (["baccarat"], 2, "Usage"), (["baccarat", "3x"], 2, "Usage"),
            (["nowhere", "1"], 1, "no table"), (["roulette", "1"], 1, "no zone")]:
        run = deal(server.address, *words)
        assert (run.returncode, run.stdout) == (status, "") and cause in run.stderr
