"""Fixtures that build programs from the C# packages, as a user does: outside the checkout.

`scripts/test csharp` builds the solution and the packages, installs Mono, and runs these tests.
"""

import os
import shutil
import tarfile

import pytest

from projects import CSHARP, PACKAGES, Project


@pytest.fixture(scope="session")
def mono():
    path = os.environ.get("BAIZE_MONO")
    assert path, "BAIZE_MONO must name Mono 6.12: scripts/test csharp installs it"
    return path


@pytest.fixture(scope="session")
def unity_package(tmp_path_factory):
    """The folder into which the Unity package has been unpacked."""
    [tarball] = PACKAGES.glob("*.tgz")
    folder = tmp_path_factory.mktemp("unity")
    with tarfile.open(tarball) as archive:
        archive.extractall(folder)
    return folder / "package"


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """Makes a project that holds copies of the source files."""
    # NuGet never unpacks a version twice, so the user's own cache could hold an older build.
    cache = tmp_path_factory.mktemp("nuget")

    def make(sources):
        folder = tmp_path_factory.mktemp("project")
        for source in sources:
            shutil.copy(source, folder)
        return Project(folder, cache)

    yield make
    shutil.rmtree(cache)


@pytest.fixture(scope="session", params=["dotnet", "mono", "native"])
def rounds_program(request, new_project, unity_package, mono):
    """The command that runs Baize.Rounds, on each runtime in turn."""
    project = new_project((CSHARP / "Baize.Rounds").glob("*.cs"))
    if request.param == "dotnet":
        return ["dotnet", project.build_from_nuget()]
    if request.param == "mono":
        return [mono, project.build_from_unity_package(unity_package)]
    return [project.build_ahead_of_time()]
