"""Setting up, filling and restoring a PostgreSQL store."""

import hashlib
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from exchanges import ask
from harness import wait_until
from operating import CHIP, Link, complaint, run_server
from test_stored_formats import FIXTURES, check_answers

# HERE stands for the test's database and CLOSED for a port that refuses connections.
BAD_URLS = {
    "postgresql://ann:s3cret@CLOSED/db": "postgresql://ann@CLOSED/db: connection to",
    "postgres://CLOSED/db?password=s3cret": "Connection refused",
    "postgresql://CLOSED?password=x@s3cret": "Connection refused",
    "postgresql://ann:x@s3cret@HERE/db": "percent-encode",
    "postgresql://ann:s3cret/x@HERE/db": "percent-encode",
    "postgresql://ann:s3cret?x@HERE/db": "percent-encode",
    "postgresql://ann:s3cret%zz@HERE/db": "percent-encode",
    "postgresql://HERE/db?password=x&s3cret": "percent-encode",
    "postgresql://ann:s3cret/db": "is not a URL",
    "postgresql://ann:s3cret@[::1/db": "is not a URL",
    "postgresql:/ann:s3cret@HERE/db": "is not a URL",
    "postgresql://ann@HERE/db&password=s3cret": "is not a URL",
    "postgresql://ann@HERE/db;Password = s3cret": "is not a URL",
    "postgresql://ann@HERE/db%3Fpassword%3Ds3cret": "is not a URL",
    "postgresql://ann@127.0.0.1&password=s3cret": "is not a URL",
    "postgresql://HERE/db?user=ann%26pwd%3Ds3cret": "is not a URL",
    "postgresql://HERE/db?sslmode=prefer?password=s3cret": "is not a URL",
    "postgresql://HERE/db?options=-c%20password%3Ds3cret": "is not a URL",
    "postgresql://ann@HERE/db&pasword=s3cret": "ann@HERE/db&...: the connection failed",
    "postgresql://ann%3As3cret@HERE/db": "check the URL's user",
    "postgresql://ann;s3cret@HERE/db": "check the URL's user",
    "postgresql://HERE/db?sslmode=prefer;s3cret": "check the URL's sslmode",
    "postgresql://HERE/?dbname=postgres://ann:s3cret@HERE/db": "check the URL's dbname",
    "postgresql:///db?host=ann:s3cret@127.0.0.1": "check the URL's host",
    "host=127.0.0.1 password=s3cret": "is not a URL",
    "host=127.0.0.1 pasword=s3cret": "is not a URL",
    "Host=127.0.0.1;Password=s3cret": "is not a URL",
    "postgresql//ann:s3cret@HERE/db": "is not a URL",
    "ann:s3cret@HERE/db": "is not a URL",
    "postgress://ann:s3cret@HERE/db": "takes no URL but postgresql://",
}


