"""The examples of docs/http.md, run as they stand."""

import os
import re
import subprocess
from pathlib import Path

from harness import PATIENCE, environment, program
from harness.tokens import SECRET
from harness.tools import tool
from posting import post
from python_sample import REPOSITORY

DOCS = REPOSITORY / "docs"
END = "--- the end of a command's output ---\n"


def examples(is_about_tokens):
    """Gives each command with its output. A command goes on in the lines that are indented."""
    sections = re.split(r"^## ", (DOCS / "http.md").read_text(encoding="utf-8"), flags=re.M)
    text = "".join(section for section in sections
                   if section.startswith("Tokens\n") == is_about_tokens)
    blocks = "".join(re.findall(r"^```console\n(.*?)^```", text, flags=re.M | re.S))
    found = re.findall(r"^\$ (.*\n(?: .*\n)*)((?:[^$].*\n)*)", blocks, flags=re.M)
    assert sum(command.startswith("curl ") for command, _ in found) == text.count("curl ") > 0
    return found


def check(commands, server, folder):
    # The examples name the default port, which curl is told to take for the test's own.
    (folder / ".curlrc").write_text(
        f'connect-to = "127.0.0.1:7341:{server.http_address}"\nnoproxy = "*"\nsilent\nshow-error\n')
    path = [Path(program("baize")).parent, Path(tool("curl")).parent, *os.get_exec_path()]
    script = "".join(f'{command}printf %s "{END}"\n' for command, _ in commands)
    result = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, capture_output=True, text=True, timeout=PATIENCE,
        env=environment({"CURL_HOME": str(folder), "PATH": os.pathsep.join(map(str, path))}))
    assert result.returncode == 0, result.stderr
    for (command, shown), printed in zip(commands, result.stdout.split(END)[:-1], strict=True):
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed), command


def test_the_examples_with_no_secret(server, tmp_path):
    check(examples(is_about_tokens=False), server, tmp_path)


def test_the_examples_with_a_token(start_server, tmp_path):
    server = start_server("--secret-file", tmp_path / "secret")
    check(examples(is_about_tokens=True), server, tmp_path)


def play_from_php(server, folder):
    (folder / "secret").write_text(SECRET)
    result = subprocess.run(
        [tool("php"), DOCS / "examples" / "round.php", f"http://{server.http_address}",
         folder / "secret", "t"], capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert result.stdout.splitlines() == [
        "bet-1: accepted", "bet-2: accepted", "bet-3: accepted",
        "bet-4: CODE_SEALED, SETTLES_FOR_GOOD", "ann is paid 1000", "bob is paid 0"]


def test_php_plays_a_round(start_server, tmp_path):
    server = start_server(store=tmp_path / "a.db", variables={"BAIZE_SECRET": SECRET})
    play_from_php(server, tmp_path)


def test_php_follows_a_table_to_its_node(start_node, tmp_path):
    owner, other = start_node(), start_node()
    # The owner keeps a table that it has deleted for as long as the table has keys.
    assert post(owner, {"table": "t", "create_table": {}}).verdict == 200
    assert post(owner, {"table": "t", "key": {"name": "gone"}, "delete_table": {}}).verdict == 200
    assert post(other, {"table": "t", "get_summary": {}}).verdict == (421, "MOVED")
    play_from_php(other, tmp_path)
