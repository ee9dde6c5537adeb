import os
import time
from pathlib import Path

# Seconds after which a test calls something hung. It is generous, as sanitizers are slow.
PATIENCE = 60


def program(name):
    folder = os.environ.get("BAIZE_BIN") or Path(__file__).parents[3] / "build" / "bin"
    path = Path(folder, name).resolve()
    assert path.exists(), f"{path} is missing: build it, or set BAIZE_BIN"
    return str(path)


def environment(variables=None):
    """This process's variables, without the developer's own settings for Baize."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("BAIZE_")}
    return kept | (variables or {})


def wait_until(condition, what):
    """Returns the first true result of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result
