"""Records the build that BAIZE_BIN lies in as a new release. scripts/add-release runs this."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import interface
import libraries
import output
import pack_scenes  # noqa: F401 (importing a file of scenes adds them to SCENES)
import record_scenes  # noqa: F401
import rule_scenes  # noqa: F401
import scenes  # noqa: F401
from harness import program
from processes import run, running_server
from recording import SCENES, Recording
from release import HERE, REPOSITORY, Release
from schema import Schema
from traffic import Player

# These take a failing store or a race to provoke.
UNRECORDED_CODES = {"CODE_UNSPECIFIED", "CODE_OUTCOME_UNKNOWN", "CODE_UNAVAILABLE",
                    "CODE_TABLE_DAMAGED", "CODE_TOO_SLOW"}


def new_folder(work):
    return Path(tempfile.mkdtemp(dir=work))


def first_example(page, language):
    return re.search(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S).group(1)


def copy_sources(release, source):
    copies = {
        "cpp/CMakeLists.txt": HERE / "samples/CMakeLists.txt",
        "cpp/tour.cpp": HERE / "samples/tour.cpp",
        "cpp/dealer.cpp": source / "client-sample/cpp/dealer/dealer.cpp",
        "cpp/game.cpp": source / "tests/packaging/game/main.cpp",
        "pile/baize_pile.h": source / "server/embed/include/baize_pile.h",
        "web/tour.ts": HERE / "samples/tour.ts"}
    for name, original in copies.items():
        release.write_lines(name, original.read_text(encoding="utf-8").splitlines())
    for name, page, language in [("cpp/manual.cpp", "client-library.md", "cpp"),
                                 ("pile/manual.c", "pile.md", "c"),
                                 ("web/manual.ts", "web.md", "js")]:
        release.write_lines(name, first_example(source / "docs" / page, language).splitlines())
    shutil.copytree(source / "proto/baize/v1", release.folder / "proto/baize/v1")
    shutil.copytree(source / "client-sample/layouts", release.folder / "layouts")


def record_interface(release, schema, work):
    release.write_lines("schema.txt", schema.facts())
    release.write_lines("flags.txt", interface.all_flag_facts())
    with running_server(work / "server") as server:
        release.write_lines("routes.txt", interface.all_route_facts(server))
        release.write_lines("metrics.txt", interface.metric_facts(server))


def record_output(release, work):
    runs = output.script()
    for form in ["csv", "json"]:
        results = output.play(runs, form, new_folder(work))
        release.write_records(f"output-{form}.jsonl", map(dict.__or__, runs, results))


def record_traffic(release, schema, work):
    def record(scene):
        with Player(schema, new_folder(work)) as player:
            recording = Recording(player)
            scene(recording)
            recording.stop()
        release.write_records(f"traffic/{scene.__name__}.jsonl", recording.steps)
        return recording.steps

    # A scene spends nearly all its time waiting for silence.
    with ThreadPoolExecutor(len(SCENES)) as pool:
        traffic = json.dumps(list(pool.map(record, SCENES)))
    release.write_lines("scenes.txt", [scene.__name__ for scene in SCENES])

    bodies = schema.pool.FindMessageTypeByName("baize.v1.Request").oneofs_by_name["body"].fields
    codes = schema.pool.FindEnumTypeByName("baize.v1.Code").values
    missing = [item.name for item in [*bodies, *codes]
               if item.name not in UNRECORDED_CODES and f'"{item.name}"' not in traffic]
    if missing:
        sys.exit(f"no scene in tests/releases has {', '.join(missing)}")


def record_libraries(release, source, work):
    prefix = new_folder(work)
    libraries.install(prefix)
    release.write_lines("installed.txt", libraries.installed_files(prefix))
    release.write_lines("cpp-output.txt",
                        libraries.run_cpp_samples(release, prefix, new_folder(work)))
    release.write_lines("pile-output.txt",
                        libraries.run_pile_sample(release, prefix, new_folder(work)))
    project = libraries.WebProject(source, new_folder(work))
    release.write_lines("exports.txt", project.exports())
    release.write_lines("web-output.txt", project.run_samples(release))


def main(work):
    version = run(program("baize-server"), "--version").split()[-1]
    if (HERE / version).exists():
        sys.exit(f"tests/releases/{version} exists, and a release is recorded only once")
    cache = Path(program("baize")).parents[1] / "CMakeCache.txt"
    source = Path(re.search("^CMAKE_HOME_DIRECTORY:INTERNAL=(.*)", cache.read_text(), re.M)[1])

    # The folder moves into place once it is whole.
    release = Release(work / version)
    release.write_lines("differences.toml", [
        f"# Intended differences from {version}. docs/compatibility.md says how to write one."])
    copy_sources(release, source)
    schema = Schema(release.folder / "proto")
    record_interface(release, schema, work)
    record_output(release, work)
    record_traffic(release, schema, work)
    record_libraries(release, source, work)
    # The standard output is for the version alone, which scripts/add-release reads.
    subprocess.run([sys.executable, REPOSITORY / "tests/fixtures/make_store.py",
                    release.folder / "store"], stdout=sys.stderr, check=True)
    shutil.move(release.folder, HERE / version)
    print(version)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
