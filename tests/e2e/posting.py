"""A connection that posts requests to /v1/request, well formed or not."""

import http.client
import json
from collections import namedtuple

from operating import Link

JSON = "application/json"
BINARY = "application/x-protobuf"


class Answer(namedtuple("Answer", "status headers body")):
    @property
    def reply(self):
        assert self.headers["Content-Type"] == JSON
        return json.loads(self.body)

    @property
    def refusal(self):
        return self.reply["refusal"]

    @property
    def verdict(self):
        """200, or the status and the code of a refusal."""
        if "refusal" not in self.reply:
            return self.status
        return self.status, self.refusal["code"].removeprefix("CODE_")


def header(token=None, line="POST /v1/request HTTP/1.1", **fields):
    """A field named Content_Type is sent as Content-Type, and one that is None is left out."""
    usual = {"Host": "localhost", "Content_Type": JSON,
             "Authorization": token and f"Bearer {token}"}
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in (usual | fields).items()
             if value is not None]
    return "\r\n".join([line, *lines, "", ""]).encode()


def message(body, token=None, **fields):
    """The bytes of a whole request. Its body is given as bytes, as text, or as a dictionary."""
    text = json.dumps(body) if isinstance(body, dict) else body
    data = text.encode() if isinstance(text, str) else text
    return header(token, Content_Length=len(data), **fields) + data


class Poster(Link):
    def answer(self):
        status = int(self.input.readline().split()[1])
        headers = http.client.parse_headers(self.input)
        return Answer(status, headers, self.input.read(int(headers.get("Content-Length", 0))))

    def post(self, body, token=None, **fields):
        return self.send(message(body, token, **fields)).answer()

    def is_closed(self):
        return self.input.read(1) == b""


def post(server, body, token=None, tls=None, **fields):
    """Posts on a connection of its own."""
    with Poster(server.http_address, tls) as poster:
        return poster.post(body, token, **fields)
