"""Drops three chips on a new table, watches one get buried, queries the rest and tidies up."""

import argparse
import os
import sys
import uuid
from operator import attrgetter

from baize.v1 import table_pb2

from baize_client import Client, Refused
from mirror import Mirror


def play(client: Client, table: str) -> None:
    mirror = Mirror(table)
    client.watch(mirror)

    for x, radius, value, owner in [(3, 0.5, 5, "ann"), (3, 1, 25, "bob"), (4.5, 1, 100, "ann")]:
        drop = {"at": {"x": x, "y": 4}, "radius": radius, "value": value, "owner": owner}
        client.drop(table, [drop])
        update = client.follow(mirror).update
        for chip in update.dropped:
            print(f"{chip.owner} drops chip {chip.id}, worth {chip.value}")
        for burial in update.covered:
            print(f"chip {burial.by} buries chip {burial.id}")

    print("to draw:", *(chip.id for chip in sorted(mirror.chips.values(), key=attrgetter("z"))))
    for number, total in mirror.totals.items():
        print(f"{mirror.zones[number].name} holds {total.count} chips, worth {total.value}")
    for chip in client.hit(table, probe={"circle": {"x": 3, "y": 4}}):
        print(f"at (3, 4): chip {chip.id}, {table_pb2.State.Name(chip.state)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", nargs="?", metavar="HOST:PORT",
                        default=os.environ.get("BAIZE_SERVER", "127.0.0.1:7340"))
    address = parser.parse_args().server
    table = f"example-{uuid.uuid4().hex}"
    banker = {"name": "banker", "shape": {"rect": {"x": -10, "y": 0, "width": 20, "height": 8}}}
    try:
        with Client(address) as client:
            client.command(table, create_table={"zones": [banker]})
            play(client, table)
            client.command(table, delete_table={})
    except (OSError, ValueError, Refused) as error:
        sys.exit(f"{parser.prog}: {address}: {error}")


if __name__ == "__main__":
    main()
