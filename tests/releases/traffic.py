"""Plays steps of client traffic against real servers, and collects what each client receives.

A step is a JSON object with one of these keys:

  start     the name of a server to start, with its `options`, `variables` and `store`
  stop      the name of a server that gets SIGTERM
  client    the name of a connection. The step may `connect` it to a server, over `websocket` or
            TCP. Then it sends `requests`, or raw `bytes` in hexadecimal, or `ends` its output.

A recorded step also has `answers`: what each client received, with "closed" for the end of the
stream. Messages are read with the release's own schema, so fields that were added later drop out.
"""

import contextlib
import select
import signal
import socket

import websocket
from google.protobuf.json_format import MessageToDict, ParseDict

from harness import PATIENCE, Postgres, Server

SECRET = "this secret signed the recorded tokens, and it guards nothing else"
# September 2020, in milliseconds. A smaller time is in the wrong unit, and is left to differ.
EARLIEST_TIME = 1_600_000_000_000
TIME_FIELDS = {"time", "times", "deadline", "opened_at", "sealed_at", "announced_at", "kept_until"}


def frame(body):
    prefix, length = bytearray(), len(body)
    while length >= 0x80:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*prefix, length]) + body


class Connection:
    def __init__(self, server, is_websocket):
        self._websocket = None
        self._input = b""
        if is_websocket:
            self.socket = _connect(server.http_address)
            self._websocket = websocket.create_connection(
                f"ws://{server.http_address}/ws", PATIENCE, socket=self.socket)
        else:
            self.socket = _connect(server.address)

    def send(self, data):
        if self._websocket:
            self._websocket.send_binary(data)
        else:
            self.socket.sendall(data)

    def receive(self):
        """Waits for bytes. Returns the frames that they complete, or None at the stream's end."""
        data = self._websocket.recv() if self._websocket else self.socket.recv(1 << 16)
        if not data:
            return None
        self._input += data
        return list(iter(self._take_frame, None))

    def _take_frame(self):
        length = 0
        for index, byte in enumerate(self._input):
            length |= (byte & 0x7F) << (7 * index)
            if byte < 0x80:
                end = index + 1 + length
                if len(self._input) < end:
                    return None
                body, self._input = self._input[index + 1:end], self._input[end:]
                return body
        return None


def _connect(address):
    host, port = address.rsplit(":", 1)
    return socket.create_connection((host, int(port)), PATIENCE)


class Player(contextlib.ExitStack):
    """Holds the servers and connections of one scene. They end with its `with` block."""

    def __init__(self, schema, folder):
        super().__init__()
        self._request_class = schema.message_class("Request")
        self._message_class = schema.message_class("ServerMessage")
        self._folder = folder
        self._servers = {}
        self._stopping = []
        self._connections = {}
        self._postgres = None
        self._epochs = {}
        (folder / "secret").write_text(SECRET)

    def record(self, step, quiet_seconds):
        """Returns the answers that come until all connections have been quiet for that long."""
        self._act(step)
        answers = {}
        timeout = PATIENCE if "client" in step else quiet_seconds
        while self._receive(answers, timeout):
            timeout = quiet_seconds
        return self._normalise(step, answers)

    def replay(self, step):
        """Returns the answers once there are as many as were recorded, or no more come.

        A message too many shows in this step or the next, since a scene reads each connection to
        its end.
        """
        self._act(step)
        answers = {}
        while any(len(answers.get(client, [])) < len(messages)
                  for client, messages in step["answers"].items()):
            if not self._receive(answers, PATIENCE):
                break
        return self._normalise(step, answers)

    def __exit__(self, *error):
        self.callback(self._wait_for_stops)
        self.callback(self._close_connections)
        return super().__exit__(*error)

    def _act(self, step):
        if "start" in step:
            self._start(step)
        elif "stop" in step:
            self._stopping.append(self._servers[step["stop"]])
            self._stopping[-1].process.send_signal(signal.SIGTERM)
        else:
            self._send(step)

    def _start(self, step):
        self._wait_for_stops()
        store = step["store"]
        if store == "sqlite":
            store = self._folder / "baize.db"
        elif store == "postgres":
            self._postgres = self._postgres or self.enter_context(Postgres())
            store = self._postgres.url
        server = Server(self._folder / step["start"], step["options"], store, step["variables"])
        self.callback(server.finish)
        server.start()
        self._servers[step["start"]] = server

    def _wait_for_stops(self):
        while self._stopping:
            server = self._stopping.pop()
            server.process.wait(PATIENCE)
            server.finish()

    def _close_connections(self):
        for connection in self._connections.values():
            connection.socket.close()

    def _send(self, step):
        if "connect" in step:
            self._connections[step["client"]] = Connection(
                self._servers[step["connect"]], step.get("websocket", False))
        connection = self._connections[step["client"]]
        real_epochs = {name: epoch for epoch, name in self._epochs.items()}
        data = bytes.fromhex(step.get("bytes", ""))
        for request in step.get("requests", []):
            fields = _rewrite(request, lambda name, value: (
                real_epochs.get(value, value) if name == "epoch" else value))
            data += frame(ParseDict(fields, self._request_class()).SerializeToString())
        if data:
            connection.send(data)
        if step.get("ends"):
            connection.socket.shutdown(socket.SHUT_WR)

    def _receive(self, answers, timeout):
        """Adds what arrives next to `answers`. Returns false if nothing does in time."""
        clients = {connection.socket: name for name, connection in self._connections.items()}
        ready = select.select(list(clients), [], [], timeout)[0]
        for client in map(clients.get, ready):
            frames = self._connections[client].receive()
            if frames is None:
                self._connections.pop(client).socket.close()
                answers.setdefault(client, []).append("closed")
                continue
            for message in map(self._message_class.FromString, frames):
                # A client skips a body that it does not know, and pings depend on timing.
                if message.WhichOneof("body") not in (None, "ping"):
                    answers.setdefault(client, []).append(
                        MessageToDict(message, preserving_proto_field_name=True))
        return bool(ready)

    def _normalise(self, step, answers):
        """Takes out what differs from run to run, and nothing else."""
        def mask(name, value):
            if name == "epoch":
                return self._epochs.setdefault(value, f"<epoch {len(self._epochs) + 1}>")
            if name in TIME_FIELDS and value.isdecimal() and int(value) > EARLIEST_TIME:
                return "<time>"
            return f"<{name}>" if name in ["server_version", *step.get("random", [])] else value

        starts_watch = any("watch" in request for request in step.get("requests", []))
        normal = {}
        for client, messages in sorted(answers.items()):
            # Replies may overtake each other and updates, but a watch begins after its reply.
            if not starts_watch:
                messages.sort(key=_replies_first)
            for message in messages:
                _make_deadline_relative(message)
            normal[client] = _rewrite(messages, mask)
        return normal


def _replies_first(message):
    return (0, int(message["reply"].get("id", 0))) if "reply" in message else (1, 0)


def _make_deadline_relative(message):
    """The update that opens a round has a deadline at an exact distance from its own time."""
    if "update" in message:
        update = message["update"]
        opened = update.get("round", {})
        if "deadline" in opened and "sealed" not in opened:
            opened["deadline"] = f"<time + {int(opened['deadline']) - int(update['time'])}>"


def _rewrite(value, change, name=None):
    """Returns a copy of a JSON value with `change(field's name, leaf)` in place of each leaf."""
    if isinstance(value, dict):
        return {key: _rewrite(item, change, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_rewrite(item, change, name) for item in value]
    return change(name, value)