def test_a_wrong_url_is_explained_without_its_password(postgres, cleanup, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    closed = cleanup.enter_context(socket.socket())
    closed.bind(("127.0.0.1", 0))

    def fill(text):
        return text.replace("HERE", f"127.0.0.1:{postgres.port}").replace(
            "CLOSED", f"127.0.0.1:{closed.getsockname()[1]}")

    # However a URL is misread, it leads to this database and no other.
    here = {"PGHOSTADDR": "127.0.0.1", "PGPORT": str(postgres.port), "PGPASSWORD": "wrong"}
    for url, cause in BAD_URLS.items():
        line = complaint(1, "--store", fill(url), **here)
        assert fill(cause) in line and "s3cret" not in line
        assert "s3cret" not in complaint(2, fill(url))


@pytest.mark.parametrize("path", ["/baize?", "?dbname=baize&"])
def test_a_query_may_hold_an_at_sign(postgres, start_server, path):
    postgres.sql("""CREATE ROLE "me@example.com" LOGIN PASSWORD 's3cret@x' IN ROLE baize""",
                 admin=True)
    address = f"127.0.0.1:{postgres.port}"
    node = start_server(store=f"postgresql://{address}{path}user=me@example.com&password=s3cret@x")
    assert f"(store: postgresql://me@example.com@{address}/baize)" in node.log
    assert "s3cret" not in node.log


def test_a_file_may_have_a_name_like_a_url(start_server):
    server = start_server(store="./a:b@c.db")
    server.stop()
    server.options = ["--store", "a:b@c.db"]
    server.start()
    assert "(store: a:b@c.db)" in server.log


@pytest.mark.parametrize("status, words, cause", [
    (2, ["URL"], "not expected"),
    (2, ["--stor=URL"], "not expected"),
    (2, ["--listen", "URL"], "is not HOST:PORT"),
    (1, ["--store", "URL", "--backup", "copy.db"], "--backup is for SQLite"),
    (1, ["--store", "a.db", "--copy-from", "URL"], "--copy-from takes a SQLite file"),
    (1, ["--store", "a.db", "--copy-from", "b.db"], "--copy-from needs a postgresql://"),
    (1, ["--new-epochs"], "--new-epochs needs a postgresql://"),
    (2, ["--new-epochs", "--copy-from", "a.db"], "excludes"),
    (2, ["--advertise", "0.0.0.0:7340"], "that clients can reach"),
    (2, ["--lease-seconds", "0.4"], "at least 0.5")])
def test_wrong_usage_is_explained_without_the_password(status, words, cause):
    url = "postgresql://ann:s3cret@127.0.0.1:1/db"
    line = complaint(status, *(word.replace("URL", url) for word in words))
    assert cause in line and "s3cret" not in line
    assert "s3cret" not in run_server("--help", BAIZE_STORE=url).stdout


def test_a_wrong_password_database_or_format_is_refused(postgres, start_node):
    line = complaint(1, "--store", postgres.url.replace(postgres.PASSWORD, "s3cret"))
    assert 'password authentication failed for user "baize"' in line and "s3cret" not in line
    assert 'database "baizes" does not exist' in complaint(1, "--store", postgres.url + "s")
    assert "holds no Baize store" in complaint(1, "--store", postgres.url, "--new-epochs")

    node = start_node()
    assert f"(store: postgresql://baize@127.0.0.1:{postgres.port}/baize)" in node.log
    node.stop()
    postgres.sql("UPDATE baize.store SET format = 3")
    assert complaint(1, "--store", postgres.url).endswith(
        "it is of format 3, and this release reads format 2; use a newer baize-server")


def test_a_copy_from_sqlite_keeps_ids_epochs_and_keys(postgres, start_node, start_server, tmp_path):
    file = shutil.copyfile(FIXTURES / "format-1.sqlite", tmp_path / "baize.db")
    copy = ["--store", postgres.url, "--copy-from"]
    assert "missing or empty" in complaint(1, *copy, tmp_path / "none.db")
    assert not (tmp_path / "none.db").exists()
    for start, cause in (lambda: start_server(store=file), "another"), (start_node, "is using it"):
        user = start()
        assert cause in complaint(1, *copy, file)
        user.stop()

    damaged = tmp_path / "damaged.db"
    damaged.write_bytes(file.read_bytes().replace(b"in the journal", b"in the Journal"))
    assert "table main is damaged" in complaint(1, *copy, damaged)

    assert run_server(*copy, file).stdout.startswith(f"copied 4 table(s) from {file} to ")
    assert "holds tables already" in complaint(1, *copy, file)
    check_answers(start_node(), "format-1")


def test_a_copy_from_a_sqlite_backup_is_a_restore(postgres, start_node, start_server, tmp_path):
    server = start_server(store=tmp_path / "a.db")
    created, = ask(server.address, [{"table": "t", "create_table": {}}])
    run_server("--store", tmp_path / "a.db", "--backup", tmp_path / "backup.db")
    epochs = {created["epoch"]}
    assert run_server("--store", postgres.url, "--copy-from", tmp_path / "backup.db").stdout
    for restored in start_node(), start_server(store=tmp_path / "backup.db"):
        epochs.add(ask(restored.address, [{"table": "t", "get_summary": {}}])[0]["epoch"])
    assert len(epochs) == 3


def test_every_version_opens_format_1(postgres, start_node):
    dump = (FIXTURES / "format-1.sql").read_bytes()
    assert hashlib.sha256(dump).hexdigest() == (
        "01e74c49e23be15d0be943e5e7b6385f0b866a0980e38ddc879a38eb81b0c7b7")
    postgres.sql(dump.decode())
    check_answers(start_node(), "format-1")


def test_every_version_opens_format_2(postgres, start_node):
    dump = (FIXTURES / "format-2.sql").read_bytes()
    assert hashlib.sha256(dump).hexdigest() == (
        "7c9733ede5c2a42a1cb39c167f82bc306417186cef4f4d1b3e5cb51e3ced8367")
    postgres.sql(dump.decode())
    check_answers(start_node(), "store", FIXTURES.with_name("releases") / "0.2.0")


def test_format_1_is_migrated_only_once_its_nodes_are_gone_and_shuts_them_out(postgres, start_node):
    register = ("INSERT INTO baize.nodes "
                "VALUES (7, 1, 'old:7340', '', clock_timestamp() + interval '1 hour')")
    commit = "UPDATE baize.heads SET keep_until = keep_until WHERE name = 'main'"
    postgres.sql((FIXTURES / "format-1.sql").read_text())
    postgres.sql(f"{register}; {commit}")
    line = complaint(1, "--store", postgres.url)
    assert "the node old:7340 of an older release is using it" in line
    assert postgres.sql("SELECT format FROM baize.store") == "1"

    postgres.sql("UPDATE baize.nodes SET expires = clock_timestamp()")
    check_answers(start_node(), "format-1")
    assert postgres.sql("SELECT format FROM baize.store") == "2"
    for statement, cause in (register, "null value"), (commit, "does not exist"):
        with pytest.raises(AssertionError, match=cause):
            postgres.sql(statement)


def test_a_migration_that_is_killed_leaves_format_1(postgres, start_node, cleanup):
    postgres.sql((FIXTURES / "format-1.sql").read_text())
    # This reader holds the migration up at its second table, after it has altered the first.
    reader = cleanup.enter_context(subprocess.Popen(
        ["psql", "-XqAt", "--dbname", postgres.url], text=True, stdin=subprocess.PIPE,
        stdout=subprocess.PIPE))
    print("BEGIN; SELECT count(*) FROM baize.heads;", file=reader.stdin, flush=True)
    assert reader.stdout.readline() == "5\n"
    kill = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'relation'"
    with ThreadPoolExecutor() as pool:
        start = pool.submit(complaint, 1, "--store", postgres.url)
        wait_until(lambda: postgres.sql(kill, admin=True) == "t", "the migration to wait")
        assert "cannot" in start.result()
    reader.stdin.close()
    assert postgres.sql("SELECT format FROM baize.store") == "1"
    check_answers(start_node(), "format-1")


def test_a_restored_dump_starts_new_epochs(postgres, start_node, tmp_path):
    node = start_node()
    with Link(node.address) as link:
        old = link.greet().call(table="t", create_table={}).epoch
        postgres.tool("pg_dump", "--schema=baize", "--exclude-table-data=baize.nodes",
                      "--format=custom", "--file", tmp_path / "dump")
        link.call(table="t", change=CHIP)
    renew = ["--store", postgres.url, "--new-epochs"]
    assert f"the node {node.address} is using it" in complaint(1, *renew)
    node.stop()

    postgres.tool("pg_restore", "--clean", "--if-exists", "--single-transaction", tmp_path / "dump")
    assert run_server(*renew).stdout.startswith("gave 1 table(s) new epochs")
    with Link(start_node().address) as link:
        stale = link.greet().call(table="t", conditions={"epoch": old}, change=CHIP)
        assert (stale.refusal.field, stale.sequence) == ("conditions.epoch", 1)
        link.call(table="t", watch={"after": {"epoch": old, "sequence": 1}})
        assert link.read().snapshot.epoch == stale.epoch != old
