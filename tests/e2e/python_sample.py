"""The modules of client-sample/python, with the messages generated as its page says."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SAMPLE = REPOSITORY / "client-sample" / "python"
IMPORT_PATH = tempfile.mkdtemp(prefix="baize-messages-")
atexit.register(shutil.rmtree, IMPORT_PATH)

subprocess.run(
    ["protoc", "--proto_path=proto", f"--python_out={IMPORT_PATH}",
     *(path.relative_to(REPOSITORY) for path in REPOSITORY.glob("proto/baize/v1/*.proto"))],
    cwd=REPOSITORY, check=True)
sys.path[:0] = [IMPORT_PATH, str(SAMPLE)]

baize_pb2 = import_module("baize.v1.baize_pb2")
table_pb2 = import_module("baize.v1.table_pb2")
baize_client = import_module("baize_client")
mirror = import_module("mirror")
