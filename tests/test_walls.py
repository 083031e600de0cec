"""Viscosity, conduction, and walls that stick, slide, blow and warm, against exact answers."""

import numpy as np
import pytest
from rooms import CLOSED, PERIODIC, check_converged, lua, room, sheet, velocity

SIDES = [("left", "right"), ("bottom", "top"), ("back", "front")]
WAVE = "math.cos(2 * math.pi * x) * math.cos(2 * math.pi * y)"


def channel(axis, low, high, contents, resolution=16):
    """Two walls that face each other across `axis`. The rest is periodic."""
    size = [1 if other == axis else 4 / resolution for other in range(3)]
    return room(resolution, contents, f"{PERIODIC}, {SIDES[axis][0]} = {low}, {SIDES[axis][1]} = {high}", size)


@pytest.mark.parametrize("walls", [CLOSED, PERIODIC])
@pytest.mark.parametrize("rate", [0.002, 0.05])
def test_waves_decay_at_their_exact_rates(simulate, rate, walls):
    """The eddies are so slow that they carry no heat."""
    contents = f"""fluid = {{ buoyancy = 0, viscosity = {rate}, conduction = {rate / 2} }},
        initial = {{ temperature = function(x, y) return {WAVE} end, density = function(x, y) return 1 + {WAVE} end,
            velocity = function(x, y)
                x, y = 2 * math.pi * x, 2 * math.pi * y
                return {{1e-4 * math.sin(x) * math.cos(y), -1e-4 * math.cos(x) * math.sin(y), 0}}
            end }}"""
    run = simulate(sheet(32, contents, walls), "--frames", "0,12")
    for name, diffusivity in (("u", rate), ("v", rate), ("temperature", rate / 2), ("density", 0)):
        decay = np.log(run.field(name, 0).std() / run.field(name, 12).std()) / 0.5
        assert decay == pytest.approx(8 * np.pi**2 * diffusivity, rel=0.02, abs=1e-3), name


@pytest.mark.parametrize("walls", ["slip", "stick", "periodic", "open"])
@pytest.mark.parametrize("rate", [1, 1e3, 1e9])
def test_any_viscosity_and_conduction_are_stable(simulate, rate, walls):
    contents = f"""fluid = {{ buoyancy = 0, viscosity = {rate}, conduction = {rate} }},
        colliders = {{ {{ shape = sphere(0.2) }} }},
        initial = {{ temperature = function(x) return x < 0 and 100 * math.random() or 0 end,
            velocity = function(x, y, z) return {{math.sin(2 * math.pi * y), math.random() - 0.5, 0}} end }}"""
    run = simulate(room(16, contents, f'all = "{walls}"'), "--frames", "0-6")
    energy, fluid = run.series("energy"), run.field("solid", 0) == 0
    assert (np.diff(energy) <= 1e-6 * energy[0]).all()
    assert energy[-1] < 0.01 * energy[0]
    for frame in range(7):
        assert -1e-3 <= run.field("temperature", frame).min() <= run.field("temperature", frame).max() <= 100
    assert run.field("temperature", 6)[fluid].std() < 0.15 * run.field("temperature", 0)[fluid].std()
    if walls != "open":
        assert run.total("temperature", 6) == pytest.approx(run.total("temperature", 0), rel=0.01)


def test_no_heat_is_conducted_through_a_collider(simulate):
    contents = """fluid = { buoyancy = 0, conduction = 10 },
        colliders = { { shape = box{0.001, 2, 2}, position = {0.03, 0, 0} } },
        initial = { temperature = function(x) return x < -0.25 and 100 or 0 end }"""
    run = simulate(sheet(16, contents), "--frames", 12)
    assert np.allclose(run.field("temperature", 12)[:, :, :8], 50, rtol=0.01)
    assert not run.field("temperature", 12)[:, :, 9:].any()


@pytest.mark.parametrize("viscosity", [0.5, 1000])
@pytest.mark.parametrize("axis", range(3))
def test_couette_flow(simulate, axis, viscosity):
    slide = np.roll([0, 1, -0.5], axis)
    scene = channel(axis, '"stick"', f"{{ velocity = {lua(slide)} }}", f"fluid = {{ viscosity = {viscosity} }}")
    run = simulate(scene, "--frames", 48)
    assert np.allclose(velocity(run, 48), np.multiply.outer(slide, run.centres()[axis] + 0.5), atol=0.005)


def test_poiseuille_flow(simulate):
    contents = "fluid = { viscosity = 0.25, buoyancy = 2 }, initial = { temperature = 1 }"
    run = simulate(channel(0, '"stick"', '"stick"', contents, 32), "--frames", 72)
    assert np.allclose(velocity(run, 72)[1], 1 - 4 * run.centres()[0] ** 2, atol=0.02)


def test_slip_walls_hold_nothing_back(simulate):
    contents = "fluid = { viscosity = 0.5 }, initial = { velocity = {1, 0, 0} }"
    assert np.allclose(simulate(channel(1, '"slip"', '"slip"', contents), "--frames", 6).field("u", 6), 1, atol=1e-4)


@pytest.mark.parametrize("conduction", [0.5, 1000])
@pytest.mark.parametrize("axis", range(3))
def test_heat_falls_evenly_between_two_walls(simulate, axis, conduction):
    contents = f"fluid = {{ buoyancy = 0, conduction = {conduction} }}"
    run = simulate(channel(axis, "{ temperature = 80 }", "{ temperature = -20 }", contents), "--frames", 48)
    assert np.allclose(run.field("temperature", 48), 30 - 100 * run.centres()[axis], atol=0.5)


def test_warm_wall_heats_as_the_root_of_time(simulate):
    scene = channel(0, "{ temperature = 1 }", '"stick"', "fluid = { buoyancy = 0, conduction = 0.02 }", 48)
    run = simulate(scene, "--frames", "6,24")
    for frame in (6, 24):
        assert run.field("temperature", frame).mean() == pytest.approx(2 * np.sqrt(0.02 * frame / 24 / np.pi), rel=0.02)


@pytest.mark.parametrize("end", [0, 1], ids=["low", "high"])
@pytest.mark.parametrize("axis", range(3))
def test_wall_blows_clean_air_at_its_temperature(simulate, axis, end):
    blown = np.roll([1 - 2 * end, 0, 0], axis)
    walls = [f"{{ velocity = {lua(blown)}, temperature = 50 }}", '"open"'][:: 1 - 2 * end]
    run = simulate(channel(axis, *walls, "fluid = { buoyancy = 0 }, initial = { density = 1 }"), "--frames", 12)
    assert np.allclose(velocity(run, 12).T, blown, atol=0.002)
    assert run.field("density", 12).mean() == pytest.approx(0.5, rel=0.01)
    assert run.field("temperature", 12).mean() == pytest.approx(25, rel=0.01)


def test_air_blown_in_at_one_wall_is_sucked_out_at_the_other(simulate):
    wall = "{ velocity = {1, 0, 0} }"
    contents = "colliders = { { shape = sphere(0.2) } }, initial = { density = 1 }"
    run = simulate(room(16, contents, f"{CLOSED}, left = {wall}, right = {wall}"), "--frames", "0,6")
    assert np.allclose(run.field("u", 6).mean(axis=(0, 1)), 1, rtol=0.005)
    assert run.total("density", 0) - run.total("density", 6) == pytest.approx(0.25, rel=0.01)
    check_converged(run)
