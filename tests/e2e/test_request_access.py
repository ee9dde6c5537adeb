"""POST /v1/request on a server with a secret: tokens, roles, and each subject's share."""

import json
import signal

import pytest

from caller import Caller, verdict
from harness import wait_until
from harness.tokens import SECRET, sign
from operating import CHIP, metrics, wait_for_log
from posting import Poster, header, post
from python_sample import baize_pb2

PING = {"ping": {}}
BET = {"table": "t", "change": CHIP}
DEALER, ANN, BOB = sign("dealer", "house"), sign("player", "ann"), sign("player", "bob")
RATE_LIMITED = (429, "RATE_LIMITED")


@pytest.fixture
def start(start_server):
    """Starts a server that has a secret and the table `t`."""
    def started(*options):
        server = start_server(*options, variables={"BAIZE_SECRET": SECRET})
        assert post(server, {"table": "t", "create_table": {}}, DEALER).verdict == 200
        return server

    return started


@pytest.fixture
def hold(cleanup):
    """Starts a request that has been admitted, and whose body has not been sent."""
    def held(server, token, length=2):
        poster = cleanup.enter_context(Poster(server.http_address))
        poster.send(header(token, Content_Length=length, Expect="100-continue"))
        assert poster.answer().status == 100
        return poster

    return held


ROLES = ["watcher", "player", "dealer"]
ZONE = {"name": "z", "shape": {"circle": {"radius": 9}}}
ROUND_2 = {"conditions": {"round": 2}}
# Each request, with the lowest role that may send it, in an order in which all can be accepted.
REQUESTS = [
    ("dealer", {"create_table": {}}),
    ("dealer", {"replace_settings": {"settings": {"allowances": True, "record_days": 1}}}),
    ("dealer", {"set_zones": {"zones": [ZONE]}}),
    ("dealer", {"open_round": {}}),
    ("dealer", {"grant_allowances": {"grants": [{"owner": "ann", "value": 9}]}, **ROUND_2}),
    ("player", {"change": {"drops": [{"zone": "z", "radius": 1, "value": 1, "owner": "ann"}]}}),
    ("dealer", {"seal": {}}),
    ("dealer", {"announce": {"result": "z"}, **ROUND_2}),
    ("watcher", {"ping": {}}),
    ("watcher", {"list_tables": {}}),
    ("watcher", {"get_summary": {}}),
    ("watcher", {"list_chips": {}}),
    ("watcher", {"hit": {"probe": {"circle": {}}}}),
    ("watcher", {"get_totals": {}}),
    ("watcher", {"get_allowance": {"owner": "ann"}}),
    ("watcher", {"list_rounds": {}}),
    ("player", {"list_bets": {}}),
    ("dealer", {"remove_zones": {"names": ["z"]}}),
    ("dealer", {"delete_table": {}}),
]
NEED_A_CONNECTION = ["hello", "renew", "watch", "unwatch"]


def test_the_lists_name_every_request():
    bodies = baize_pb2.Request.DESCRIPTOR.oneofs_by_name["body"].fields
    listed = [next(iter(request)) for _, request in REQUESTS] + NEED_A_CONNECTION
    assert sorted(listed) == sorted(field.name for field in bodies)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_against_each_request(start, role):
    with Poster(start().http_address) as poster:
        for lowest, fields in REQUESTS:
            request = {"table": "u", **fields}
            if ROLES.index(role) >= ROLES.index(lowest):
                assert poster.post(request, sign(role)).verdict == 200, request
            else:
                assert poster.post(request, sign(role)).verdict == (403, "FORBIDDEN"), request
                assert poster.post(request, DEALER).verdict == 200, request
            if not fields.keys() & {"ping", "list_tables"}:
                elsewhere = poster.post(request, sign(role, tables=["t"]))
                assert elsewhere.verdict == (403, "FORBIDDEN"), request
        for name in NEED_A_CONNECTION:
            answer = poster.post({"table": "t", name: {}}, sign(role))
            assert (answer.verdict, answer.refusal["field"]) == ((400, "INVALID_ARGUMENT"), name)
            assert "TCP and WebSocket" in answer.refusal["message"]


def test_a_stranger_is_refused_each_request(start):
    server = start()
    for _, fields in REQUESTS:
        assert post(server, {"table": "t", **fields}).verdict == (401, "BAD_TOKEN")


@pytest.mark.parametrize("authorization, code", [
    (None, "BAD_TOKEN"), (f"Basic {DEALER}", "BAD_TOKEN"), (DEALER, "BAD_TOKEN"),
    (f"Bearer {ANN}\r\nAuthorization: Bearer {DEALER}", "BAD_TOKEN"),
    (f"Bearer {sign('dealer', secret=SECRET + '!')}", "BAD_TOKEN"),
    (f"Bearer {sign('dealer', seconds=-1)}", "TOKEN_EXPIRED")], ids=range(6))
