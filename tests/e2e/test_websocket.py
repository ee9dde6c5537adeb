"""The protocol over WebSocket, through a client library that shares no code with the server."""

import io
import signal
import struct

import pytest
import websocket
from websocket import ABNF

from caller import verdict
from harness import PATIENCE, wait_until
from operating import CHIP, HELLO, Link, Pair, complaint, get, metrics, request
from python_sample import baize_client


class Socket(io.RawIOBase):
    """Reads binary messages as one stream, until a close frame."""

    def __init__(self, server, tls=None, path="/ws", **options):
        port = server.http_address.rsplit(":", 1)[1]
        url = f"wss://localhost:{port}" if tls else f"ws://{server.http_address}"
        self.web = websocket.create_connection(
            url + path, PATIENCE, sslopt={"ca_certs": tls}, suppress_origin="origin" not in options,
            http_no_proxy=["*"], **options)
        self.input, self.rest, self.closing = io.BufferedReader(self), b"", None

    def readable(self):
        return True

    def readinto(self, buffer):
        while not self.rest and not self.closing:
            kind, data = self.web.recv_data()
            if kind == ABNF.OPCODE_CLOSE:
                self.closing = struct.unpack("!H", data[:2])[0], data[2:].decode()
            else:
                assert kind == ABNF.OPCODE_BINARY
                self.rest = data
        count = min(len(buffer), len(self.rest))
        buffer[:count], self.rest = self.rest[:count], self.rest[count:]
        return count

    def close(self):
        if hasattr(self, "web"):
            self.web.shutdown()

    def send(self, data):
        self.web.send_binary(data)
        return self

    def message(self):
        return baize_client.read_message(self.input)

    def greet(self):
        assert self.send(HELLO).message().reply.HasField("welcome")
        return self

    def call(self, **fields):
        return self.send(request(7, **fields)).message().reply

    def end(self):
        assert self.input.read() == b""
        return self.closing


@pytest.mark.parametrize("secure", [False, True])
def test_a_large_change_goes_up_and_comes_down(start_server, tmp_path, secure):
    pair = Pair(tmp_path, "pair")
    server = start_server(*pair.options * secure)
    drops = [{"at": {"x": 3 * x}, "radius": 1, "tag": "t" * 64} for x in range(10_000)]
    with Socket(server, secure and str(pair.certificate)) as web, \
            Link(server.address, secure and pair.trust) as tcp:
        tcp.greet().call(table="t", create_table={})
        assert verdict(web.greet().call(table="t", change={"drops": drops})) == "ok"
        web.call(table="t", watch={})
        chips = 0
        while (message := web.message()).HasField("snapshot"):
            chips += len(message.snapshot.chips)
        assert chips == 10_000
        tcp.call(table="t", change=CHIP)
        assert web.message().update.dropped[0].id == 10_001


@pytest.mark.parametrize("secure", [False, True])
def test_a_write_that_fills_the_socket_is_finished_before_any_pong(start_server, tmp_path, secure):
    pair = Pair(tmp_path, "pair")
    server = start_server(*pair.options * secure, "--max-note-bytes", 60_000,
                          "--max-history-bytes", 100_000_000)
    # A frame states a short length and a long one in different ways. The notes fill the socket.
    notes = [bytes([number]) * [1, 500, 60_000][number % 3] for number in range(256)] * 2
    with Socket(server, secure and str(pair.certificate)) as web, \
            Link(server.address, secure and pair.trust) as tcp:
        tcp.greet().call(table="t", create_table={})
        web.greet().call(table="t", watch={})
        assert web.message().HasField("snapshot") and web.message().HasField("caught_up")
        for note in notes:
            tcp.call(table="t", change={}, note=note)
            web.web.ping()
        assert [web.message().update.note for _ in notes] == notes
        assert web.call(ping={}).HasField("pong")


def test_frames_may_share_and_straddle_messages(server):
    data = HELLO + request(2, ping={}) + request(3, ping={})
    with Socket(server) as web:
        web.send(data[:3]).send(b"").web.ping()
        web.web.send_frame(ABNF.create_frame(data[3:5], ABNF.OPCODE_BINARY, fin=0))
        web.web.send_frame(ABNF.create_frame(data[5:], ABNF.OPCODE_CONT))
        assert [web.message().reply.id for _ in range(3)] == [1, 2, 3]


