"""Runs the sample back end, and kills it with SIGKILL at an exact moment.

Usage: dying_backend.py MOMENTS ARGUMENT...

A moment is just before a SQL statement that writes or commits, or just after a command has been
sent and before its reply is read. The process dies at the moment whose number is MOMENTS. A kill
from outside would seldom hit these, since the back end spends most of its time asleep.
"""

import http.client
import itertools
import os
import runpy
import signal
import sqlite3
import sys
from pathlib import Path

BACKEND = Path(__file__).resolve().parents[2] / "client-sample" / "python" / "backend"

last_moment = int(sys.argv.pop(1))
moments = itertools.count(1)
real_connect = sqlite3.connect
real_request = http.client.HTTPConnection.request


def pass_moment():
    if next(moments) == last_moment:
        os.kill(os.getpid(), signal.SIGKILL)


def before_statement(statement):
    if statement.startswith(("INSERT", "UPDATE", "DELETE", "COMMIT")):
        pass_moment()


def connect(*arguments, **settings):
    database = real_connect(*arguments, **settings)
    database.set_trace_callback(before_statement)
    return database


def request(connection, method, path, body, headers):
    real_request(connection, method, path, body, headers)
    if '"conditions"' in body:
        pass_moment()


sqlite3.connect = connect
http.client.HTTPConnection.request = request
sys.path.insert(0, str(BACKEND))
runpy.run_path(str(BACKEND / "main.py"), run_name="__main__")
