"""The command's tokens, secret file and TLS."""

import base64
import json
import time

import pytest


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret"
    path.write_text("0123456789abcdef" * 2 + "\r\n")
    return str(path)


@pytest.fixture
def guarded(start_server, connect, secret):
    command = connect(start_server("--secret-file", secret, "--max-subject-connections", 1).address)
    command("create", "t", "--secret-file", secret)
    return command


def sign(baize, secret, role, *options):
    """With its line end, as from a file."""
    return baize("token", "--secret-file", secret, "--role", role, *options)


def claims(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))


def test_token_needs_no_server(guarded, connect, secret):
    offline = connect("")
    start = time.time()
    plain = claims(sign(offline, secret, "dealer"))
    assert start + 3600 <= plain.pop("exp") <= time.time() + 3601
    assert plain == {"role": "dealer", "tables": ["*"]}
    token = sign(offline, secret, "player", "--subject", "ann", "--tables", "t", "--tables", "[ab]",
                 "--format", "json")
    assert claims(token)["tables"] == ["t", "[ab]"]
    guarded("place", "t", 0, 0, 1, "--token", token)
    assert guarded.json("chips", "t", "--secret-file", secret)[0]["owner"] == "ann"


def test_a_flag_beats_a_variable_and_a_token_beats_the_secret(guarded, secret):
    watcher = sign(guarded, secret, "watcher")
    both = {"BAIZE_SECRET_FILE": secret, "BAIZE_TOKEN": watcher}
    guarded("seal", "t", variables={"BAIZE_SECRET_FILE": secret})
    guarded("seal", "t", "--secret-file", secret, variables=both)
    for refused in [guarded.error(1, "seal", "t", variables=both), guarded.error(
            1, "seal", "t", "--token", watcher, variables={"BAIZE_SECRET_FILE": secret})]:
        assert "this command needs a dealer's token, and this is a watcher's" in refused


def test_mistakes_say_what_to_do(guarded, secret):
    (guarded.folder / "other").write_text("x" * 32)
    narrow = sign(guarded, secret, "dealer", "--tables", "vip-*")
    for status, words, advice in [
            (1, ["tables"], "the token is missing, and this server needs one; give --token"),
            (1, ["watch", "t"], "give --token"),
            (1, ["tables", "--token", "hunter2"], "the token is not a JWT"),
            (1, ["tables", "--token", b"hunter2\xff"], "the token is not UTF-8"),
            (1, ["tables", "--token", "hunter2" * 600], "use a shorter token"),
            (1, ["tables", "--secret-file", "other"], "must name the server's own secret"),
            (1, ["tables", "--secret-file", "missing"], "missing cannot be read"),
            (1, ["token", "--role", "dealer", "--secret-file", "missing"], "cannot be read"),
            (1, ["show", "t", "--token", narrow], 'baize: the token does not cover table "t"'),
            (1, ["tables", "--tls"], "leave out --tls"),
            (1, ["tables", "--tls-ca", "missing"], "the CA file missing cannot be read"),
            (1, ["tables", "--tls-ca", "other"], "does not hold certificates"),
            (2, ["tables", "--tls-ca", ""], "--tls-ca must be the name of a file"),
            (2, ["tables", "--token", narrow, "--secret-file", secret], "not both"),
            (2, ["token", "--role", "dealer"], "give the server's --secret-file"),
            (2, ["token", "--role", "player"], "a player needs a --subject"),
            (2, ["token", "--role", "boss"], "--role must be watcher, player or dealer"),
            (2, ["token", "--role", "dealer", "--tables", "a,b"], "repeat the option"),
            (2, ["token"], "--role is required")]:
        message = guarded.error(status, *words)
        assert advice in message and "hunter2" not in message
    assert "BAIZE_TLS must be 1 or 0" in guarded.error(2, "tables", variables={"BAIZE_TLS": "ys"})
    assert not (guarded.folder / "missing").exists()


def test_a_watch_ends_with_its_token(guarded, secret):
    token = sign(guarded, secret, "watcher", "--seconds", 1)
    message = guarded.run("watch", "t", "--token", token)
    assert message.returncode == 1 and "has expired; give --token a new one" in message.stderr


def test_too_many_connections(guarded, secret):
    token = sign(guarded, secret, "watcher", "--subject", "ann")
    guarded.start("watch", "t", "--format", "json", "--token", token).wait_for_event("caught_up")
    assert "for a subject; close another" in guarded.error(1, "tables", "--token", token)


def test_import_takes_its_text_limit_from_the_server(start_server, connect):
    baize = connect(start_server("--max-text-bytes", 100).address)
    baize("create", "t")
    baize("import", "t", "-", stdin="x,y,radius,tag\n0,0,1," + "a" * 100)
    assert "has 101 bytes, and the limit is 100" in baize.error(
        1, "import", "t", "-", stdin="x,y,radius,tag\n0,0,1," + "a" * 101)
