"""The benchmarks solve their problems. Their times are not judged here."""

import json


def test_every_case_reports_a_right_answer(billow):
    output = billow("bench", "--json", "--profile", "--devices", "cpu", "--resolution", 24, "--size", "64x36").stdout
    cases = {entry["case"]: entry for entry in map(json.loads, output.splitlines())}
    assert list(cases) == ["jet", "plume", "picture", "steady"]
    assert all(entry["ms"] > 0 and entry["profile"] for entry in cases.values())
    assert 0 < cases["jet"]["divergence_left"] <= 1e-3
    assert cases["jet"]["iterations"] <= 3
    assert abs(cases["plume"]["mass_kept"] - 1) < 0.01
    assert 0.5 < cases["steady"]["energy_kept"] <= 1.001


def test_unknown_case_lists_the_known_ones(billow):
    assert "plume" in billow("bench", "plum", code=2).stderr


def test_files_case_leaves_nothing_behind(billow, tmp_path):
    output = billow("bench", "files", "--json", "--devices", "cpu", "--resolution", 8, "--size", "16x9").stdout
    assert min(json.loads(output)[key] for key in ("png_adds", "vdb_adds")) > -1
    assert not any(tmp_path.iterdir())
