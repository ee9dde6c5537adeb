"""POST /v1/request as HTTP: bodies, keep-alive, TLS, origins, stopping and other nodes."""

import json
import signal

import pytest

from harness import PATIENCE, wait_until
from harness.nginx import Nginx
from harness.tokens import SECRET, sign
from operating import CHIP, Pair, get, metrics
from posting import BINARY, Poster, header, message, post
from python_sample import baize_pb2

PING = {"ping": {}}
CREATE = {"table": "t", "create_table": {}}
SUMMARY = {"table": "t", "get_summary": {}}


@pytest.fixture
def poster(server, cleanup):
    return cleanup.enter_context(Poster(server.http_address))


def test_a_connection_carries_many_requests_and_outlives_refusals(poster):
    assert poster.post(SUMMARY).verdict == (404, "TABLE_NOT_FOUND")
    assert poster.post(CREATE).verdict == 200
    assert poster.post(CREATE).verdict == (409, "TABLE_EXISTS")
    assert poster.post("{").verdict == (400, "MALFORMED_FRAME")
    assert poster.post({"id": 9, **SUMMARY}).reply["id"] == "9"
    assert poster.post(PING, Connection="close").headers["Connection"] == "close"
    assert poster.is_closed()


def test_pipelined_requests_are_answered_in_order(poster):
    bets = [message({"table": "t", "change": CHIP}) for _ in range(50)]
    poster.send(b"".join([message(CREATE), *bets, header(line="GET /healthz HTTP/1.1")]))
    assert [int(poster.answer().reply["sequence"]) for _ in range(51)] == list(range(1, 52))
    assert poster.answer().body == b"ok\n"


def test_http_1_0_closes_unless_it_asks_not_to(poster):
    line = "POST /v1/request?x=1 HTTP/1.0"
    assert poster.post(PING, line=line, Connection="keep-alive").verdict == 200
    assert poster.post(PING, line=line).verdict == 200
    assert poster.is_closed()


@pytest.mark.parametrize("content_type", [BINARY, "Application/Protobuf; proto=baize.v1.Request"])
def test_binary_is_answered_in_binary(poster, content_type):
    def call(body):
        answer = poster.post(body, Content_Type=content_type)
        assert answer.headers["Content-Type"] == BINARY
        return answer.status, baize_pb2.Reply.FromString(answer.body)

    create = baize_pb2.Request(id=3, **CREATE).SerializeToString()
    status, reply = call(create)
    assert (status, reply.id, reply.sequence) == (200, 3, 1)
    for body, status, code in [(create, 409, baize_pb2.CODE_TABLE_EXISTS),
                               (b"\xff", 400, baize_pb2.CODE_MALFORMED_FRAME),
                               (b"", 400, baize_pb2.CODE_UNKNOWN_REQUEST)]:
        got, reply = call(body)
        assert (got, reply.refusal.code) == (status, code)


def test_a_key_holds_across_connections_and_transports(server, link):
    post(server, CREATE)
    bet = {"table": "t", "key": {"name": "bet-1"}, "change": CHIP}
    assert link(server).call(**bet).change.first_id == 1
    again = post(server, bet).reply
    assert again["repeated_key"] and again["change"]["first_id"] == "1"
    assert post(server, bet | {"change": {}}).verdict == (409, "KEY_REUSED")

    now = post(server, PING).reply["pong"]["time"]
    late = post(server, bet | {"key": {"name": "bet-2", "first_sent": now},
                               "conditions": {"round": 1}, "change": {"remove": {"ids": [7]}}})
    assert late.verdict == (404, "CHIP_NOT_FOUND") and late.refusal["settles"] == "SETTLES_SO_FAR"


def chunks(*pieces):
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


CHUNKED = header(Transfer_Encoding="chunked")


def test_a_chunked_body_may_come_a_byte_at_a_time(poster):
    for byte in CHUNKED + chunks(b'{"pi', b'ng":{}}') + b"0;x=y\r\nTrailer: z\r\n\r\n":
        poster.send(bytes([byte]))
    assert poster.answer().verdict == 200
    assert poster.post(PING).verdict == 200


def test_a_client_that_expects_it_is_told_to_continue(poster):
    body = json.dumps(PING).encode()
    poster.send(header(Content_Length=len(body), Expect="100-Continue"))
    assert poster.answer().status == 100
    assert poster.send(body).answer().verdict == 200


