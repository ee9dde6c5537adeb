"""A back end for Dragon Tiger: `run` deals, and the other commands stand in for your lobby."""

import argparse
import logging
import re
import sys
from pathlib import Path

import tokens
from baize_http import Baize, Refused
from dealer import Dealer
from layout import read_layout
from table import Table
from wallets import UncoveredStake, Wallets

LAYOUT = Path(__file__).resolve().parents[2] / "layouts" / "dragon-tiger.json"
LOCAL_URL = "http://127.0.0.1:7341/v1/request"
RECORD_DAYS = 90
# No player can have this subject, since it has a space in it.
DEALER = "back end"
DEALER_TOKEN_SECONDS = 600
PLAYER_TOKEN_SECONDS = 3600


def name(text: str) -> str:
    """Checks the name of a player or a table. A token would read `*` in a table's as a pattern."""
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,64}", text):
        raise ValueError(text)
    return text


def cents(text: str) -> int:
    """Checks an amount. The bound keeps every sum far below the 2^53 that Baize can count to."""
    if not 0 < int(text) <= 10**12:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wallets", type=Path, default="wallets.db")
    parser.add_argument("--secret-file", type=Path, default="secret")
    parser.add_argument("--table", type=name, default="dragon-tiger")
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser("run", help="create the table if it is missing, and deal")
    run.add_argument("urls", nargs="*", default=[LOCAL_URL],
                     help=f"one for each node, such as {LOCAL_URL}")
    run.add_argument("--betting-seconds", type=float, default=15)
    run.add_argument("--result-seconds", type=float, default=3, help="how long a result is shown")
    deposit = commands.add_parser("deposit", help="add to a player's wallet")
    sit = commands.add_parser("sit", help="reserve this much each round, and print a token")
    leave = commands.add_parser("leave", help="reserve nothing from the next round on")
    for command in deposit, sit, leave:
        command.add_argument("player", type=name)
    for command in deposit, sit:
        command.add_argument("cents", type=cents)
    commands.add_parser("balances", help="print each wallet's free and reserved cents")
    return parser.parse_args()


def read_secret(path: Path) -> bytes:
    return path.read_bytes().splitlines()[0].strip()


def deal(arguments: argparse.Namespace, wallets: Wallets) -> None:
    secret = read_secret(arguments.secret_file)
    baize = Baize(arguments.urls, lambda: tokens.sign(
        secret, "dealer", DEALER, arguments.table, DEALER_TOKEN_SECONDS))
    layout = read_layout(LAYOUT)
    layout["settings"].update(allowances=True, record_days=RECORD_DAYS)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    Dealer(Table(baize, arguments.table), wallets, layout, arguments.betting_seconds,
           arguments.result_seconds).run()


def main() -> None:
    arguments = parse_arguments()
    wallets = Wallets(arguments.wallets)
    if arguments.command == "run":
        deal(arguments, wallets)
    elif arguments.command == "deposit":
        wallets.deposit(arguments.player, arguments.cents)
    elif arguments.command == "sit":
        secret = read_secret(arguments.secret_file)
        wallets.sit(arguments.table, arguments.player, arguments.cents)
        print(tokens.sign(
            secret, "player", arguments.player, arguments.table, PLAYER_TOKEN_SECONDS))
    elif arguments.command == "leave":
        wallets.leave(arguments.table, arguments.player)
    else:
        for owner, free, reserved in wallets.balances():
            print(f"{owner}: {free} free, {reserved} reserved")


if __name__ == "__main__":
    try:
        main()
    except (OSError, Refused, UncoveredStake) as error:
        sys.exit(f"back end: {error}")
