"""The lobby on Colyseus, where each player has a room that keeps chips in memory."""

import contextlib
import selectors
import struct
import time

import rig
import sockets
from figures import Figures
from traffic import PIPELINED, figures_of

# Message 0, and then in MessagePack: [x, y, 1, 25, "player-12"].
DROP = sockets.websocket_frame(
    sockets.ROOM_DATA + b"\x00" + struct.pack(">BBdBd", 0x95, 0xCB, 12.3456, 0xCB, 7.8901)
    + b"\x01\x19\xa9player-12")


class Player:
    """A client of a room of its own. It sends in batches, so that the server sets the pace."""

    def __init__(self, address: str) -> None:
        self.connection = sockets.join_colyseus(address, "create", "lobby", has_state=False)
        self.sent = self.answered = self.stored = 0
        self._unread = b""

    def fill(self) -> None:
        self.connection.sendall(DROP * (self.answered + PIPELINED.in_flight - self.sent))
        self.sent = self.answered + PIPELINED.in_flight

    def read(self) -> None:
        data = self.connection.recv(65536)
        rig.check(data, "Colyseus hung up")
        data = self._unread + data
        start = last = 0
        while start + 2 <= len(data) and (end := start + 2 + data[start + 1]) <= len(data):
            last, start = start, end
            self.answered += 1
        if start > 0:
            # After four bytes of headers, a MessagePack integer: bare, or after its type.
            count = data[last + 4:start]
            self.stored = int.from_bytes(count[1:] or count, "big")
        self._unread = data[start:]


def play(players: list[Player], seconds: float) -> int:
    answered = sum(player.answered for player in players)
    end = time.monotonic() + seconds
    with selectors.DefaultSelector() as selector:
        for player in players:
            selector.register(player.connection, selectors.EVENT_READ, player)
            player.fill()
        while any(player.answered < player.sent for player in players):
            ready = selector.select(rig.PATIENCE)
            rig.check(ready, "Colyseus stopped answering")
            for key, _ in ready:
                key.data.read()
                if time.monotonic() < end:
                    key.data.fill()
            # Answers gather meanwhile, and the server is spared waking this process for each.
            time.sleep(0.001)
    rig.check(all(player.stored == player.sent for player in players), "Colyseus lost chips")
    return sum(player.answered for player in players) - answered


def load_colyseus(colyseus: rig.Colyseus, seconds: int) -> Figures:
    with contextlib.ExitStack() as stack:
        players = [Player(colyseus.address) for _ in range(PIPELINED.connections)]
        for player in players:
            stack.enter_context(player.connection)
        # Gives the JavaScript compiler time to do its best.
        play(players, 1)
        server, client, start = colyseus.cpu_seconds(), time.process_time(), time.monotonic()
        count = play(players, seconds)
        result = figures_of(count, time.monotonic() - start, colyseus.cpu_seconds() - server,
                            time.process_time() - client)
    return result
