"""Each release's installed files remain, and its C++ programs work with today's library."""

import pytest

import libraries
from release import releases

each_release = pytest.mark.parametrize("release", releases(), ids=str)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    libraries.install(folder)
    return folder


@each_release
def test_the_installed_files_remain(release, prefix):
    release.assert_kept("installed.txt", libraries.installed_files(prefix))


@each_release
def test_the_samples_compile_and_run(release, prefix, tmp_path):
    assert libraries.run_cpp_samples(release, prefix, tmp_path) == release.lines("cpp-output.txt")


@pytest.mark.parametrize(
    "release", [each for each in releases() if each.version != "0.1.0"], ids=str)
def test_a_program_with_the_releases_header_runs_on_the_pile_library(release, prefix, tmp_path):
    assert libraries.run_pile_sample(release, prefix, tmp_path) == release.lines("pile-output.txt")
