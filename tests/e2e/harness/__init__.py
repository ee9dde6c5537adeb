"""Runs baize-server and baize from the folder that BAIZE_BIN names, or else from build/bin."""

from .command import Baize, Running
from .postgres import Postgres
from .programs import PATIENCE, environment, program, wait_until
from .relay import Relay
from .server import Server

__all__ = [
    "PATIENCE", "Baize", "Postgres", "Relay", "Running", "Server", "environment", "program",
    "wait_until"]
