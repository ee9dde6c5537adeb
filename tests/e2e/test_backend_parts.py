"""Parts of the sample back end, in cases that a game seldom meets or that need a race."""

import http.server
import json
import sys
import threading
from collections import Counter
from importlib import import_module

import pytest

from casino import BACKEND, HOUSE, TABLE, Casino
from harness.ports import free_port
from harness.tokens import SECRET, sign

sys.path.insert(0, str(BACKEND))
baize_http, dealer, dragon_tiger, layout, table, wallets = map(
    import_module, ["baize_http", "dealer", "dragon_tiger", "layout", "table", "wallets"])

ROUND = table.RoundId(TABLE, 7, 2)


def client(*urls):
    return baize_http.Baize(list(urls), lambda: sign("dealer"))


@pytest.fixture
def start_mock(cleanup):
    """Starts an HTTP server that gives these statuses and headers in turn, and returns its URL."""
    def start(*answers):
        remaining = iter(answers)

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                status, headers = next(remaining)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps({"from": url}).encode() if status == 200 else b"<p>")

        server = cleanup.enter_context(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        cleanup.callback(server.shutdown)
        url = f"http://127.0.0.1:{server.server_port}/v1/request"
        return url

    return start


def second_try(baize, request):
    with pytest.raises(baize_http.TryAgain):
        baize.call(request)
    return baize.call(request)


@pytest.mark.parametrize("result, returns", [
    ("KH 7S", {"dragon": 50, "dragon big": 50}),
    ("AH 2H", {"tiger": 50, "dragon small": 50, "tiger small": 50}),
    ("6C 8D", {"tiger": 50, "dragon small": 50, "tiger big": 50}),
    ("7C 7D", {"dragon": 12, "tiger": 12, "tie": 225}),
    ("TS TS", {"dragon": 12, "tiger": 12, "tie": 225, "suited tie": 1275, "dragon big": 50,
               "tiger big": 50}),
])
def test_what_a_stake_of_25_returns_in_each_zone(result, returns):
    zones = layout.read_layout(BACKEND.parents[1] / "layouts" / f"{TABLE}.json")["zones"]
    paid = {zone["name"]: dragon_tiger.payout(result, zone["name"], 25) for zone in zones}
    assert {zone: cents for zone, cents in paid.items() if cents} == returns
    assert dragon_tiger.payout(result, "", 25) == 25


def test_an_instance_that_is_behind_neither_pays_nor_reserves_for_a_paid_round(tmp_path):
    ahead, behind = (wallets.Wallets(tmp_path / "wallets.db") for _ in range(2))
    ahead.deposit("ann", 1000)
    ahead.sit(TABLE, "ann", 300)
    assert ahead.reserve(ROUND) == behind.reserve(ROUND) == {"ann": 300}
    assert ahead.unpaid_rounds("another") == []

    payment = (ROUND, "KH 7S", Counter(ann=100), Counter(ann=200))
    assert ahead.pay(*payment) and not behind.pay(*payment)
    assert behind.reserve(ROUND) == {}
    assert behind.balances() == [("ann", 1100, 0), (HOUSE, -100, 0)]


def test_an_instance_that_loses_the_race_to_deal_pays_the_first_result(
        tmp_path, start_server, cleanup, monkeypatch):
    casino = Casino(tmp_path, start_server, cleanup)
    casino.seat("ann", 1000, 300)
    money = wallets.Wallets(tmp_path / "wallets.db")
    loser = dealer.Dealer(table.Table(client(casino.url), TABLE), money, {}, 600, 0)
    casino.start_backend()
    conditions = casino.next_round()
    casino.stop_backends()
    loser.step()
    casino.bet("ann", conditions, "dragon", 100)
    casino.call(seal={})

    def deal_too_late():
        casino.call(conditions=conditions, announce={"result": "KH 7S"})
        return "2C 9D"

    monkeypatch.setattr(dragon_tiger, "deal", deal_too_late)
    with pytest.raises(baize_http.Refused) as refused:
        loser.step()
    assert refused.value.code == "CODE_ALREADY_ANNOUNCED"
    assert refused.value.code in dealer.TABLE_HAS_CHANGED
    loser.step()
    assert casino.holdings() == {"ann": 1100, HOUSE: -100}


def test_after_429_it_stays_with_the_node(start_mock):
    limiting = start_mock((429, {}), (200, {}))
    assert second_try(client(limiting, start_mock()), {}) == {"from": limiting}


@pytest.mark.parametrize("status", [408, 421, 502, 503])
def test_after_a_node_fails_or_names_no_owner_it_turns_to_the_next(start_mock, status):
    sound = start_mock((200, {}))
    assert second_try(client(start_mock((status, {})), sound), {}) == {"from": sound}


def test_a_page_that_is_not_a_reply_is_a_refusal_that_names_the_url(start_mock):
    url = start_mock((404, {}))
    with pytest.raises(baize_http.Refused, match=f"status 404: {url}"):
        client(url).call({})


def test_it_goes_back_to_its_own_nodes_if_the_owner_cannot_be_reached(start_mock):
    gone = f"http://127.0.0.1:{free_port()}/v1/request"
    node = start_mock((421, {"Location": gone}), (200, {}))
    baize = client(node)
    with pytest.raises(baize_http.TryAgain):
        baize.call({})
    assert second_try(baize, {}) == {"from": node}


def test_it_follows_a_real_node_to_the_owner_with_its_token(start_node):
    owner, other = (start_node(variables={"BAIZE_SECRET": SECRET}) for _ in range(2))
    client(f"http://{owner.http_address}/v1/request").call({"table": "t", "create_table": {}})
    baize = client(f"http://{other.http_address}/v1/request")
    assert second_try(baize, {"table": "t", "get_summary": {}})["round"] == "1"
