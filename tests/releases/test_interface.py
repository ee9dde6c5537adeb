"""Each release's schema, flags, variables, routes and metrics are still there."""

import pytest

import interface
from processes import running_server
from release import REPOSITORY, releases
from schema import Schema

pytestmark = pytest.mark.parametrize("release", releases(), ids=str)


def test_the_schema_remains(release):
    release.assert_kept("schema.txt", Schema(REPOSITORY / "proto").facts())


def test_the_flags_and_variables_remain(release):
    release.assert_kept("flags.txt", interface.all_flag_facts())


def test_the_routes_remain(release, tmp_path):
    with running_server(tmp_path / "server") as server:
        release.assert_kept("routes.txt", interface.all_route_facts(server))


def test_the_metrics_remain(release, tmp_path):
    with running_server(tmp_path / "server") as server:
        release.assert_kept("metrics.txt", interface.metric_facts(server))


def test_each_intended_difference_has_a_reason_and_applies(release):
    for difference in release.differences():
        assert difference.keys() - {"line"} == {"reason", "file", "old", "new"}, difference
        assert difference["reason"] and difference["old"], difference
        assert difference["file"].endswith((".txt", ".jsonl")), difference
        release.lines(difference["file"])
