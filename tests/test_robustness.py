"""Scenes that ask the impossible of incompressible air, and long runs."""

import numpy as np
import pytest
import shapes
from rooms import CLOSED, check_converged, divergence, room

DIVIDER = '{ shape = mesh("sheet.obj"), rotation = {0, 0, 30} }'


def above_divider(run):
    x, y, _ = run.centres()
    return y * np.cos(np.pi / 6) > x * np.sin(np.pi / 6)


@pytest.fixture(autouse=True)
def _sheet(tmp_path):
    shapes.write_obj(tmp_path / "sheet.obj", shapes.square(3))


@pytest.mark.parametrize("speed", [1, 10])
@pytest.mark.parametrize("end", ["0.7, 0, 0", "0.5, 0.5, 0.5"], ids=["through a wall", "into a corner"])
def test_sphere_driven_into_the_wall(simulate, end, speed):
    contents = f"""time = {{ fps = {24 * speed} }}, initial = {{ density = 1 }}, fluid = {{ vorticity = 2 }},
        colliders = {{ {{ shape = sphere(0.2),
            position = keys{{ {{0, {{-0.25, 0, 0}}}}, {{{1 / speed}, {{{end}}}}} }} }} }}"""
    run = simulate(room(24, contents), "--frames", "1-30")
    assert 0.7 * speed < run.series("max_speed").max() < 8 * speed
    assert min(run.field("density", frame).min() for frame in range(1, 31)) >= 0
    assert run.field("u", 30).shape == (24, 24, 25)
    check_converged(run)


def test_piston_that_squeezes_a_sealed_chamber(simulate):
    contents = """initial = { density = function(x) return x > 0 and 1 or 0 end },
        colliders = { { shape = box{0.125, 2, 2}, position = keys{ {0, {-0.0625, 0, 0}}, {0.5, {0.25, 0, 0}} } } }"""
    run = simulate(room(16, contents), "--frames", "0,16")
    assert run.series("max_speed").max() < 2
    assert run.total("density", 16) == pytest.approx(run.total("density", 0), rel=0.01)
    assert not run.field("density", 16)[run.centres()[0] < 0.25].any()
    check_converged(run)


BOMB = "emitters = { { position = {0, -0.3, 0}, fuel = 30, temperature = 600 } }, fire = { expansion = 3 }"
SWELLINGS = {
    "fire": (BOMB, CLOSED),
    "fire in one of two chambers": (f"{BOMB}, colliders = {{ {DIVIDER} }}", CLOSED),
    "fire in the sealed one of two": (f"{BOMB}, colliders = {{ {DIVIDER} }}", 'all = "slip", top = "open"'),
    "blast": ("forces = { blast{ position = {0, -0.2, 0}, radius = 0.2, strength = 3 } }", CLOSED),
    "inflow": ("", 'all = "slip", left = { velocity = {2, 0, 0} }'),
    "inflow to one of two chambers": (
        f"colliders = {{ {DIVIDER} }}",
        'all = "slip", bottom = { velocity = {0, 2, 0} }',
    ),
    "suction": ("", 'all = "stick", top = { velocity = {0, 2, 0} }'),
    "growing collider": ("colliders = { { scale = keys{ {0, 1}, {0.5, 4} } } }", CLOSED),
}


@pytest.mark.parametrize("case", SWELLINGS)
def test_sealed_room_stays_solvable(simulate, case):
    contents, walls = SWELLINGS[case]
    run = simulate(room(20, f'output = {{ fields = {{"expansion", "solid"}} }}, {contents}', walls), "--frames", 8)
    check_converged(run)
    assert 0.1 < run.series("max_speed").max() < 30
    fluid, target = run.field("solid", 8) == 0, run.field("expansion", 8)
    assert np.linalg.norm((divergence(run, 8) - target)[fluid]) < 0.01 * np.linalg.norm(target[fluid])


def test_inflow_is_spread_evenly_over_its_own_chamber(simulate):
    contents = "colliders = { { shape = box{2, 0.1, 2}, position = {0, 0.05, 0} } }"
    run = simulate(room(20, contents, 'all = "slip", bottom = { velocity = {0, 1, 0} }'), "--frames", 4)
    y = run.centres()[1]
    assert np.allclose(divergence(run, 4)[y < 0], -2, rtol=0.01)
    assert np.abs(run.field("v", 4)[:, 12:]).max() < 1e-3


PADDLE = """{ shape = box{0.45, 0.2, 0.08}, position = {0.1, -0.3, 0},
    rotation = function(t) return {0, 200 * t, 0} end }"""
STIRRERS = {
    "forces": ("turbulence{ strength = 2, size = 0.3 }, vortex{ radius = 0.3, strength = 0.2 }", ""),
    "paddle": ("", PADDLE),
}


@pytest.mark.parametrize("chambers", [1, 2])
@pytest.mark.parametrize("stirrer", STIRRERS)
def test_smoke_stirred_for_500_frames_stays_in_its_chamber(simulate, stirrer, chambers):
    forces, paddle = STIRRERS[stirrer]
    colliders = ", ".join(filter(None, [paddle, DIVIDER if chambers == 2 else ""]))
    contents = f"""initial = {{ density = function(x, y, z) return y < -0.2 and x > 0 and 1 or 0 end }},
        forces = {{ {forces} }}, colliders = {{ {colliders} }}"""
    run = simulate(room(16, contents), "--frames", "0-500x10")
    assert np.allclose(run.series("mass"), run.total("density", 0), rtol=0.01, atol=0)
    assert run.total("density", 500) == pytest.approx(run.total("density", 0), rel=0.01)
    for frame in range(0, 501, 10):
        density = run.field("density", frame)
        assert density.min() >= 0
        assert chambers == 1 or not density[above_divider(run)].any()
    assert np.percentile(run.field("density", 500), 99) < 0.6, "it was stirred"
