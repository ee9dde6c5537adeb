"""A server that is out of connections or of file descriptors goes on serving."""

import os
import re
import resource
import socket
import subprocess
from pathlib import Path

import pytest

from harness import wait_until
from operating import CHIP, Link, Pair, get, metrics, wait_for_log
from python_sample import baize_pb2


@pytest.fixture
def link(cleanup):
    return lambda *where: cleanup.enter_context(Link(*where))


@pytest.fixture
def start_with_files(start_server, monkeypatch):
    """Starts a server under a soft and a hard limit on open files."""

    def start(soft, hard, *options, **settings):
        def limited(words, **how):
            return popen(["prlimit", f"--nofile={soft}:{hard}", *words], **how)

        popen = subprocess.Popen
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "Popen", limited)
            return start_server(*options, **settings)

    return start


def wait_until_accepted(address):
    """Returns once the server has accepted every connection that is waiting at this port.

    A port accepts in order, so it is enough that the server closes one that came after them all.
    """
    with Link(address) as last:
        last.socket.shutdown(socket.SHUT_WR)
        last.input.read()


def test_the_oldest_stranger_gives_way(start_server, link):
    server = start_server("--max-connections", 3)
    player = link(server.address).greet()
    oldest, younger = link(server.address), link(server.address)
    newcomer = link(server.address).greet()
    goodbye = oldest.read().goodbye
    assert (goodbye.code, goodbye.limit) == (baize_pb2.CODE_TOO_MANY_CONNECTIONS, 3)
    assert younger.greet().is_served() and player.is_served() and newcomer.is_served()


def test_the_table_of_descriptors_need_not_grow_while_clients_arrive(start_with_files):
    server = start_with_files(1000, 1000)
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    assert int(re.search(r"FDSize:\s+(\d+)", status)[1]) >= 1000


def test_http_connections_count(start_server, link):
    server = start_server("--max-connections", 2, "--hello-seconds", 1000)
    idle = link(server.http_address)
    wait_until(lambda: metrics(server)["baize_connections"] == 2, "the idle one to be counted")
    players = [link(server.address).greet() for _ in range(2)]
    assert idle.input.read() == b""
    assert all(player.is_served() for player in players)


@pytest.mark.parametrize("has_tls", [False, True])
def test_admitted_clients_stay_and_the_newcomer_is_told(start_server, link, tmp_path, has_tls):
    pair = Pair(tmp_path, "server")
    trust = pair.trust if has_tls else None
    server = start_server("--max-connections", 2, *(pair.options if has_tls else []))
    players = [link(server.address, trust).greet() for _ in range(2)]
    for _ in range(40):
        link(server.address)
    goodbye = link(server.address, trust).read().goodbye
    assert (goodbye.code, goodbye.limit) == (baize_pb2.CODE_TOO_MANY_CONNECTIONS, 2)
    assert get(server, "/readyz", trust)[:2] == (503, goodbye.message + "\n")
    assert get(server, "/healthz", trust).status == 200
    assert metrics(server, trust)["baize_connection_limit"] == 2
    assert all(player.is_served() for player in players)


def test_the_soft_limit_on_files_is_raised(start_with_files):
    server = start_with_files(100, 400, "--max-connections", 300)
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (400, 400)
    assert metrics(server)["baize_connection_limit"] == 300


def test_too_few_files_stop_the_start(start_with_files):
    with pytest.raises(AssertionError, match="no room for a connection; raise it"):
        start_with_files(40, 40)


@pytest.mark.parametrize("has_tls", [False, True])
def test_idle_connections_cannot_use_up_the_files(start_with_files, link, tmp_path, has_tls):
    pair = Pair(tmp_path, "server")
    trust = pair.trust if has_tls else None
    server = start_with_files(100, 100, "--hello-seconds", 1000, *(pair.options if has_tls else []),
                              store=tmp_path / "a.db")
    assert "the limit of 100 open files leaves room for" in server.log
    player = link(server.address, trust).greet()
    for _ in range(150):
        link(server.address), link(server.http_address)
    # Those that still wait at one port would count as younger than a newcomer at the other, and
    # could take its place.
    wait_until_accepted(server.address)
    wait_until_accepted(server.http_address)
    assert get(server, "/readyz", trust).status == 200
    link(server.address, trust).greet().call(table="t", create_table={})
    assert player.call(table="t", change=CHIP).change.first_id == 1
    assert len(os.listdir(f"/proc/{server.process.pid}/fd")) < 90
    assert "must wait" not in server.log


def test_a_stranger_gives_way_when_files_run_out_all_the_same(start_server, link):
    server = start_server("--hello-seconds", 1000)
    player = link(server.address).greet()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (60, 60))
    for _ in range(100):
        link(server.address)
    assert link(server.address).greet().is_served() and player.is_served()
    wait_for_log(server, "Too many open files")
    assert server.log.count("Too many open files") == 1
