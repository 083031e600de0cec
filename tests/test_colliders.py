"""Colliders that move, turn and grow push the air with their own velocity, and carry what they hold."""

import numpy as np
import pytest
import shapes
from rooms import OPEN, PERIODIC, check_converged, distance, room, velocity

TUBE = (1, 0.125, 0.125)


def outflow(run, frame):
    """Through the walls of the domain, in m^3/s."""
    faces = [np.moveaxis(run.field(name, frame), 2 - axis, 0) for axis, name in enumerate("uvw")]
    return sum((face[-1] - face[0]).sum(dtype=np.float64) for face in faces) * run.cell_size**2


@pytest.mark.parametrize("shape", ["box{0.1, 1, 1}", 'mesh("sheet.obj"), rotation = {0, 0, 90}'], ids=["box", "sheet"])
def test_piston_moves_the_air_and_its_smoke(simulate, tmp_path, shape):
    shapes.write_obj(tmp_path / "sheet.obj", shapes.square(1))
    contents = f"""initial = {{ density = function(x) return x > -0.3 and x < -0.1 and 1 or 0 end }},
        colliders = {{ {{ shape = {shape}, position = function(t) return {{0.8 * t - 0.36, 0, 0}} end }} }}"""
    run = simulate(room(40, contents, 'all = "slip", left = "open", right = "open"', TUBE), "--frames", "0,12")
    assert np.allclose(velocity(run, 12)[0][run.field("solid", 12) == 0], 0.8, rtol=0.01)
    assert run.centre_of("solid", 12)[0] == pytest.approx(0.04, abs=run.cell_size)
    assert run.total("density", 12) == pytest.approx(run.total("density", 0), rel=0.01)
    assert run.centre_of("density", 12)[0] == pytest.approx(0.2, abs=run.cell_size)


def test_sphere_makes_the_potential_flow(simulate):
    """Just after it starts, before any wake. Its staircase of cells makes most of the error."""
    contents = """time = { fps = 240 },
        colliders = { { shape = sphere(0.12), position = function(t) return {t - 1 / 240, 0, 0} end } }"""
    run = simulate(room(96, contents, OPEN), "--frames", 1)
    places, r = np.array(run.centres()), distance(run)
    exact = 0.12**3 / 2 * (3 * places[0] * places / r**5 - np.array([1 / r**3, 0 * r, 0 * r]))
    near = (r > 0.16) & (r < 0.25)
    assert np.linalg.norm((velocity(run, 1) - exact)[:, near]) < 0.1 * np.linalg.norm(exact[:, near])


def test_collider_that_drifts_with_the_wind_leaves_it_alone(simulate):
    contents = """initial = { velocity = {1, 0.5, 0}, density = 1 },
        colliders = { { shape = torus(0.15, 0.07), position = function(t) return {t - 0.2, 0.5 * t - 0.1, 0} end } }"""
    run = simulate(room(24, contents, PERIODIC), "--frames", 8)
    assert np.allclose(velocity(run, 8)[:, run.field("solid", 8) == 0].T, [1, 0.5, 0], atol=0.02)


def test_turning_paddle_pushes_with_its_own_speed(simulate):
    contents = """colliders = { { shape = box{0.6, 0.125, 1},
        rotation = function(t) return {0, 0, math.deg(2 * (t - 2 / 24))} end } }"""
    run = simulate(room(32, contents, OPEN, (1, 1, 0.125)), "--frames", 2)
    x = run.centres()[0][0, 0, 8:24]
    assert np.allclose(run.field("v", 2)[:, (14, 18), 8:24], 2 * x, atol=0.03)


GROWTH = {
    "scale": "shape = sphere(0.1), scale = function(t) return 2 + 4 * t end",
    "radius": "shape = sphere(function(t) return 0.2 + 0.4 * t end)",
    "sequence": 'shape = mesh("ball.#.obj"), filled = true',
}


@pytest.mark.parametrize("kind", GROWTH)
def test_growing_sphere_drives_out_the_air_it_displaces(simulate, tmp_path, kind):
    for frame in range(7 if kind == "sequence" else 0):
        shapes.write_obj(tmp_path / f"ball.{frame + 1}.obj", shapes.ball(0.2 + 0.4 * frame / 24))
    run = simulate(room(32, f"colliders = {{ {{ {GROWTH[kind]} }} }}", OPEN), "--frames", 4)
    radius = (run.total("solid", 4) / shapes.sphere(1)) ** (1 / 3)
    assert radius == pytest.approx(0.2 + 0.4 * 4 / 24, abs=run.cell_size)
    assert outflow(run, 4) == pytest.approx(4 * np.pi * radius**2 * 0.4, rel=0.1)


@pytest.mark.parametrize("course", [(1, 0), (0.8, 0.6)], ids=["straight", "slanting"])
def test_sealed_can_at_ten_cells_a_frame_keeps_its_smoke(simulate, tmp_path, course):
    shapes.write_obj(tmp_path / "can.obj", shapes.can(0.1, 0.2))
    start = -20 / 64 * np.array(course)
    contents = f"""local x0, y0 = {start[0]}, {start[1]}
        local function inside(x, y, z) return (x - x0) ^ 2 + z ^ 2 < 0.09 ^ 2 and math.abs(y - y0) < 0.09 end
    """ + room(
        64,
        """initial = { density = function(x, y, z) return inside(x, y, z) and 1 or 0 end },
        colliders = { { shape = mesh("can.obj"), position = keys{ {0, {x0, y0, 0}}, {4 / 24, {-x0, -y0, 0}} } } }""",
        OPEN,
        (1, 0.3125 + 0.625 * course[1], 0.3125),
    )
    run = simulate(contents, "--frames", "0,4")
    x, y, z = run.centres()
    inside = (np.hypot(x + start[0], z) <= 0.1 + 1 / 64) & (np.abs(y + start[1]) <= 0.1 + 1 / 64)
    held = run.field("density", 0).sum()
    assert held > 1000
    assert run.field("density", 4)[inside].sum() == pytest.approx(held, rel=0.01)
    check_converged(run)


MOVERS = {
    "spinning drum": "shape = cylinder(0.2, 0.5), rotation = function(t) return {0, 200 * t, 0} end",
    "paddle": "shape = box{0.5, 0.2, 0.06}, rotation = function(t) return {0, 200 * t, 0} end",
    "ball": "shape = sphere(0.15), position = function(t) return {0.2 * math.sin(3 * t), 0.1 * math.cos(3 * t), 0} end",
}


@pytest.mark.parametrize("mover", MOVERS)
def test_even_fog_stays_even_round_a_moving_collider(simulate, mover):
    run = simulate(room(32, f"initial = {{ density = 1 }}, colliders = {{ {{ {MOVERS[mover]} }} }}"), "--frames", 48)
    density = run.field("density", 48)[run.field("solid", 48) == 0]
    assert 0.6 < density.min() <= density.max() < 1.6
    assert density.std() < 0.1
