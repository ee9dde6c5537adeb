"""Clients that cost next to nothing, because they speak just enough of each protocol."""

import http.client
import json
import socket
from typing import BinaryIO

from rig import PATIENCE, check


def connect(address: str) -> socket.socket:
    host, port = address.split(":")
    connection = socket.create_connection((host, int(port)), PATIENCE)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def read(stream: BinaryIO, count: int) -> bytes:
    data = stream.read(count)
    check(len(data) == count, "a server hung up")
    return data


def delimited(message: bytes) -> bytes:
    """For fewer than 128 bytes."""
    return bytes([len(message)]) + message


# Requests of baize.proto: `hello {version: 1}` and `ping {}`.
BAIZE_HELLO = delimited(b"\x82\x03\x02\x08\x01")
BAIZE_PING = delimited(b"\x8a\x03\x00")
# Fields of a request: `watch {}` and `watch {packs: true}`.
WATCH = b"\xaa\x02\x00"
WATCH_PACKS = b"\xaa\x02\x02\x18\x01"
# The first bytes of a request's `table`, and of a server's `caught_up`.
TABLE = b"\x12"
CAUGHT_UP = b"\x22"


def watch_baize(address: str, table: str, packs: bool = False) -> socket.socket:
    """Gives a connection that has caught up with the table."""
    connection = connect(address)
    watch = WATCH_PACKS if packs else WATCH
    connection.sendall(BAIZE_HELLO + delimited(TABLE + delimited(table.encode()) + watch))
    with connection.makefile("rb") as stream:
        while True:
            length = shift = 0
            while (byte := read(stream, 1)[0]) >= 0x80:
                length |= (byte & 0x7F) << shift
                shift += 7
            if read(stream, length | byte << shift).startswith(CAUGHT_UP):
                return connection


# The first byte of a Colyseus message.
JOIN_ROOM = b"\x0a"
ROOM_DATA = b"\x0d"
ROOM_STATE = b"\x0e"


def websocket_frame(message: bytes) -> bytes:
    """For fewer than 126 bytes. The mask is zero."""
    return bytes([0x82, 0x80 | len(message), 0, 0, 0, 0]) + message


def join_colyseus(address: str, method: str, room: str, has_state: bool) -> socket.socket:
    """Gives a connection that is in a room. `method` is "create" or "join"."""
    matchmaker = http.client.HTTPConnection(address, timeout=PATIENCE)
    matchmaker.request("POST", f"/matchmake/{method}/{room}", "{}")
    seat = json.load(matchmaker.getresponse())
    matchmaker.close()
    check("room" in seat, f"Colyseus gave no seat: {seat}")

    connection = connect(address)
    connection.sendall(
        f"GET /{seat['room']['processId']}/{seat['room']['roomId']}?sessionId={seat['sessionId']} "
        f"HTTP/1.1\r\nHost: {address}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode())
    with connection.makefile("rb") as stream:
        def expect(kind: bytes) -> None:
            length = read(stream, 2)[1]
            if length >= 126:
                length = int.from_bytes(read(stream, 2 if length == 126 else 8), "big")
            check(read(stream, length).startswith(kind), "Colyseus did not let a client join")

        check(b" 101 " in stream.readline(), "Colyseus refused a WebSocket")
        while stream.readline().strip():
            pass
        expect(JOIN_ROOM)
        connection.sendall(websocket_frame(JOIN_ROOM))
        if has_state:
            expect(ROOM_STATE)
    return connection


def drain(connection: socket.socket, room: bytearray) -> int:
    """Discards what a non-blocking socket holds, without copying it, and counts the bytes."""
    try:
        count = connection.recv_into(room, 0, socket.MSG_TRUNC)
    except BlockingIOError:
        return 0
    check(count > 0, "a server hung up on a watcher")
    return count