@pytest.mark.parametrize("text", ["hello", ""])
def test_text_is_refused(server, text):
    with Socket(server) as web:
        web.greet().web.send(text)
        assert web.end() == (1003, "Baize takes binary messages alone")


def test_a_message_at_and_past_the_limit(start_server):
    server = start_server("--max-frame-bytes", 4096, "--max-zones", 1)
    with Socket(server) as web:
        fits = request(2, ping={}, table="t" * 4088)
        assert len(fits) == 4098
        assert web.greet().send(fits).message().reply.id == 2
        assert web.send(request(2, ping={}) * 1000).end()[0] == 1009


def test_the_peers_limits_and_tokens_hold(start_server, tmp_path):
    server = start_server("--secret-file", tmp_path / "secret", "--hello-seconds", 2)
    for data, code in [(HELLO, "BAD_TOKEN"), (b"\x81\x20", ("FRAME_TOO_LARGE", 4096)),
                       (b"", ("TIMED_OUT", 2000))]:
        with Socket(server, path="/ws?token=hunter2") as web:
            assert verdict(web.send(data).message().goodbye) == code
            assert web.end() == (1000, "")
    assert "hunter2" not in server.log


def test_a_flood_of_empty_frames_ends_the_connection(server):
    with Socket(server) as web:
        web.greet()
        with pytest.raises((ConnectionError, websocket.WebSocketConnectionClosedException)):
            web.web.sock.sendall(ABNF.create_frame(b"", ABNF.OPCODE_PONG).format() * 20_000)
            web.call(ping={})


def test_a_stopping_server_says_goodbye(server):
    with Socket(server) as web:
        web.greet()
        server.process.send_signal(signal.SIGTERM)
        assert verdict(web.message().goodbye) == "SHUTTING_DOWN"
        assert web.end() == (1000, "")
    assert server.stop(0) == 0


def test_every_way_of_leaving_frees_the_connection(server):
    for leave in [lambda web: web.close(), lambda web: web.send("text"), lambda web: None,
                  lambda web: web.sock.sendall(b"\xff" * 20)]:
        with Socket(server) as web:
            leave(web.greet().web)
    wait_until(lambda: metrics(server)["baize_connections"] == 1, "the connections to end")


def test_a_full_server_says_so(start_server):
    server = start_server("--max-connections", 1)
    with Socket(server) as first, first.greet(), Socket(server) as second:
        assert verdict(second.message().goodbye) == ("TOO_MANY_CONNECTIONS", 1)


def status_of(server, **options):
    try:
        Socket(server, **options).close()
    except websocket.WebSocketBadStatusException as refusal:
        return refusal.status_code
    return 101


def test_wrong_upgrades(server):
    assert status_of(server, path="/") == 404
    assert get(server, "/ws").status == 400
    start = b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    for rest in [b"\r\n", b"\r\nearly"]:
        with Link(server.http_address) as link:
            assert link.send(start + rest).page().status == 400


def test_with_no_secret_a_foreign_page_or_host_is_refused(server):
    own = server.http_address
    for origin in ["https://evil.example", "null", "http://127.0.0.1:1", f"http://{own}.evil"]:
        assert status_of(server, origin=origin) == 403
    for host in ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80", "[::2]"]:
        assert status_of(server, host=host, origin=f"http://{host}") == 403
        with Link(own) as link:
            page = link.send(f"GET /metrics HTTP/1.1\r\nHost: {host}\r\n\r\n".encode()).page()
        assert page.status == 403 and "--allowed-origins" in page.text
    for host in [own, "localhost:8000", "LocalHost", "[::1]:7341"]:
        assert status_of(server, host=host, origin=f"http://{host}") == 101


@pytest.mark.parametrize("secret, allowed, other", [
    (False, True, 403), (True, True, 403), (True, False, 101)])
def test_allowed_origins(start_server, tmp_path, secret, allowed, other):
    server = start_server(
        *["--secret-file", tmp_path / "secret"] * secret,
        *["--allowed-origins", "HTTPS://Game.example:443/, http://localhost:5173"] * allowed)
    assert status_of(server, origin="https://game.example") == 101
    assert status_of(server, origin="http://localhost:5173") == 101
    assert status_of(server, origin="https://game.example", host="game.example") == 101
    assert status_of(server, origin="http://game.example") == other


@pytest.mark.parametrize("text", ["game.example", "*", "https://game.example/play", "https://"])
def test_a_bad_origin_is_named(text):
    assert f'"{text}" is not an origin' in complaint(2, "--allowed-origins", text)
