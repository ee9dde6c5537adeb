"""A connection with a token, which can send without reading."""

import socket

from harness import PATIENCE
from python_sample import baize_client, baize_pb2


def frame(**fields):
    return baize_client.frame(baize_pb2.Request(**fields))


def verdict(answer):
    """"ok", or the code and the limit of a reply's refusal or of a goodbye."""
    if isinstance(answer, baize_pb2.Reply):
        if not answer.HasField("refusal"):
            return "ok"
        answer = answer.refusal
    code = baize_pb2.Code.Name(answer.code).removeprefix("CODE_")
    return (code, answer.limit) if answer.HasField("limit") else code


class Caller:
    def __init__(self, server, cleanup):
        host, port = server.address.rsplit(":", 1)
        self.socket = cleanup.enter_context(socket.create_connection((host, int(port)), PATIENCE))
        self._input = cleanup.enter_context(self.socket.makefile("rb"))
        self.greeting = None

    def greet(self, token):
        self.greeting = self.call(hello={"version": 1, "token": token})
        return self

    def close(self):
        self._input.close()
        self.socket.close()

    def read(self):
        return baize_client.read_message(self._input)

    def answer(self):
        """The next reply, or the goodbye."""
        while (kind := (message := self.read()).WhichOneof("body")) not in ("reply", "goodbye"):
            pass
        return getattr(message, kind)

    def send(self, data):
        self.socket.sendall(data)
        return self

    def call(self, **fields):
        return self.send(frame(**fields)).answer()

    def drop(self, *drops, table="t"):
        return self.call(table=table, change={"drops": drops})