TOO_LARGE, MALFORMED = (413, "FRAME_TOO_LARGE"), (400, "MALFORMED_FRAME")
# None of these is sent in full, so each must be refused on what has come.
BAD_REQUESTS = {
    "a long body": (header(Content_Length=2 ** 21 + 1), TOO_LARGE),
    "a long body that waits": (header(Content_Length=2 ** 62, Expect="100-continue"), TOO_LARGE),
    "a long chunk": (CHUNKED + b"200001\r\n", TOO_LARGE),
    "many chunks": (CHUNKED + chunks(b" " * 4096) * 513, TOO_LARGE),
    "a bad chunk": (CHUNKED + b"zz\r\n", MALFORMED),
    "an endless extension": (CHUNKED + b"1;" + b"x" * 100_000, MALFORMED),
    "an endless trailer": (CHUNKED + b"0\r\n" + b"X: y\r\n" * 20_000, MALFORMED),
    "padded chunks": (CHUNKED + (b"1;" + b"x" * 4000 + b"\r\n \r\n") * 3200, MALFORMED),
    "two lengths": (header(Content_Length=2, Transfer_Encoding="chunked"), MALFORMED),
    "another encoding": (header(Transfer_Encoding="gzip"), MALFORMED),
    "a bad length": (header(Content_Length=-1), MALFORMED),
    "a long header": (header(X="x" * 9000), TOO_LARGE),
    "no type": (header(Content_Length=2, Content_Type=None), MALFORMED),
    "a get": (header(line="GET /v1/request HTTP/1.1"), (405, "INVALID_ARGUMENT")),
}


@pytest.mark.parametrize("name", BAD_REQUESTS)
def test_bad_http_gets_a_reply_and_ends_the_connection(poster, name):
    data, verdict = BAD_REQUESTS[name]
    assert poster.send(data).answer().verdict == verdict
    assert poster.is_closed()


def test_a_body_may_be_as_large_as_a_frame(poster):
    assert poster.post(json.dumps(PING).ljust(2 ** 21)).verdict == 200


@pytest.mark.parametrize("start", [b"POST /v1/request HTTP/1.1\r\n", header(Content_Length=2)])
def test_a_slow_request_times_out(start_server, start):
    server = start_server("--hello-seconds", 0.3, "--silence-seconds", 0.3)
    with Poster(server.http_address) as poster:
        answer = poster.send(start).answer()
    assert answer.verdict == (503, "TIMED_OUT") and answer.refusal["retryable"]


def test_an_idle_connection_is_closed_without_a_word(start_server):
    with Poster(start_server("--silence-seconds", 0.2).http_address) as poster:
        assert poster.post(PING).verdict == 200
        assert poster.is_closed()


def test_tls(start_server, tmp_path):
    pair = Pair(tmp_path, "server")
    with Poster(start_server(*pair.options).http_address, pair.trust) as poster:
        assert poster.post(CREATE).verdict == 200
        drops = [{"at": {"x": 3 * x}, "radius": 1} for x in range(5000)]
        assert poster.post({"table": "t", "change": {"drops": drops}}).verdict == 200
        assert len(poster.post({"table": "t", "list_chips": {}}).reply["chips"]["chips"]) == 5000


FOREIGN = "https://other.example"


@pytest.mark.parametrize("fields, status", [
    ({"Origin": FOREIGN}, 403), ({"Origin": "null"}, 403),
    ({"Origin": FOREIGN, "Content_Type": "text/plain"}, 403),
    ({"Origin": FOREIGN, "line": "OPTIONS /v1/request HTTP/1.1"}, 403),
    # The page's own name now points at loopback.
    ({"Origin": "http://other.example:7341", "Host": "other.example:7341"}, 403),
    ({"X_Forwarded_For": "192.0.2.1"}, 403),
    # An old browser sends a form with no Origin.
    ({"Content_Type": "text/plain"}, 400), ({"Content_Type": "text/plain; application/json"}, 400),
    ({"Content_Type": "application/x-www-form-urlencoded"}, 400)])
def test_a_foreign_page_can_do_nothing_to_a_server_with_no_secret(server, fields, status):
    answer = post(server, CREATE, **fields)
    assert answer.verdict[0] == status and "Access-Control-Allow-Origin" not in answer.headers
    assert post(server, SUMMARY, Origin="http://localhost").verdict == (404, "TABLE_NOT_FOUND")


