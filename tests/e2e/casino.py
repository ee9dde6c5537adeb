"""A server with a secret, the sample back end's processes, and a view of both from outside."""

import contextlib
import http.client
import json
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

from harness import PATIENCE, environment, program, wait_until
from harness.ports import free_port
from harness.tokens import SECRET, sign
from python_sample import SAMPLE

BACKEND = SAMPLE / "backend"
TABLE = "dragon-tiger"
HOUSE = "the house"


def code(reply):
    """Returns "ok", or the code of the reply's refusal."""
    return reply["refusal"]["code"].removeprefix("CODE_") if "refusal" in reply else "ok"


class Backend:
    """One instance of the back end, which is started again whenever it has been killed."""

    def __init__(self, words, folder, log, lifetimes):
        self._words, self._folder, self._log, self._lifetimes = words, folder, log, lifetimes
        self.kills = 0
        self._start()

    def _start(self):
        script = [BACKEND / "main.py"]
        if self._lifetimes:
            script = [Path(__file__).with_name("dying_backend.py"), next(self._lifetimes)]
        with open(self._log, "ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-B", *map(str, script + self._words)],
                cwd=self._folder, env=environment(), stderr=log)

    def revive(self):
        if self.process.poll() is not None:
            assert self.process.returncode == -signal.SIGKILL, self._log.read_text()[-2000:]
            self.kills += 1
            self._start()

    def kill(self):
        self.process.kill()
        self.process.wait(PATIENCE)


class Casino:
    def __init__(self, folder, start_server, cleanup, *options):
        self.folder = folder
        self._cleanup = cleanup
        (folder / "secret").write_text(SECRET + "\n")
        self.store = folder / "baize.db"
        self.http_address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.http_address}/v1/request"
        self.server = start_server("--secret-file", folder / "secret", *options, store=self.store,
                                   variables={"BAIZE_HTTP": self.http_address})
        self.backends = []
        self.log = folder / "backend.log"
        self.tokens = {}

    def lobby(self, *words):
        """Runs one of the back end's short commands, and returns its output."""
        return subprocess.run(
            [sys.executable, "-B", BACKEND / "main.py", *map(str, words)], cwd=self.folder,
            env=environment(), stdout=subprocess.PIPE, text=True, check=True,
            timeout=PATIENCE).stdout

    def seat(self, player, deposit, each_round):
        self.lobby("deposit", player, deposit)
        self.tokens[player] = self.lobby("sit", player, each_round).strip()

    def start_backend(self, betting_seconds=600, lifetimes=None, urls=None):
        """By default a round stays open until the test seals it."""
        words = ["run", "--betting-seconds", betting_seconds, "--result-seconds", 0,
                 *(urls or [self.url])]
        backend = Backend(words, self.folder, self.log, lifetimes)
        self._cleanup.callback(backend.kill)
        self.backends.append(backend)
        return backend

    def stop_backends(self):
        while self.backends:
            self.backends.pop().kill()

    def wait_until(self, condition, what):
        """Waits, and meanwhile starts each back end again that has been killed."""
        def revive_and_look():
            for backend in self.backends:
                backend.revive()
            return condition()

        return wait_until(revive_and_look, what)

    def call(self, player=None, **request):
        """Sends a request as a player or a dealer, again and again until the server answers it."""
        headers = {"Authorization": "Bearer " + (self.tokens.get(player) or sign("dealer", "pit")),
                   "Content-Type": "application/json"}

        def attempt():
            connection = http.client.HTTPConnection(self.http_address, timeout=PATIENCE)
            with contextlib.closing(connection), \
                    contextlib.suppress(OSError, http.client.HTTPException):
                connection.request(
                    "POST", "/v1/request", json.dumps({"table": TABLE, **request}), headers)
                response = connection.getresponse()
                if response.status not in (429, 503):
                    return json.load(response)
            time.sleep(0.05)

        return wait_until(attempt, "the server to answer")

    def rows(self, kind, **query):
        """Returns the rows of all pages of list_rounds or list_bets."""
        field = kind.removeprefix("list_")
        rows, page = [], ""
        while True:
            result = self.call(**{kind: query | {"page": page}})[field]
            rows += result[field]
            if not (page := result["next_page"]):
                return rows

    def allowance(self, player, conditions):
        """Returns the player's allowance, or None if the table is in another round."""
        reply = self.call(player, get_allowance={})
        is_that_round = conditions == {"epoch": reply["epoch"], "round": reply["round"]}
        return int(reply["allowance"]["value"]) if is_that_round else None

    def next_round(self, after=None):
        """Waits until the back end has opened a round, and returns the conditions that name it."""
        def opened():
            reply = self.call(get_summary={})
            if code(reply) == "ok" and reply["round"] != "1":
                conditions = {"epoch": reply["epoch"], "round": reply["round"]}
                return conditions != after and not reply["summary"]["round"]["sealed"] \
                    and conditions

        return self.wait_until(opened, "a round to open")

    def bet(self, player, conditions, zone, value, **request):
        change = {"drops": [{"zone": zone, "value": value}]}
        return self.call(player, conditions=conditions, change=change, **request)

    def select(self, query):
        """Reads the back end's own database."""
        with contextlib.closing(sqlite3.connect(self.folder / "wallets.db", PATIENCE)) as database:
            return database.execute(query).fetchall()

    def holdings(self):
        """Returns each wallet's cents, free and reserved together."""
        return dict(self.select("""
            SELECT name, sum(cents) FROM (SELECT name, cents FROM wallets
                                          UNION ALL SELECT player, cents FROM reservations)
            GROUP BY name"""))

    def wait_until_paid(self, conditions):
        query = "SELECT 1 FROM paid_rounds WHERE epoch = {epoch} AND round = {round}"
        self.wait_until(lambda: self.select(query.format(**conditions)), "the round to be paid")

    def back_up(self):
        subprocess.run([program("baize-server"), "--store", self.store, "--backup", "backup.db"],
                       cwd=self.folder, env=environment(), capture_output=True, check=True)

    def restore(self):
        self.server.kill()
        for path in self.folder.glob("baize.db*"):
            path.unlink()
        self.store.write_bytes((self.folder / "backup.db").read_bytes())
        self.server.start()
