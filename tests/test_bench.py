"""The benchmarks solve their problems. Their times are not judged here."""

import json

import pytest


def test_every_case_reports_a_right_answer(billow):
    output = billow("bench", "--json", "--profile", "--devices", "cpu", "--resolution", 24, "--size", "64x36").stdout
    cases = {entry["case"]: entry for entry in map(json.loads, output.splitlines())}
    assert list(cases) == ["jet", "plume", "picture", "steady"]
    assert all(entry["ms"] > 0 and entry["profile"] for entry in cases.values())
    assert 0 < cases["jet"]["divergence_left"] <= 1e-3
    assert cases["jet"]["iterations"] <= 3
    assert abs(cases["plume"]["mass_kept"] - 1) < 0.01
    assert 0.5 < cases["steady"]["energy_kept"] <= 1.001
    stages = {stage["stage"]: stage for stage in cases["plume"]["stages"]}
    assert all(stage["ms"] > 0 and stage["share_of_copy"] > 0 for stage in stages.values())
    # Three sweeps read and write three floats, and read the flow and two bytes. One of a pair's six reads its own flow.
    assert stages["velocity"]["mb"] == pytest.approx(88e-6 * 24**3, rel=1e-4)


def test_scene_file_is_timed_over_its_own_frames(billow, simulate):
    run = simulate("return { time = { frames = 3 }, emitters = { { temperature = 900 } } }", "--resolution", 12)
    output = billow("bench", "scene.lua", "--json", "--devices", "cpu", "--resolution", 12).stdout
    assert json.loads(output)["steps"] == run.series("steps").sum()


def test_fields_case_times_both_ways(billow):
    output = billow("bench", "fields", "--json", "--devices", "cpu", "--resolution", 8).stdout
    assert min(json.loads(output)[key] for key in ("write_ms", "read_ms")) > 0


def test_unknown_case_lists_the_known_ones(billow):
    assert "plume" in billow("bench", "plum", code=2).stderr


def test_files_case_leaves_nothing_behind(billow, tmp_path):
    output = billow("bench", "files", "--json", "--devices", "cpu", "--resolution", 8, "--size", "16x9").stdout
    assert min(json.loads(output)[key] for key in ("png_adds", "vdb_adds")) > -1
    assert not any(tmp_path.iterdir())