def test_the_port_for_metrics_takes_no_requests(start_server):
    server = start_server("--metrics", "127.0.0.1:0")
    with Poster(server.log.split("metrics on ")[1].split()[0]) as poster:
        assert poster.post(CREATE).status == 405
    assert post(server, SUMMARY).status == 404


def test_metrics_count_each_request_and_refusal_once(server):
    for body in [CREATE, CREATE, "{", {"table": "t", "watch": {}}]:
        post(server, body)
    post(server, PING, Content_Type=None)
    assert {
        'baize_requests_total{kind="create_table"}': 2, 'baize_requests_total{kind="hello"}': 0,
        'baize_requests_total{kind="watch"}': 1, 'baize_refusals_total{code="table_exists"}': 1,
        'baize_refusals_total{code="malformed_frame"}': 2,
        'baize_refusals_total{code="invalid_argument"}': 1,
        "baize_reply_duration_seconds_count": 2}.items() <= metrics(server).items()


def test_a_stopping_server_answers_what_it_took_and_refuses_the_rest(start_server, cleanup):
    # An anonymous watcher's request has to wait for seconds, since it is beyond their budget.
    server = start_server("--max-anonymous-work-per-second", 1000,
                          variables={"BAIZE_SECRET": SECRET})
    dealer, watcher = sign("dealer"), sign("watcher", "")
    idle, waiting, late = (cleanup.enter_context(Poster(server.http_address)) for _ in range(3))
    assert idle.post(PING, dealer).verdict == 200
    assert waiting.post(json.dumps(PING).ljust(8000), watcher).verdict == 200
    waiting.send(message(json.dumps(PING).ljust(5000), watcher))
    wait_until(lambda: metrics(server)["baize_buffered_bytes"], "the request to be taken")
    assert late.send(header(dealer, Content_Length=2, Expect="100-continue")).answer().status == 100

    server.process.send_signal(signal.SIGTERM)
    assert idle.is_closed()
    assert late.send(b"{}").answer().verdict == (503, "SHUTTING_DOWN")
    assert post(server, PING, dealer).verdict == (503, "SHUTTING_DOWN")
    assert get(server, "/healthz").status == 200
    answer = waiting.answer()
    assert (answer.verdict, answer.headers["Connection"]) == (200, "close")
    assert server.process.wait(PATIENCE) == 0 and "in time" not in server.log


@pytest.mark.parametrize("options, fields, url", [
    ([], {}, "http://{}/v1/request"),
    ([], {"X_Forwarded_Proto": "https"}, "https://{}/v1/request"),
    (["--advertise-http", "node-1.example:80"], {}, "http://node-1.example:80/v1/request"),
    (["--advertise-http", "wss://game.example/1/ws"], {}, "https://game.example/1/v1/request"),
    (["--advertise-http", "ws://game.example"], {"X_Forwarded_Proto": "https"}, None),
    (["--advertise-http", "wss://game.example/socket"], {}, None),
    (["--http", "off"], {}, None)])
def test_a_table_on_another_node_is_a_421_with_its_url(start_node, link, options, fields, url):
    owner, other = start_node(*options), start_node("--allow-proxy-without-secret")
    link(owner).call(**CREATE)
    answer = post(other, SUMMARY, **fields)
    assert answer.verdict == (421, "MOVED") and answer.refusal["owner"]["address"] == owner.address
    assert answer.headers["Location"] == (url and url.format(owner.http_address))


def test_a_node_with_tls_gives_an_https_url(start_node, tmp_path):
    pair = Pair(tmp_path, "node")
    owner, other = start_node(*pair.options), start_node(*pair.options)
    post(owner, CREATE, tls=pair.trust)
    location = post(other, SUMMARY, tls=pair.trust).headers["Location"]
    assert location == f"https://{owner.http_address}/v1/request"


def test_it_works_behind_nginx_under_a_path(start_server, tmp_path):
    server = start_server(variables={"BAIZE_SECRET": SECRET})
    with Nginx(tmp_path, {"/node-1/": server.http_address}) as nginx, \
            Poster(nginx.address) as poster:
        line = "POST /node-1/v1/request HTTP/1.1"
        assert poster.post(CREATE, sign("dealer"), line=line).verdict == 200
        assert poster.post(SUMMARY, line=line).verdict == (401, "BAD_TOKEN")
