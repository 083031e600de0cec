"""The divergence, computed from the written files, meets the tolerance."""

import numpy as np
import pytest
from conftest import few_of

ODD = "size = {0.74, 1, 0.46}, resolution = 50"  # 37 x 50 x 23
STIR = """function(x, y, z)
    return {math.sin(9 * y + 4 * z), math.cos(7 * x) * math.sin(11 * y), math.sin(8 * x + 5 * y) * z}
end"""

PLATE = "{ shape = box{0.5, 0.02, 0.3}, position = {0, 0.51, 0} }"
DIVIDER = "{ shape = box{2, 0.02, 2}, position = {0, 0.43, 0} }"
CASES = {
    "open": ("", "{ shape = sphere(0.1), position = {0, 0.6, 0} }"),
    "closed": ('all = "slip"', "{ shape = sphere(0.1), position = {0, 0.6, 0} }"),
    "plate": ('all = "slip"', PLATE),
    "two chambers": ('all = "slip"', DIVIDER),
    "slanted chambers": (
        'all = "slip"',
        "{ shape = box{3, 0.001, 3}, position = {0, 0.5, 0}, rotation = {10, 0, 30} }",
    ),
    "sealed and open": ('all = "slip", top = "open"', DIVIDER),
    "periodic": ('all = "periodic"', PLATE),
}


def divergence(run, frame):
    u, v, w = (run.field(name, frame).astype(np.float64) for name in "uvw")
    outflow = np.diff(u, axis=2) + np.diff(v, axis=1) + np.diff(w, axis=0)
    fluid = run.field("solid", frame) == 0
    return np.sqrt(np.mean(outflow[fluid] ** 2)) / run.manifest["cell_size"]


def scene(domain, walls, collider, tolerance=1e-3):
    return f"""return {{
        domain = {{ {domain}, walls = {{ {walls} }} }},
        fluid = {{ vorticity = 2, tolerance = {tolerance} }},
        initial = {{ velocity = {STIR} }},
        emitters = {{ {{ shape = sphere(0.08), position = {{0, 0.2, 0}}, density = 4, temperature = 300 }} }},
        colliders = {{ {collider} }},
    }}"""


def check_frames(run, tolerance, most_iterations):
    assert run.manifest["frames"]
    for entry in run.manifest["frames"]:
        left = divergence(run, entry["frame"])
        floor = 1e-6 * entry["max_speed"] / run.manifest["cell_size"]
        assert entry["divergence_before"] > 0
        assert left <= max(tolerance * entry["divergence_before"], floor)
        assert left == pytest.approx(entry["divergence_after"], rel=0.01, abs=0.1 * floor)
        assert entry["iterations"] <= most_iterations * max(entry["steps"], 1)


@pytest.mark.parametrize("case", few_of(CASES, 4))
def test_divergence_meets_the_tolerance(simulate, case):
    run = simulate(scene(ODD, *CASES[case]), "--frames", "0-8")
    assert run.manifest["cells"] == [37, 50, 23]
    check_frames(run, 1e-3, most_iterations=4 if case in ("open", "closed") else 10)


@pytest.mark.parametrize("case", CASES)
def test_tightest_tolerance_is_met_despite_rounding(simulate, case):
    check_frames(simulate(scene(ODD, *CASES[case], tolerance=1e-7), "--frames", "0-2"), 1e-7, most_iterations=30)


@pytest.mark.parametrize("walls", ["open", "slip", "periodic"])
@pytest.mark.parametrize("cells", [(4, 4, 4), (5, 7, 4), (65, 65, 4), (4, 129, 5), (33, 17, 33)], ids=str)
def test_any_cell_counts(simulate, cells, walls):
    size = ", ".join(str(count / max(cells)) for count in cells)
    run = simulate(
        scene(f"size = {{{size}}}, resolution = {max(cells)}", f'all = "{walls}"', "{ position = {9, 9, 9} }"),
        *("--frames", "0-2"),
    )
    assert run.manifest["cells"] == list(cells)
    check_frames(run, 1e-3, most_iterations=8)


def test_first_divergence_is_that_of_the_initial_velocity(simulate):
    """Ties the manifest's `divergence_before`, which the other tests lean on, to an exact figure."""
    run = simulate(
        f"""return {{ domain = {{ {ODD}, walls = {{ all = "open" }} }}, colliders = {{ {{ position = {{9, 9, 9}} }} }},
            initial = {{ velocity = function(x, y, z) return {{2 * x, y, 0}} end }} }}""",
        *("--frames", "0"),
    )
    assert run.manifest["frames"][0]["divergence_before"] == pytest.approx(3, rel=1e-4)
    assert divergence(run, 0) <= 3e-3


def test_plate_one_cell_thick_is_one_layer_wherever_it_lies(simulate):
    for height in (0.5, 0.505, 0.51):
        run = simulate(
            scene(ODD, "", f"{{ shape = box{{2, 0.02, 2}}, position = {{0, {height}, 0}} }}"), "--frames", "0"
        )
        assert (run.field("solid", 0).sum(axis=1) == 1).all()


def test_pressure_balances_a_resting_column(simulate):
    run = simulate(
        f"""return {{ domain = {{ {ODD}, walls = {{ all = "slip" }} }}, initial = {{ temperature = 100 }},
            output = {{ fields = {{"pressure", "open_v"}} }} }}""",
        *("--frames", "12"),
    )
    slope = np.diff(run.field("pressure", 12), axis=1) / run.manifest["cell_size"]
    assert np.allclose(slope, 3.3, rtol=0.01)
    assert np.abs(run.field("v", 12)).max() < 0.005
    assert (run.field("open_v", 12).mean(axis=(0, 2)) == [0] + [1] * 49 + [0]).all()
