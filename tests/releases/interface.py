"""Lists the flags, variables, routes and metrics of the built programs, one fact a line."""

import http.client
import json
import re

from harness import PATIENCE, program
from processes import run

ROUTES = ["/healthz", "/readyz", "/metrics"]
# These are posted to /v1/request in turn.
REQUESTS = [
    '{"table": "t", "create_table": {}}',
    '{"table": "t", "createTable": {}}',
    '{"table": "t", "change": {"drops": [{"at": {}, "radius": 1, "value": "5"}]}}',
    '{"table": "t", "list_chips": {}}',
    '{"table": "u", "get_summary": {}}',
    '{"table": "t", "get_totals": {"owner": null}}',
    '{"table": "t", "watch": {}}',
    '{"tabel": "t"}',
    '{']
# Its default depends on the machine.
FLAGS_WITH_NO_FIXED_DEFAULT = {"--threads"}
# In a line of help: an option's flags, its value with any default, and the rest.
OPTION = re.compile(r"^  (-\S+)( (?!Excludes:|Needs:|\()\S+)?(.*)", re.M)


def flag_facts(name, *command):
    """Reads the help of a command and of all its subcommands. CLI11 writes it from the parser."""
    text = run(program(name), *command, "--help")
    title = " ".join([name, *command])
    yield f"{title} exists"
    for flags, value, rest in OPTION.findall(text):
        for flag in flags.split(","):
            yield f"{title} {flag} takes {'a' if value else 'no'} value"
            if "=" in value and flag not in FLAGS_WITH_NO_FIXED_DEFAULT:
                yield f"{title} {flag} defaults to {value.partition('=')[2]}"
            for variable in re.findall(r"(?:Env:|\$)(BAIZE_\w+)", rest):
                yield f"{title} {flag} is also {variable}"
    for section in re.findall(r"^Commands:\n((?:  .*\n)+)", text, re.M):
        for subcommand in re.findall(r"^  (\S+)", section, re.M):
            yield from flag_facts(name, *command, subcommand)


def all_flag_facts():
    return [*flag_facts("baize-server"), *flag_facts("baize")]


def fetch(server, method, path, **content):
    """Returns the response and its body."""
    connection = http.client.HTTPConnection(server.http_address, timeout=PATIENCE)
    try:
        connection.request(method, path, **content)
        response = connection.getresponse()
        return response, response.read().decode()
    finally:
        connection.close()


def route_facts(server, routes=ROUTES):
    for path in routes:
        for method in ["GET", "HEAD"]:
            response, body = fetch(server, method, path)
            yield f"{method} {path} gives {response.status}, {response.headers['Content-Type']}"
            if body.count("\n") == 1:
                yield f"{method} {path} says {body.strip()}"


def json_facts(value, path):
    """The type of each value, and the value itself if it is one of an enum's names."""
    if isinstance(value, (dict, list)):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from json_facts(inner, f"{path}.{name}")
    is_name = isinstance(value, str) and re.fullmatch(r"[A-Z_]+", value)
    yield f"{path} is {value if is_name else 'a ' + type(value).__name__}"


def request_facts(server):
    """The status of each of REQUESTS, and the form of its reply."""
    for request in REQUESTS:
        response, body = fetch(server, "POST", "/v1/request", body=request,
                               headers={"Content-Type": "application/json"})
        title = f"POST /v1/request {request}"
        yield f"{title} gives {response.status}, {response.headers['Content-Type']}"
        yield from json_facts(json.loads(body), f"{title}: reply")


def all_route_facts(server):
    return [*route_facts(server), *request_facts(server)]


def metric_facts(server):
    """The type of each metric, and each series with its labels."""
    for line in fetch(server, "GET", "/metrics")[1].splitlines():
        if line.startswith("# TYPE "):
            yield "{} is a {}".format(*line.split()[2:])
        elif not line.startswith("#"):
            yield line.rpartition(" ")[0]
