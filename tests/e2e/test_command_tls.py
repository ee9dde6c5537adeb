"""The command, and so the client library, over TLS."""

import socket
import ssl
import subprocess

import pytest

from harness import PATIENCE


@pytest.fixture
def certify(tmp_path):
    """Makes a self-signed certificate, and returns its file and its key's."""
    def make(name, hosts):
        files = tmp_path / f"{name}.pem", tmp_path / f"{name}.key"
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-subj", f"/CN={name}", "-addext", f"subjectAltName={hosts}",
             "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
        return files

    return make


@pytest.fixture
def serve(certify, start_server):
    def start(hosts, **settings):
        certificate, key = certify("server", hosts)
        return start_server("--tls-cert", certificate, "--tls-key", key, **settings)

    return start


def test_large_frames_pass_and_a_watch_rides_through_a_restart(serve, connect, tmp_path):
    server = serve("IP:127.0.0.1", store=tmp_path / "a.db")
    baize = connect(server.address)
    trust = {"variables": {"BAIZE_TLS_CA": "server.pem"}}
    baize("create", "t", **trust)
    watcher = baize.start("watch", "t", "--format", "json", "--tls-ca", "server.pem")
    watcher.wait_for_event("caught_up")
    server.restart()
    rows = "".join(f"{2 * x},0,1\n" for x in range(5000))
    baize("import", "t", "-", stdin="x,y,radius\n" + rows, **trust)
    assert len(baize.json("chips", "t", **trust)) == 5000
    watcher.wait_for_event("dropped", 5000)


def test_only_a_trusted_certificate_will_do(serve, certify, connect):
    baize = connect(serve("IP:127.0.0.1").address)
    certify("other", "IP:127.0.0.1")
    for words in [["--tls"], ["--tls-ca", "other.pem"]]:
        message = baize.error(1, "tables", *words)
        assert "is not trusted: self-signed certificate; give --tls-ca" in message
    assert "add --tls" in baize.error(1, "tables")
    # OpenSSL's variable stands in for the system's roots, which a CA file replaces.
    roots = {"SSL_CERT_FILE": "server.pem", "BAIZE_TLS": "1"}
    baize("tables", variables=roots)
    assert "not trusted" in baize.error(1, "tables", "--tls-ca", "other.pem", variables=roots)
    baize("tables", "--tls", variables=roots | {"BAIZE_TLS": "0"})


@pytest.mark.parametrize("hosts, named, other", [
    ("DNS:localhost", "localhost", "127.0.0.1"), ("IP:127.0.0.1", "127.0.0.1", "localhost")])
def test_the_certificate_must_name_the_host(serve, connect, hosts, named, other):
    port = serve(hosts).address.rsplit(":", 1)[1]
    connect(f"{named}:{port}")("tables", "--tls-ca", "server.pem")
    assert "is not for that address; give --server a host" in connect(f"{other}:{port}").error(
        1, "tables", "--tls-ca", "server.pem")


@pytest.mark.parametrize("host, announced", [("localhost", "localhost"), ("127.0.0.1", None)])
def test_a_name_is_announced_and_a_number_is_not(certify, connect, host, announced):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certify("server", "DNS:localhost,IP:127.0.0.1"))
    names = []
    context.sni_callback = lambda _socket, name, _context: names.append(name)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        connect(f"{host}:{listener.getsockname()[1]}").start("tables", "--tls-ca", "server.pem")
        context.wrap_socket(listener.accept()[0], server_side=True).close()
    assert names == [announced]
