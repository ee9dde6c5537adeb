"""TLS on both of the server's ports."""

import random
import shutil
import signal
import socket
import ssl
import subprocess

import pytest

from harness import PATIENCE, wait_until
from operating import (
    CHIP, HELLO, Link, Pair, complaint, get, metrics, request, run_server, stall, wait_for_log)
from python_sample import baize_pb2


@pytest.fixture
def pair(tmp_path):
    return Pair(tmp_path, "first")


@pytest.fixture
def server(start_server, pair):
    return start_server(*pair.options)


@pytest.mark.parametrize("version", ["TLSv1_2", "TLSv1_3"])
def test_both_ports_carry_much_and_little(server, pair, version):
    pair.trust.minimum_version = pair.trust.maximum_version = ssl.TLSVersion[version]
    rng = random.Random(1)
    tags = [rng.randbytes(32).hex() for _ in range(3000)]
    with Link(server.address, pair.trust) as link:
        link.greet().call(table="t", create_table={})
        link.call(table="t", change={"drops": [{"at": {}, "radius": 1, "tag": t} for t in tags]})
        chips = link.call(table="t", list_chips={"page_size": 3000}).chips.chips
        assert [chip.tag for chip in chips] == tags
        for number in range(200):
            link.send(request(number, ping={}))
        assert [link.read().reply.id for _ in range(200)] == list(range(200))
    assert metrics(server, pair.trust)["baize_tables"] == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_old_tls_is_refused(server, pair):
    pair.trust.set_ciphers("DEFAULT:@SECLEVEL=0")
    pair.trust.minimum_version = pair.trust.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError, match="ALERT_PROTOCOL_VERSION"):
        Link(server.address, pair.trust)


def test_a_client_without_tls_is_dropped_and_logged(server):
    with Link(server.address) as link, Link(server.http_address) as web:
        link.send(HELLO)
        web.send(b"GET /healthz HTTP/1.1\r\n\r\n")
        wait_until(lambda: server.log.count("the handshake failed") == 2, "two lines in the log")


@pytest.mark.parametrize("port", ["address", "http_address"])
def test_a_handshake_that_stalls_times_out(start_server, pair, port):
    server = start_server(*pair.options, "--hello-seconds", 0.2, "--write-seconds", 1000)
    with Link(getattr(server, port)) as link:
        assert link.send(b"\x16\x03\x01\x02").input.read() == b""
    wait_for_log(server, "within 200 ms")


def test_a_client_that_only_stops_sending_gets_its_replies(server, pair):
    with Link(server.address, pair.trust) as link:
        link.greet()
        link.send(request(2, table="t", create_table={}) + request(3, table="t", change=CHIP))
        socket.socket.shutdown(link.socket, socket.SHUT_WR)
        assert [link.read().reply.id for _ in range(2)] == [2, 3]


def test_a_client_that_reads_nothing_is_dropped(start_server, pair):
    server = start_server(*pair.options, "--write-seconds", 0.3)
    with Link(server.address, pair.trust) as link:
        stall(link.greet())
        wait_for_log(server, "it read nothing for 300 ms")


def test_stopping_says_goodbye_and_waits_for_no_answer(server, pair):
    with Link(server.address), Link(server.http_address), Link(server.address, pair.trust) as link:
        link.greet()
        server.process.send_signal(signal.SIGTERM)
        assert link.read().goodbye.code == baize_pb2.CODE_SHUTTING_DOWN
        # This would raise if close_notify were missing.
        assert link.input.read() == b""
        assert server.process.wait(PATIENCE) == 0
    assert "did not take" not in server.log


def test_sighup_takes_a_good_pair_and_keeps_it_over_a_bad_one(server, pair, tmp_path):
    second = Pair(tmp_path, "second")
    with Link(server.address, pair.trust) as old:
        old.greet()
        shutil.copy(second.certificate, pair.certificate)
        server.process.send_signal(signal.SIGHUP)
        wait_for_log(server, "error the old TLS certificate stays: the TLS key")
        assert get(server, "/readyz", pair.trust).status == 200

        shutil.copy(second.key, pair.key)
        server.process.send_signal(signal.SIGHUP)
        wait_for_log(server, "reloaded the TLS certificate")
        assert get(server, "/readyz", second.trust).status == 200
        with Link(server.address, second.trust) as new:
            assert new.greet().is_served() and old.is_served()


def test_sighup_without_tls_does_no_harm(start_server):
    server = start_server()
    server.process.send_signal(signal.SIGHUP)
    wait_for_log(server, "SIGHUP changes nothing")
    assert get(server, "/readyz").status == 200


def test_the_health_check_speaks_tls(server, pair):
    address = server.http_address.replace("127.0.0.1", "0.0.0.0")
    assert run_server("--health-check", *pair.options, BAIZE_HTTP=address).returncode == 0
    assert "no answer over HTTP" in complaint(1, "--health-check", BAIZE_HTTP=address)


def test_a_pair_saved_on_windows_works(start_server, pair):
    for file in (pair.certificate, pair.key):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert get(start_server(*pair.options), "/healthz", pair.trust).status == 200


def test_a_bad_pair_is_named(pair, tmp_path):
    other, rsa = Pair(tmp_path, "other"), Pair(tmp_path, "rsa", ["rsa:2048"])
    missing, locked = tmp_path / "missing", tmp_path / "locked.key"
    subprocess.run(["openssl", "pkey", "-in", pair.key, "-aes128", "-passout", "pass:word",
                    "-out", locked], check=True)
    for certificate, key, text in [
        (missing, pair.key, f"certificate {missing}: No such file"),
        (pair.certificate, missing, f"key {missing}: No such file"),
        (tmp_path, pair.key, "not a regular file"),
        (pair.key, pair.key, "must be a certificate chain"),
        (pair.certificate, pair.certificate, "must be a private key"),
        (pair.certificate, locked, "no passphrase"),
        (pair.certificate, other.key, "does not match"),
        (pair.certificate, rsa.key, "does not match"),
    ]:
        assert text in complaint(1, "--tls-cert", certificate, "--tls-key", key)
    assert "--tls-cert: needs --tls-key" in complaint(2, "--tls-cert", pair.certificate)
    assert "BAIZE_TLS_KEY: needs --tls-cert" in complaint(2, BAIZE_TLS_KEY=str(pair.key))
