"""Runs the `baize` command, and reads what it prints as CSV or JSON.

A run is a JSON object with the command's `words`, and maybe `stdin` and `variables`. A recorded run
also has the exit `status` and the `output`: CSV rows, or one JSON value for each that was printed.
"""

import contextlib
import csv
import io
import json

from harness import Baize, wait_until
from processes import running_server

LAYOUT = json.dumps({
    "description": "Every key of a layout",
    "zones": [{"name": "banker", "rect": [0, 0, 20, 8], "budget": 50},
              {"name": "tie", "circle": [10, 4, 3], "priority": 1, "accepts": "touch",
               "stack": True}],
    "denominations": [{"value": 5, "radius": 0.5}, {"value": 25, "radius": 1}],
    "bounds": {"rect": [-50, -50, 100, 100]}, "players": ["throw", "remove", "pick"]})
RULES = json.dumps({
    "zones": [{"name": "dragon", "polygon": [[0, 0], [9, 0], [0, 9]], "min": 5, "max": 50,
               "max_total": 500, "group": "winner"},
              {"name": "frame", "polygon": [[[10, 0], [19, 0], [19, 9], [10, 9]],
                                            [[13, 3], [16, 3], [16, 6], [13, 6]]]}],
    "bounds": {"polygon": [[-50, -50], [90, -50], [-50, 90]]},
    "max": 100, "max_total": 1000, "allowances": True})
RECORDS = json.dumps({"zones": [{"name": "dragon", "rect": [0, 0, 9, 9]}], "record_days": 30})
CHIPS = "x,y,radius,value,owner,tag\n1.5,-2,0.5,5,zoë,\"a,b\"\n30,30,1,25,=1+1,\n"
VARYING = {"epoch", "deadline", "time", "opened", "sealed", "announced"}


def script():
    """The runs that scripts/add-release records in each format. Add new commands here."""
    def runs(*lines):
        return [{"words": line.split()} for line in lines]

    return [
        *runs("tables"),
        {"words": "create t --layout - --key first --note hello".split(), "stdin": LAYOUT},
        *runs("create bare", "show bare", "place t 3 4 --value 5 --owner ann --tag red",
              "place t 3 4 1 --value 25 --owner bob --key bet --round 1",
              "place t 3 4 1 --value 25 --owner bob --key bet --round 1"),
        # It runs in the background until the table is deleted.
        {"words": ["watch", "t"]},
        *runs("throw t tie --value 25 --radius 1 --count 2 --owner ann --tag thrown"),
        {"words": "import t - --decimal point --key file".split(), "stdin": CHIPS},
        *runs("move t 2 -.5 4 --exposed", "place t 3.5 4 --value 5",
              "zone set t side rect 2 3 2 2 --priority 2 --accepts inside --budget 3 --stack",
              "zone set t round circle 30 30 2", "zone remove t banker", "show t", "chips t",
              "chips t --state covered --state partial", "chips t --zone tie --owner ann",
              "chips t --state visible --tag thrown", "hit t point 10 4", "hit t circle 3 4 1",
              "hit t rect -1 -3 3 9", "totals t", "render t t.svg", "remove t 7 --exposed",
              "seal t --note closed", "remove t --zone tie --owner ann --tag thrown",
              "totals t --round 1", "open t --seconds 3600", "tables", "show t", "open t --clear",
              "place t 0 0 --value 5", "remove t --all", "delete t"),
        *runs("create rules"),
        {"words": "set rules --layout - --key second".split(), "stdin": RULES},
        # It starts after `set`, whose snapshot could be taken at any later sequence number.
        {"words": ["watch", "rules"]},
        *runs("zone set rules tiger polygon 9 9 9 1 1 9 / 20 0 29 0 20 9 --min 5 --max 50 "
              "--max-total 500 --group winner", "allow rules ann 60",
              "place rules 2 2 1 --value 25 --owner ann", "place rules 8 8 1 --value 5 --owner ann",
              "allow rules ann 30 --round 1", "allow rules ann 5", "show rules",
              "hit rules polygon 0 0 4 0 0 4", "totals rules --owner ann --zone dragon",
              "delete rules"),
        {"words": "create kept --layout -".split(), "stdin": RECORDS},
        {"words": ["watch", "kept"]},
        # A command without a key of its own would put a random one on record.
        *runs("place kept 2 2 1 --value 25 --owner ann --key kept-1", "announce kept dragon",
              "seal kept", "seal kept --round 1", "announce kept dragon", "announce kept tiger",
              "show kept", "open kept", "place kept 20 2 1 --value 5 --owner bob --key kept-2",
              "announce kept --void --round 2", "delete kept --key kept-3", "rounds kept",
              "rounds kept --last 1", "bets kept", "bets kept --round 2 --owner bob",
              "bets kept --key kept-1", "totals kept --round 1", "bets bare"),
        *runs("show t", "place bare 0 0 1 --round 2", "place bare", "--tls tables"),
        {"words": ["tables"], "variables": {"BAIZE_TLS": "1"}},
        {"words": ["tables"], "variables": {"BAIZE_TLS_CA": "missing.pem"}},
        {"words": ["tables"], "variables": {"BAIZE_TOKEN": "not a token"}},
        {"words": ["tables"], "variables": {"BAIZE_SECRET_FILE": "missing"}},
        *runs("bench --connections 1 --tables 1 --rate 20 --chips 2 --watchers 1 --seconds 0.2"),
    ]


def play(runs, form, folder):
    """Returns each run's status and output, in the format `form`."""
    secret = folder / "secret"
    results, watchers = [], []
    with (running_server(folder / "server", "--secret-file", secret) as server,
          contextlib.ExitStack() as cleanup):
        baize = Baize(server.address, folder, cleanup)
        for run in runs:
            results.append({})
            if run["words"][0] == "watch":
                watcher = baize.start(*run["words"], "--format", form, "--secret-file", secret)
                wait_until(lambda: "caught_up" in "".join(watcher.lines), "the watch to start")
                watchers.append((watcher, results[-1]))
                continue
            variables = {"BAIZE_FORMAT": form, "BAIZE_SECRET_FILE": str(secret)}
            ended = baize.run(*run["words"], stdin=run.get("stdin", ""),
                              variables=variables | run.get("variables", {}))
            results[-1].update(status=ended.returncode,
                               output=_read(ended.stdout, form, run["words"][0] == "bench"))
        for watcher, result in watchers:
            result.update(status=watcher.wait(), output=_read("\n".join(watcher.lines), form))
    return results


def _read(text, form, is_measurement=False):
    """Parses the output, and masks the values that differ from run to run."""
    def mask(name, value):
        if is_measurement:
            return "<measured>"
        # `sealed` is a time in a list of rounds, and a flag everywhere else.
        is_flag = value is True or value in ("true", "false")
        return f"<{name}>" if name in VARYING and value and not is_flag else value

    if form == "csv":
        rows = list(csv.reader(io.StringIO(text, newline="")))
        return rows[:1] + [[mask(*cell) for cell in zip(rows[0], row, strict=True)]
                           for row in rows[1:]]
    decoder = json.JSONDecoder(
        object_pairs_hook=lambda pairs: {name: mask(name, value) for name, value in pairs})
    values = []
    while text := text.lstrip():
        value, end = decoder.raw_decode(text)
        values.append(value)
        text = text[end:]
    return values
