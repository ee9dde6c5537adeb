"""What the scenes are written with: a recording of steps, and short ways to write requests."""

import base64
import itertools

import jwt

from traffic import SECRET

SCENES = []
MOST_VALUE = 2**53 - 1
# The year 2200, in seconds.
FAR_FUTURE = 7_258_118_400
# The recorder takes a step's answers to be complete after this much silence.
QUIET_SECONDS = 0.2


def scene(function):
    SCENES.append(function)
    return function


class Recording:
    def __init__(self, player):
        self.steps = []
        self._player = player
        self._running = []
        self._ids = itertools.count(1)

    def step(self, quiet_seconds=QUIET_SECONDS, **step):
        answers = self._player.record(step, quiet_seconds)
        self.steps.append(step | {"answers": answers})
        return answers

    def start(self, *options, name="server", store="memory", variables=None):
        self.step(start=name, options=list(map(str, options)), store=store,
                  variables=variables or {})
        self._running.append(name)

    def stop(self):
        while self._running:
            self.step(2, stop=self._running.pop())

    def send(self, client, *requests, **step):
        """Sends the requests in one write. Returns the first message that the client got."""
        numbered = [{"id": next(self._ids)} | request for request in requests]
        return self.step(client=client, requests=numbered, **step)[client][0]

    def connect(self, name, token=None, server="server", hello=None, **step):
        """Says hello. Returns a function that sends a request and returns its reply."""
        greeting = {"version": 1} | ({"token": token} if token else {}) | (hello or {})
        self.send(name, {"hello": greeting}, connect=server, **step)
        return lambda table=None, **fields: self.send(
            name, ({} if table is None else {"table": table}) | fields).get("reply")


def token(role, subject="ann", secret=SECRET, **claims):
    claims = {"sub": subject, "role": role, "tables": ["*"], "exp": FAR_FUTURE} | claims
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, secret)


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def at(x, y, radius=1, **rest):
    return {"at": {"x": x, "y": y}, "radius": radius, **rest}


def drops(*chips):
    return {"drops": list(chips)}


def move(chip, x, y):
    return {"id": chip, "to": {"x": x, "y": y}}


def rect(x, y, width, height):
    return {"rect": {"x": x, "y": y, "width": width, "height": height}}


def circle(x, y, radius):
    return {"circle": {"x": x, "y": y, "radius": radius}}


def zone(name, shape, **rest):
    return {"name": name, "shape": shape, **rest}


def read_pages(call, table, kind, result, **query):
    page = {}
    while next_page := call(table, **{kind: query | page})[result].get("next_page"):
        page = {"page": next_page}


def read_all(call, table):
    call(table, get_summary={})
    read_pages(call, table, "list_chips", "chips")
    read_pages(call, table, "get_totals", "totals")


WITH_SECRET = ["--secret-file", "../secret"]
ZONES = [zone("player", rect(-10, -5, 10, 10)), zone("banker", rect(0, -5, 10, 10)),
         zone("tie", circle(0, 0, 2), priority=1, accepts="CONTACT_TOUCH"),
         zone("édge", rect(6, -5, 4, 10), priority=2, accepts="CONTACT_INSIDE")]
