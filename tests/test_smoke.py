"""Density and temperature are conserved, bounded and kept out of walls."""

import numpy as np
import pytest

PADDLE = """{ shape = sphere(0.12), position = function(t) return {0.2 * math.sin(t), %s, 0.1 * math.cos(2 * t)} end,
    velocity = function(t) return {1.5 * math.cos(3 * t), math.sin(2 * t), math.sin(3 * t)} end }"""


def mass(run, frame):
    return run.field("density", frame).sum(dtype=np.float64) * run.manifest["cell_size"] ** 3


@pytest.mark.long
def test_stirred_box_keeps_its_mass_for_500_frames(simulate):
    run = simulate(
        f"""return {{ domain = {{ size = {{0.8, 1, 0.6}}, resolution = 25, walls = {{ all = "slip" }} }},
            fluid = {{ vorticity = 2 }},
            initial = {{ density = function(x, y, z) return y < 0.3 and x < 0 and 1 or 0 end }},
            emitters = {{ {PADDLE % 0.35} }},
            colliders = {{ {{ shape = box{{0.3, 0.1, 0.2}}, position = {{0, 0.7, 0}}, rotation = {{0, 20, 30}} }} }},
        }}""",
        *("--frames", "0-500x20"),
    )
    start = mass(run, 0)
    assert np.allclose([entry["mass"] for entry in run.manifest["frames"]], start, rtol=1e-3)
    assert mass(run, 500) == pytest.approx(start, rel=1e-3)
    for frame in range(0, 501, 20):
        density = run.field("density", frame)
        assert density.min() >= 0
        assert density.max() <= 1.001
        assert not density[run.field("solid", frame) == 1].any()
    assert run.field("density", 500).max() < 0.3, "it was stirred"


@pytest.mark.parametrize("tilt", [pytest.param(0, marks=pytest.mark.long), 30])
def test_nothing_leaks_through_a_one_cell_wall(simulate, tilt):
    run = simulate(
        f"""return {{ domain = {{ size = {{0.74, 1, 0.46}}, resolution = 50, walls = {{ all = "slip" }} }},
            time = {{ cfl = 4 }},
            emitters = {{ {PADDLE % 0.25}, {PADDLE % 0.85},
                {{ shape = sphere(0.08), position = {{0, 0.2, 0}}, density = 5, temperature = 500 }} }},
            colliders = {{ {{ shape = box{{3, 0.02, 3}}, position = {{0, 0.51, 0}}, rotation = {{0, 0, {tilt}}} }} }},
        }}""",
        *("--frames", "40"),
    )
    solid = run.field("solid", 40)
    beyond = np.cumsum(solid, axis=1) > 0
    under = np.roll(solid, -1, axis=1) > solid
    assert run.field("density", 40)[under].mean() > 0.02, "smoke reached the wall"
    assert not run.field("density", 40)[beyond].any()
    assert not run.field("temperature", 40)[beyond].any()


def test_uniform_smoke_stays_uniform(simulate):
    run = simulate(
        f"""return {{ domain = {{ size = {{0.8, 1, 0.6}}, resolution = 32, walls = {{ all = "slip" }} }},
            initial = {{ density = 2 }}, emitters = {{ {PADDLE % 0.35} }},
            colliders = {{ {{ shape = sphere(0.15), position = {{0.1, 0.6, 0}} }} }} }}""",
        *("--frames", "24"),
    )
    assert np.allclose(run.field("density", 24)[run.field("solid", 24) == 0], 2, rtol=0.01)


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        ("sphere(0.1)", 4 / 3 * np.pi * 0.1**3),
        ("sphere(0.01)", 4 / 3 * np.pi * 0.01**3),
        ("box{0.21, 0.013, 0.3}", 0.21 * 0.013 * 0.3),
        ("box{0.1, 0.05, 0.15}, scale = 2, rotation = {20, 30, 40}", 0.2 * 0.1 * 0.3),
    ],
)
def test_plume_holds_what_was_emitted(simulate, shape, volume):
    run = simulate(
        f"""return {{ domain = {{ size = {{1, 1, 1}}, resolution = 32, walls = {{ all = "slip" }} }},
            fluid = {{ vorticity = 2 }},
            emitters = {{ {{ shape = {shape}, position = {{0, 0.25, 0}}, density = 4, temperature = 200,
                             start = 0.11, stop = 0.81 }} }},
            colliders = {{ {{ shape = sphere(0.15), position = {{0, 0.65, 0}} }} }} }}""",
        *("--frames", "2,12,24"),
    )
    assert mass(run, 2) == 0
    assert run.field("temperature", 12).max() == pytest.approx(200, rel=1e-3)
    assert mass(run, 24) == pytest.approx(4 * 0.7 * volume, rel=0.01)


def test_fade_and_cooling_are_exponential(simulate):
    run = simulate(
        """return { domain = { size = {1, 1, 1}, resolution = 8 }, fluid = { buoyancy = 0, fade = 0.5, cooling = 2 },
            initial = { density = 3, temperature = -40 } }""",
        *("--frames", "24"),
    )
    assert np.allclose(run.field("density", 24), 3 * np.exp(-0.5), rtol=1e-4)
    assert np.allclose(run.field("temperature", 24), -40 * np.exp(-2), rtol=1e-4)


def test_rotation_is_about_x_then_y_then_z(simulate):
    """A rod along Y goes to Z under the first turn, to X under the second, and then rises by 30 degrees."""
    run = simulate(
        """return { domain = { size = {1, 1, 1}, resolution = 32 },
            colliders = { { shape = box{0.1, 0.8, 0.1}, position = {0, 0.5, 0}, rotation = {90, 90, 30} } } }""",
        *("--frames", "0"),
    )
    cells = np.argwhere(run.field("solid", 0))[:, ::-1]
    longest = np.linalg.eigh(np.cov(cells.T))[1][:, -1]
    assert abs(longest @ [np.cos(np.pi / 6), np.sin(np.pi / 6), 0]) > 0.999
