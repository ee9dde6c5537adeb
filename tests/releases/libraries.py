"""Installs the client libraries as a user does, and runs a release's sample programs on them."""

import json
import re
import shutil
from pathlib import Path

from harness import program
from interface import route_facts
from processes import run, running_server
from release import HERE


def install(prefix):
    """Installs the build that BAIZE_BIN lies in."""
    run("cmake", "--install", Path(program("baize")).parents[1], "--prefix", prefix)


def installed_files(prefix):
    """The programs, headers and .proto files. A project finds the rest through CMake."""
    return sorted(str(path.relative_to(prefix)) for folder in ["bin", "include", "share/baize"]
                  for path in (prefix / folder).rglob("*") if path.is_file())


def run_cpp_samples(release, prefix, work):
    """Returns what they print and leave on their tables, as far as that is the same each time."""
    build = work / "build"
    version = release.version.rpartition(".")[0]
    run("cmake", "-S", release.folder / "cpp", "-B", build, "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}", f"-DWANTED_VERSION={version}")
    assert f"baize_DIR:PATH={prefix}/" in (build / "CMakeCache.txt").read_text()
    # ctest gives each test one core.
    run("cmake", "--build", build, "--parallel", 1)
    with running_server(work / "server") as server:
        def baize(*words):
            return run(program("baize"), "--server", server.address, "--format", "json", *words)

        def chips(table):
            return [f"{table} holds chip {chip['id']}, {chip['state']}, worth {chip['value']}"
                    for chip in json.loads(baize("chips", table))]

        lines = run(build / "tour", server.address).splitlines()
        run(build / "manual", server.address)
        run(build / "game", server.address, "", "lobby")
        lines += chips("lobby")
        for layout in sorted((release.folder / "layouts").iterdir()):
            baize("create", layout.stem, "--layout", layout)
        run(build / "dealer", server.address, "baccarat", 2)
        for table in json.loads(baize("tables")):
            lines.append("{table} is in round {round} with {count} chips".format(**table))
        return lines


def run_pile_sample(release, prefix, work):
    """Links the release's own header and program with the installed library, and runs the result.

    The program is made to name each function of that header, so that all must be there.
    """
    [library] = prefix.rglob("libbaize_pile.so")
    folder = release.folder / "pile"
    functions = re.findall(r"(baize_pile_\w+)\(", (folder / "baize_pile.h").read_text())
    (work / "functions.c").write_text(
        "#include <baize_pile.h>\n"
        + "".join(f"void* uses_{name} = (void*){name};\n" for name in functions))
    run("cc", "-I", folder, folder / "manual.c", work / "functions.c", library,
        f"-Wl,-rpath,{library.parent}", "-o", work / "manual")
    return run(work / "manual").splitlines()


class WebProject:
    """A project that has the packed npm package as its dependency."""

    def __init__(self, source, folder):
        self.folder = folder
        self._tools = source / "client-sample/web/node_modules"
        package = folder / "node_modules/baize-client"
        package.mkdir(parents=True)
        (folder / "package.json").write_text('{"type": "module"}')
        # Other tests are using dist/, so it is not built again.
        archive = run("npm", "pack", "--ignore-scripts", self._tools.parent, folder=folder).strip()
        run("tar", "--extract", "--strip-components=1", "--file", folder / archive, folder=package)
        for name in [*json.loads((package / "package.json").read_text())["dependencies"],
                     "typescript"]:
            link = folder / "node_modules" / name
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(self._tools / name)

    def exports(self):
        shutil.copy(HERE / "list_exports.js", self.folder)
        return run("node", "list_exports.js", folder=self.folder).splitlines()

    def run_samples(self, release):
        """Compiles them strictly. Returns what they print, and how the inspector is served."""
        with running_server(self.folder / "server") as server:
            samples = sorted((release.folder / "web").glob("*.ts"))
            for sample in samples:
                text = sample.read_text(encoding="utf-8")
                (self.folder / sample.name).write_text(
                    text.replace("127.0.0.1:7341", server.http_address), encoding="utf-8")
            run("node", self._tools / "typescript/bin/tsc", "--strict", "--skipLibCheck",
                "--module", "nodenext", *(sample.name for sample in samples), folder=self.folder)
            printed = [run("node", f"{sample.stem}.js", folder=self.folder) for sample in samples]
            return [*"".join(printed).splitlines(), *route_facts(server, ["/"])]
