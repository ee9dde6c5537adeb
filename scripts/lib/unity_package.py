"""Makes the tarball that Unity's Package Manager installs, and prints its path.

Unity cannot write into a package that came from a tarball, and ignores any file or folder in it
that has no .meta file. So this adds one for each.
"""

import argparse
import io
import json
import tarfile
import uuid
from pathlib import Path, PurePosixPath

# Google.Protobuf also needs System.Memory and its like, but those are part of Unity.
ASSEMBLIES = ["Baize.Client.dll", "Baize.Client.xml", "Baize.Pile.dll", "Baize.Pile.xml",
              "Google.Protobuf.dll", "System.Runtime.CompilerServices.Unsafe.dll"]
# For each native library, Unity's names for the editor's system and for the player's platform.
NATIVE_LIBRARIES = {"baize_pile.dll": ("Windows", "Win64"),
                    "libbaize_pile.so": ("Linux", "Linux64")}

NATIVE_IMPORTER = """\
PluginImporter:
  externalObjects: {{}}
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: {0}
  - first:
      Standalone: {1}
    second:
      enabled: 1
      settings:
        CPU: x86_64
"""
FOLDER_IMPORTER = "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n"
TEXT_IMPORTER = "TextScriptImporter:\n  externalObjects: {}\n"
IMPORTERS = {
    ".cs": "MonoImporter:\n  externalObjects: {}\n  serializedVersion: 2\n",
    # The assembly is for every platform, and every script may use it.
    ".dll": """\
PluginImporter:
  externalObjects: {}
  serializedVersion: 2
  isExplicitlyReferenced: 0
  validateReferences: 1
  platformData:
  - first:
      Any:
    second:
      enabled: 1
      settings: {}
""",
    ".json": TEXT_IMPORTER,
    ".md": TEXT_IMPORTER,
    ".xml": TEXT_IMPORTER,
}


def meta(package: str, path: PurePosixPath, importer: str) -> bytes:
    # Scenes name a script by its GUID, so a file must have the same one in every release.
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{package}/{path}")
    return f"fileFormatVersion: 2\nguid: {guid.hex}\n{importer}".encode()


def importer_of(path: PurePosixPath) -> str:
    if path.name in NATIVE_LIBRARIES:
        return NATIVE_IMPORTER.format(*NATIVE_LIBRARIES[path.name])
    return IMPORTERS[path.suffix]


def metas(package: str, paths: list[PurePosixPath]) -> dict[PurePosixPath, bytes]:
    importers = {path: importer_of(path) for path in paths}
    for path in paths:
        # Unity does not import a folder whose name ends in a tilde, and objects to its .meta file.
        importers |= {folder: FOLDER_IMPORTER for folder in path.parents
                      if folder.name and not folder.name.endswith("~")}
    return {PurePosixPath(f"{path}.meta"): meta(package, path, importer)
            for path, importer in importers.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, required=True, help="the folder of package.json")
    parser.add_argument("--assemblies", type=Path, required=True, help="the built libraries")
    parser.add_argument("--output", type=Path, required=True, help="the folder for the tarball")
    options = parser.parse_args()

    files = {PurePosixPath(path.relative_to(options.source)): path.read_bytes()
             for path in options.source.rglob("*") if path.is_file()}
    for name in ASSEMBLIES:
        files[PurePosixPath("Runtime", name)] = (options.assemblies / name).read_bytes()
    for name in NATIVE_LIBRARIES:
        files[PurePosixPath("Runtime/Plugins", name)] = (options.assemblies / name).read_bytes()
    manifest = json.loads(files[PurePosixPath("package.json")])
    files |= metas(manifest["name"], list(files))

    tarball = options.output / f"{manifest['name']}-{manifest['version']}.tgz"
    with tarfile.open(tarball, "w:gz", format=tarfile.USTAR_FORMAT) as archive:
        for path, content in sorted(files.items()):
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    print(tarball)


if __name__ == "__main__":
    main()
