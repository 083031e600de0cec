"""The velocity against exact answers."""

import numpy as np
import pytest


def cells_scene(resolution, depth, wall, drift, seconds):
    """Steady cells. They do not vary along Z, so a few cells deep give the answer of the whole cube."""
    return f"""local sin, cos, tau = math.sin, math.cos, 2 * math.pi
    return {{
        domain = {{ size = {{1, 1, {depth / resolution}}}, origin = {{0, 0, 0}}, resolution = {resolution},
                    walls = {{ all = "{wall}" }} }},
        time = {{ fps = {1 / seconds}, frames = 1, cfl = 2 }},
        initial = {{ velocity = function(x, y, z)
            return {{sin(tau * x) * cos(tau * y) + {drift}, -cos(tau * x) * sin(tau * y) + {drift}, {drift}}}
        end }},
    }}"""


def energy(run, frame):
    return sum(np.sum(run.field(name, frame).astype(np.float64) ** 2) for name in "uvw")


def moving_error(simulate, resolution):
    """L2 error over the L2 norm of the cells alone, without the drift."""
    run = simulate(cells_scene(resolution, 4, "periodic", 1, 0.25))
    faces = 2 * np.pi * (np.arange(resolution + 1) / resolution - 0.25)
    centres = (faces[1:] + faces[:-1]) / 2
    exact = {"u": np.outer(np.cos(centres), np.sin(faces)), "v": -np.outer(np.sin(faces), np.cos(centres)), "w": 0}
    error = sum(np.mean((run.field(name, 1) - 1 - exact[name]) ** 2) for name in "uvw")
    return np.sqrt(error / sum(np.mean(np.square(values)) for values in exact.values()))


@pytest.mark.long
def test_steady_cells_keep_their_energy(simulate):
    run = simulate(cells_scene(128, 4, "slip", 0, 4), "--frames", "0-1")
    assert 0.995 <= energy(run, 1) / energy(run, 0) <= 1.001
    assert 250 <= run.manifest["frames"][1]["steps"] <= 262


def test_moving_cells_are_exact_to_second_order(simulate):
    coarse, fine = moving_error(simulate, 64), moving_error(simulate, 128)
    assert fine <= 0.02
    assert coarse / fine >= 3.5


@pytest.mark.parametrize("cfl", [2, 6])
def test_rough_flow_only_loses_energy(simulate, cfl):
    run = simulate(
        f"""return {{ domain = {{ size = {{1, 1, 1}}, resolution = 24, walls = {{ all = "slip" }} }},
            time = {{ fps = 0.25, cfl = {cfl} }}, colliders = {{ {{ position = {{0, 0.5, 0}} }} }},
            initial = {{ velocity = function(x, y, z)
                return {{math.sin(9 * y) + math.random(), math.cos(7 * z), math.sin(8 * x) + math.random()}}
            end }} }}""",
        *("--frames", "0-8"),
    )
    assert (np.diff([energy(run, frame) for frame in range(9)]) < 0).all()


def test_uniform_wind_passes_through_open_walls(simulate):
    run = simulate(
        """return { domain = { size = {1, 1, 1}, resolution = 20, walls = { all = "open" } },
            initial = { velocity = {1, -0.5, 0.25}, density = 1 } }""",
        *("--frames", "6,48"),
    )
    for name, speed in zip("uvw", (1, -0.5, 0.25), strict=True):
        assert np.allclose(run.field(name, 48), speed, atol=1e-5)
    assert run.field("density", 6).mean() == pytest.approx(0.75 * 0.875 * 0.9375, abs=0.005)
    assert run.field("density", 48).max() < 1e-4


def test_buoyancy_and_weight_are_accelerations(simulate):
    run = simulate(
        """return { domain = { size = {1, 1, 1}, resolution = 8, walls = { all = "periodic" } },
            fluid = { buoyancy = 0.05, weight = 0.5 }, initial = { temperature = 100, density = 4 } }""",
        *("--frames", "24"),
    )
    assert np.allclose(run.field("v", 24), 3, rtol=1e-5)
    assert not run.field("u", 24).any()


def test_confinement_has_its_stated_size(simulate):
    """For a shear u = U(y) + ..., N x curl is along X and so passes the projection untouched."""
    run = simulate(
        """return { domain = { size = {0.125, 1, 0.125}, resolution = 64, walls = { all = "periodic" } },
            time = { fps = 1000 }, fluid = { vorticity = 3 },
            initial = { velocity = function(x, y, z) return {math.sin(2 * math.pi * y), 0, 0} end } }""",
        *("--frames", "0-1"),
    )
    angle = 2 * np.pi * (np.arange(64) + 0.5) / 64
    curl = -2 * np.pi * np.cos(angle)
    towards_more = -np.sign(np.sin(2 * angle))
    gained = (run.field("u", 1) - run.field("u", 0))[0, :, 0] * 1000
    assert np.allclose(gained, 3 / 64 * towards_more * curl, atol=0.003)


@pytest.mark.parametrize("cfl", [0.5, 2, 8])
def test_steps_follow_the_cfl_number(simulate, cfl):
    run = simulate(
        f"""return {{ domain = {{ size = {{1, 0.25, 0.25}}, resolution = 64, walls = {{ all = "periodic" }} }},
            time = {{ fps = 1, cfl = {cfl} }},
            initial = {{ velocity = {{1, 0, 0}}, density = function(x) return math.cos(math.pi * x) ^ 2 end }} }}""",
        *("--frames", "0-1"),
    )
    assert run.manifest["frames"][1]["steps"] == 64 / cfl
    assert np.abs(run.field("density", 1) - run.field("density", 0)).max() < 0.02


def test_emitter_imposes_its_velocity(simulate):
    run = simulate(
        """return { domain = { size = {1, 1, 1}, resolution = 24 },
            emitters = { { shape = box{0.3, 0.3, 0.3}, position = {0, 0.5, 0}, velocity = {2, 0, 0} } } }""",
        *("--frames", "12"),
    )
    assert run.field("u", 12)[12, 12, 12] == pytest.approx(2, rel=0.25)


def test_blow_up_is_reported(billow, tmp_path):
    (tmp_path / "wild.lua").write_text("return { domain = { resolution = 8 }, initial = { temperature = 1e30 } }")
    assert "blew up" in billow("run", "wild.lua", "--format", "none", code=5).stderr
