"""The server's log, and its manual."""

import fcntl
import json
import re
import signal
import subprocess

import pytest

from harness import PATIENCE, environment, program
from operating import Link, complaint, get, metrics, request, run_server, wait_for_log
from python_sample import REPOSITORY

NASTY = 'a"b\\c\nerror forged\x1b[31m\u202e{}%n'
ESCAPED = 'a"b\\\\c\\nerror forged\\u001B[31m\\u202E{}%n'


def send_junk(address):
    with Link(address) as link:
        assert link.send(b"\x03\xff\xff\xff").read().HasField("goodbye")


def test_text_stays_text(start_server, tmp_path):
    server = start_server(store=tmp_path / NASTY)
    assert server.stop() == 0
    assert all(re.match(r"\d{4}-\S+Z (info|warning) ", line) for line in server.log.splitlines())
    assert f"(store: {tmp_path}/{ESCAPED})" in server.log


def test_json_lines_parse(start_server, tmp_path):
    server = start_server("--log-format", "json", store=tmp_path / NASTY)
    assert server.stop() == 0
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert all(list(line) == ["time", "level", "message"] for line in lines)
    assert f"listening on {server.address} (store: {tmp_path}/{ESCAPED})" in [
        line["message"] for line in lines]
    assert (lines[-1]["level"], lines[-1]["message"]) == ("info", "stopped")


def test_a_failed_start_is_json_too(tmp_path):
    result = run_server("--log-format", "json", "--store", tmp_path / "missing" / "a.db")
    line = json.loads(result.stderr)
    assert (result.returncode, line["level"]) == (1, "critical") and "missing" in line["message"]


def test_neither_tokens_nor_the_secret_are_logged(start_server, tmp_path):
    secret = tmp_path / "secret"
    server = start_server("--secret-file", secret, "--log-level", "debug")
    token = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJtYXJrZXIifQ.c2lnbmF0dXJl"
    with Link(server.address) as link:
        link.send(request(1, hello={"version": 1, "token": token}))
        assert link.read().HasField("goodbye")
    assert get(server, f"/?token={token}").status
    with Link(server.http_address) as link:
        assert link.send(f"GET / HTTP/1.1\r\nBearer {token}\r\n\r\n".encode()).page().status == 400
    assert server.stop() == 0
    assert server.log.count("is dropped") == 2
    assert not any(part in server.log for part in [*token.split("."), secret.read_text().strip()])


def test_a_flood_of_bad_connections_is_counted(server):
    for _ in range(200):
        send_junk(server.address)
    wait_for_log(server, "is dropped")
    assert server.stop() == 0
    listed = server.log.count("is dropped")
    counted = sum(map(int, re.findall(r"(\d+) more connection", server.log)))
    assert listed + counted == 200 and listed < counted


@pytest.mark.parametrize("is_read_at_last", [True, False])
def test_a_log_that_nobody_reads_holds_up_neither_clients_nor_the_stop(cleanup, is_read_at_last):
    process = cleanup.enter_context(subprocess.Popen(
        [program("baize-server"), "--listen", "127.0.0.1:0", "--http", "off", "--store", "memory",
         "--log-level", "debug"], env=environment(), stderr=subprocess.PIPE, text=True))
    cleanup.callback(process.kill)
    fcntl.fcntl(process.stderr, fcntl.F_SETPIPE_SZ, 4096)
    address = next(line for line in process.stderr if "listening on" in line).split()[4]
    for _ in range(1500 if is_read_at_last else 100):
        send_junk(address)
    with Link(address) as link:
        assert link.greet().is_served()
    process.send_signal(signal.SIGTERM)
    if is_read_at_last:
        assert "earlier lines were lost" in process.stderr.read()
    assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize("name", ["LISTEN", "HTTP", "LOG_FORMAT", "LOG_LEVEL", "HELLO_SECONDS"])
def test_a_bad_value_is_reported_under_the_name_that_gave_it(name):
    flag, variable = "--" + name.lower().replace("_", "-"), {f"BAIZE_{name}": "bad"}
    assert complaint(2, **variable).startswith(f'baize-server: BAIZE_{name}: "bad"')
    assert complaint(2, f"{flag}=worse", **variable).startswith(f'baize-server: {flag}: "worse"')


def manual_section(title):
    page = (REPOSITORY / "docs" / "server.md").read_text()
    return page.split(f"\n## {title}\n")[1].split("\n## ")[0]


def test_the_manual_has_every_option_and_the_default_of_every_limit():
    options, limits = run_server("--help").stdout.split("Limits:")
    assert set(re.findall(r"^\| `(--[\w-]+)", manual_section("Options"), re.M)) == set(
        re.findall(r"^\s+(?:-h,\s*)?(--[\w-]+)", options, re.M))
    defaults = dict(re.findall(r"^\s+(--[\w-]+) [A-Z] ?[=\[]([\d.]+)", limits, re.M))
    assert len(defaults) == len(re.findall(r"^\s+--", limits, re.M)) > 0
    rows = re.findall(r"^\| `(--[\w-]+)` \| ([\d.,]+) \|", manual_section("Limits"), re.M)
    assert {flag: value.replace(",", "") for flag, value in rows} == defaults


def test_the_manual_has_every_metric(server):
    served = {re.sub(r"(_bucket|_sum|_count)?({.*})?$", "", name) for name in metrics(server)}
    assert set(re.findall(r"^\| `(baize_\w+)", manual_section("Metrics"), re.M)) == served
