"""A small blocking client for Baize, written from docs/protocol.md and proto/ alone.

It needs the generated package `baize.v1`: see README.md beside this file.
"""

from __future__ import annotations

import socket
from collections import deque
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from baize.v1 import baize_pb2

from mirror import Message, Mirror


class Refused(Exception):
    """The server refused a request, or ended a watch or the connection. `refusal` says why."""

    def __init__(self, refusal: Message) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


def frame(message: Message) -> bytes:
    """The message's bytes, after their length as a varint."""
    body: bytes = message.SerializeToString()
    prefix, length = bytearray(), len(body)
    while length >= 0x80:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*prefix, length]) + body


def read_message(stream: BinaryIO) -> Message:
    """Waits for the next ServerMessage."""

    def read(count: int) -> bytes:
        if len(data := stream.read(count)) < count:
            raise ConnectionError("the server closed the connection")
        return data

    length = shift = 0
    while (byte := read(1)[0]) >= 0x80:
        length |= (byte & 0x7F) << shift
        shift += 7
    return baize_pb2.ServerMessage.FromString(read(length | byte << shift))


class Client:
    """One connection, for one thread. It answers the server's pings only while it is reading."""

    def __init__(
        self, address: str = "127.0.0.1:7340", timeout: float = 60, token: str = ""
    ) -> None:
        host, _, port = address.rpartition(":")
        if not host or not port.isdecimal() or int(port) > 65535:
            raise ValueError("the address must be HOST:PORT")
        self._socket = socket.create_connection((host.strip("[]"), int(port)), timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._input = self._socket.makefile("rb")
        self._last_id = 0
        # What has come for each watched table and is not yet in its mirror.
        self._streams: dict[str, deque[Message]] = {}
        try:
            self.welcome = self.call(hello={"version": 1, "token": token}).welcome
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._input.close()
        self._socket.close()

    def call(self, **fields: object) -> Message:
        """Sends a Request with these fields, and returns its Reply or raises Refused."""
        request_id = self._send(**fields)
        while (reply := self._receive()) is None or reply.id != request_id:
            pass
        if reply.HasField("refusal"):
            raise Refused(reply.refusal)
        return reply

    def command(self, table: str, key: str | None = None, **fields: object) -> Message:
        """Like `call`, for a command. With a `key` it is safe to repeat, on any connection."""
        return self.call(table=table, key=None if key is None else {"name": key}, **fields)

    def drop(self, table: str, drops: Iterable[Message], key: str | None = None) -> range:
        """Drops chips in one command, and returns their ids."""
        drops = list(drops)
        first = self.command(table, key, change={"drops": drops}).change.first_id
        return range(first, first + len(drops))

    def chips(self, table: str, **query: object) -> Iterator[Message]:
        """The chips that match these fields of ListChips, bottom first."""
        return self._pages(table, "list_chips", query)

    def hit(self, table: str, **query: object) -> Iterator[Message]:
        """The chips that a Hit with these fields finds, topmost first."""
        return self._pages(table, "hit", query)

    def watch(self, mirror: Mirror) -> None:
        """Starts a watch from the mirror's place, and returns when the mirror has caught up."""
        self._streams.pop(mirror.table, None)
        self.call(table=mirror.table, watch={"after": mirror.cursor()})
        self._streams[mirror.table] = deque()
        while not self.follow(mirror).HasField("caught_up"):
            pass

    def follow(self, mirror: Mirror) -> Message:
        """Waits for the watch's next ServerMessage, applies it to the mirror and returns it.

        After OutOfStep, call `watch` again.
        """
        stream = self._streams[mirror.table]
        while not stream:
            self._receive()
        message = stream.popleft()
        if message.HasField("watch_ended"):
            del self._streams[mirror.table]
            raise Refused(message.watch_ended.reason)
        mirror.apply(message)
        return message

    def _pages(self, table: str, body: str, query: dict[str, object]) -> Iterator[Message]:
        page = b""
        while True:
            result = self.call(table=table, **{body: query | {"page": page}}).chips
            yield from result.chips
            if not (page := result.next_page):
                return

    def _send(self, **fields: object) -> int:
        self._last_id += 1
        self._socket.sendall(frame(baize_pb2.Request(id=self._last_id, **fields)))
        return self._last_id

    def _receive(self) -> Message | None:
        """Reads one message, and returns the reply in it if it is one."""
        message = read_message(self._input)
        kind = message.WhichOneof("body")
        if kind == "reply":
            return message.reply
        if kind == "goodbye":
            raise Refused(message.goodbye)
        if kind == "ping":
            self._send(ping={})
        elif kind in ("snapshot", "update", "caught_up", "watch_ended"):
            if (stream := self._streams.get(getattr(message, kind).table)) is not None:
                stream.append(message)
        return None