def test_a_bad_token_is_refused_before_the_body_and_is_not_logged(start, authorization, code):
    server = start("--log-level", "debug")
    with Poster(server.http_address) as poster:
        assert poster.post(PING, Authorization=f"bearer  {DEALER}").verdict == 200
        answer = poster.send(header(Authorization=authorization, Content_Length=2 ** 20,
                                    Expect="100-continue")).answer()
        assert (answer.verdict, answer.headers["WWW-Authenticate"]) == ((401, code), "Bearer")
        assert poster.is_closed()
    wait_for_log(server, "is dropped: token: ")
    # Every token starts with these letters.
    assert "eyJ" not in server.log and b"eyJ" not in answer.body


def test_each_request_of_a_connection_has_its_own_token(start):
    with Poster(start().http_address) as poster:
        for token in [ANN, DEALER, BOB]:
            assert not poster.post({"key": {"name": "mine"}, **BET}, token).reply["repeated_key"]
        chips = poster.post({"table": "t", "list_chips": {}}, ANN).reply["chips"]["chips"]
    assert [chip["owner"] for chip in chips] == ["ann", "", "bob"]


def test_a_token_must_still_be_good_when_the_body_has_come(start_server, hold, tmp_path):
    secret_file = tmp_path / "secret"
    secret_file.write_text(SECRET)
    server = start_server("--secret-file", secret_file)
    held = hold(server, DEALER)
    secret_file.write_text(SECRET[::-1])
    server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: post(server, PING, DEALER).status == 401, "the secret to be dropped")
    assert held.send(b"{}").answer().verdict == (401, "TOKEN_EXPIRED")


def test_a_players_body_is_smaller_than_a_dealers(start):
    server, body = start(), json.dumps(PING)
    assert post(server, body.ljust(65536), ANN).verdict == 200
    answer = post(server, body.ljust(65537), ANN)
    assert (answer.verdict, answer.refusal["limit"]) == ((413, "FRAME_TOO_LARGE"), 65536)
    assert post(server, body.ljust(65537), DEALER).verdict == 200


def test_a_subject_has_one_rate_for_all_connections_and_transports(start, cleanup):
    server = start("--max-requests-per-second", 1, "--max-request-burst", 20)
    statuses = [post(server, "{", ANN).status for _ in range(40)]
    assert statuses[:20] == [400] * 20 and statuses[20:].count(429) >= 10
    caller = Caller(server, cleanup).greet(ANN)
    assert ("RATE_LIMITED", 1) in [verdict(caller.call(ping={})) for _ in range(5)]
    assert [post(server, BET, token).verdict for token in [BOB, *[DEALER] * 40]] == [200] * 41


def test_reading_json_is_charged_as_work(start):
    server = start("--max-work-per-second", 1000)
    assert post(server, "{".ljust(60_000), ANN).verdict == (400, "MALFORMED_FRAME")
    answer = post(server, BET, ANN)
    assert (answer.verdict, answer.refusal["limit"]) == (RATE_LIMITED, 1000)
    assert post(server, BET, BOB).verdict == 200


def test_a_request_counts_as_a_connection_of_its_subject_while_it_lasts(start, hold, cleanup):
    server = start("--max-subject-connections", 2)
    assert verdict(Caller(server, cleanup).greet(ANN).greeting) == "ok"
    held = hold(server, ANN)
    assert post(server, PING, ANN).verdict == (429, "TOO_MANY_CONNECTIONS")
    assert post(server, PING, BOB).verdict == 200
    assert held.send(b"{}").answer().verdict == (400, "UNKNOWN_REQUEST")
    wait_until(lambda: post(server, PING, ANN).status == 200, "the place to be free")
    assert held.post(PING, BOB).verdict == 200


def test_half_sent_bodies_count_against_the_buffers(start, hold):
    server = start("--max-buffered-bytes", 100_000)
    first, second = hold(server, ANN, 60_000).send(b" "), hold(server, BOB, 60_000)
    wait_until(lambda: metrics(server)["baize_buffered_bytes"] >= 60_000, "the body to count")
    second.send(json.dumps(PING).ljust(60_000).encode())
    assert first.is_closed() and second.answer().verdict == 200
    wait_until(lambda: metrics(server)["baize_buffered_bytes"] == 0, "the bytes to be freed")


def test_a_full_server_keeps_requests_and_dealers_and_drops_an_idle_player(start, hold, cleanup):
    server = start("--max-connections", 3)
    wait_until(lambda: metrics(server)["baize_connections"] == 1, "the first client to be gone")
    dealer, player = (cleanup.enter_context(Poster(server.http_address)) for _ in range(2))
    assert (dealer.post(PING, DEALER).verdict, player.post(PING, ANN).verdict) == (200, 200)
    busy = hold(server, BOB)
    # The player's connection keeps its place for a moment after its reply has arrived.
    wait_until(lambda: verdict(Caller(server, cleanup).greet(DEALER).greeting) == "ok",
               "the idle player to give way")
    assert player.is_closed()
    assert post(server, PING, DEALER).verdict == (503, "TOO_MANY_CONNECTIONS")
    assert dealer.post(PING, DEALER).verdict == 200
    assert busy.send(b"{}").answer().status == 400
