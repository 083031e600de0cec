"""Each force does what it states, where and when it states; and frames fall at their stated times."""

import numpy as np
import pytest
from rooms import CLOSED, OPEN, PERIODIC, distance, divergence, room, sheet, velocity


def acceleration(simulate, force, *args, resolution=32, walls=PERIODIC, contents="", domain=room):
    """Of air at rest, over so short a time that it carries nothing along."""
    scene = domain(resolution, f"time = {{ fps = 1000 }}, forces = {{ {force} }}, {contents}", walls)
    run = simulate(scene, "--frames", 1, *args)
    return run, velocity(run, 1) * 1000


@pytest.mark.parametrize("strength", [0.5, 4, 1e6])
def test_wind_draws_the_air_towards_its_velocity(simulate, strength):
    contents = f"""initial = {{ velocity = {{0, 1, 0}} }},
        forces = {{ wind{{ velocity = {{2, 0, -1}}, strength = {strength} }} }}"""
    run = simulate(room(8, contents, PERIODIC), "--frames", 12)
    left = np.exp(-strength / 2)
    assert np.allclose(velocity(run, 12).T, [2 * (1 - left), left, left - 1], atol=0.01)


def test_wind_blows_through_open_walls(simulate):
    run = simulate(room(16, "forces = { wind{ velocity = {1, 0, 0}, strength = 4 } }", OPEN), "--frames", 48)
    assert np.allclose(velocity(run, 48).T, [1, 0, 0], atol=0.02)


@pytest.mark.parametrize("strength", [3, 1e6])
def test_drag_slows_the_air(simulate, strength):
    contents = f"initial = {{ velocity = {{1, -2, 0.5}} }}, forces = {{ drag{{ strength = {strength} }} }}"
    run = simulate(room(8, contents, PERIODIC), "--frames", 12)
    assert np.allclose(velocity(run, 12).T, np.exp(-strength / 2) * np.array([1, -2, 0.5]), atol=0.01)


def test_force_acts_from_its_start_to_its_stop(simulate):
    contents = "initial = { velocity = {1, 0, 0} }, forces = { drag{ strength = 2, start = 0.11, stop = 0.4 } }"
    run = simulate(room(8, contents, PERIODIC), "--frames", "2,12")
    assert np.allclose(run.field("u", 2), 1, atol=1e-5)
    assert np.allclose(run.field("u", 12), np.exp(-2 * 0.29), rtol=0.01)


def test_turbulence_has_its_strength_and_no_divergence(simulate):
    run, found = acceleration(simulate, "turbulence{ strength = 3, size = 0.2 }", resolution=48, walls=OPEN)
    assert np.sqrt(np.mean(np.sum(found**2, axis=0))) == pytest.approx(3, rel=0.15)
    assert np.abs(found.mean(axis=(1, 2, 3))).max() < 0.3
    assert np.abs(divergence(run, 1)).max() * 1000 < 0.01 * 3 / 0.2


def test_turbulence_has_eddies_of_its_size(simulate):
    def length(size):
        found = acceleration(simulate, f"turbulence{{ size = {size} }}", resolution=48, walls=OPEN)[1]
        return found.std() / np.diff(found, axis=1).std() / 48

    small, large = length(0.15), length(0.3)
    assert large / small == pytest.approx(2, rel=0.2)
    assert 0.3 / 10 < large < 0.3


def test_turbulence_follows_the_seed(simulate):
    first, again, other = (acceleration(simulate, "turbulence{}", "--set", f"seed={seed}")[1] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert abs(np.corrcoef(first.flat, other.flat)[0, 1]) < 0.2


@pytest.mark.parametrize(("speed", "least", "most"), [(0, 0.99, 1.01), (12, -0.3, 0.3)])
def test_turbulence_changes_at_its_speed(simulate, speed, least, most):
    run = simulate(room(24, f"forces = {{ turbulence{{ strength = 1e-3, speed = {speed} }} }}"), "--frames", "1,6,7")
    assert least < np.corrcoef(velocity(run, 1).flat, (velocity(run, 7) - velocity(run, 6)).flat)[0, 1] < most


def test_vortex_turns_the_air_most_at_its_radius(simulate):
    force = "vortex{ axis = {0, 0, 3}, radius = 0.1, strength = 5, position = {0.05, 0, 0} }"
    run, (u, v, _) = acceleration(simulate, force, resolution=64, walls=OPEN, domain=sheet)
    x, y = run.centres()[0] - 0.05, run.centres()[1]
    r = np.hypot(x, y)
    turning, outward = (x * v - y * u) / r, (x * u + y * v) / r
    assert turning.max() == pytest.approx(5, rel=0.03)
    assert r.flat[turning.argmax()] == pytest.approx(0.1, abs=run.cell_size)
    assert np.abs(outward).max() < 0.1


def test_attractor_pulls_the_smoke(simulate):
    puff = "initial = { density = function(x, y, z) return (x - 0.2) ^ 2 + y * y + z * z < 0.07 ^ 2 and %s or 0 end }"

    def pull(density, strength=4):
        force = f"attractor{{ radius = 0.2, strength = {strength} }}"
        run, found = acceleration(simulate, force, contents=puff % density)
        return found.sum(axis=(1, 2, 3)) / np.count_nonzero(run.field("density", 1) > density / 2)

    assert pull(1) == pytest.approx([-4, 0, 0], abs=0.3), "the pressure leaves a periodic room's momentum alone"
    assert pull(0.5) == pytest.approx(pull(1) / 2, abs=0.02)
    assert pull(1, strength=-4) == pytest.approx(-pull(1), abs=0.02)
    assert pull(5) == pytest.approx([-4, 0, 0], abs=1.5), "no more than for 1, but for the faces round it"


def test_blast_drives_the_air_out_at_its_strength(simulate):
    run = simulate(room(32, "forces = { blast{ radius = 0.15, strength = 2 } }", OPEN), "--frames", 2)
    r = distance(run)
    outward = np.sum(velocity(run, 2) * run.centres(), axis=0) / r
    shell = (r > 0.22) & (r < 0.35)
    assert np.mean((outward * r**2)[shell]) == pytest.approx(2 * 0.15**2, rel=0.03)


LAYER = "shape = box{3, 0.5, 3}, position = {0, 0.25, 0}"


@pytest.mark.parametrize(("force", "inside"), [("wind{ velocity = {3, 0, 0}, ", 3 - 2 / np.e), ("drag{ ", 1 / np.e)])
def test_force_in_a_layer_shears_the_air(simulate, force, inside):
    contents = f"initial = {{ velocity = {{1, 0, 0}} }}, forces = {{ {force} strength = 2, {LAYER} }} }}"
    run = simulate(sheet(16, contents, 'all = "periodic", top = "slip", bottom = "slip"'), "--frames", 12)
    assert np.allclose(run.field("u", 12)[:, 9:15], inside, rtol=0.01)
    assert np.allclose(run.field("u", 12)[:, :7], 1, rtol=1e-4)


@pytest.mark.parametrize("force", ["turbulence{", "vortex{ axis = {1, 0, 0},", "attractor{", "blast{ radius = 0.5,"])
def test_confined_force_leaves_the_next_chamber_still(simulate, force):
    contents = """colliders = { { shape = box{2, 0.125, 2}, position = {0, -0.125, 0} } },
        initial = { density = function(x) return x > 0 and 1 or 0 end }"""
    free, confined = (
        np.abs(acceleration(simulate, f"{force} {shape} }}", resolution=16, walls=CLOSED, contents=contents)[1])
        for shape in ("position = {0, 0.1, 0}", "position = {0, 0.1, 0}, shape = box{0.6, 0.3, 0.6}")
    )
    assert confined[:, :, 7:].max() > 0.05
    assert confined[:, :, :5].max() < 0.02 * free[:, :, :5].max()


def test_frames_fall_at_preroll_plus_speed_by_time(simulate):
    contents = """time = { fps = 10, preroll = 0.75, speed = 0.25 }, fluid = { fade = 2 }, initial = { density = 1 },
        colliders = { { shape = box{0.25, 0.25, 0.25}, position = {0.375, 0.375, 0.375} } },
        emitters = { { shape = box{3, 3, 3}, fuel = function(t) return 2 * t end } }"""
    run = simulate(room(8, contents), "--frames", "0-8")
    times = 0.75 + 0.25 * np.arange(9) / 10
    assert run.series("time") == pytest.approx(times)
    assert [run.field("density", frame)[0, 0, 0] for frame in range(9)] == pytest.approx(np.exp(-2 * times), rel=1e-4)
    assert [run.field("fuel", frame)[0, 0, 0] for frame in range(9)] == pytest.approx(times**2, rel=0.01)


def test_slow_motion_is_a_higher_frame_rate(simulate):
    scene = room(16, "emitters = { { position = {0, -0.25, 0}, density = 4, temperature = 400 } }")
    slow, fast = (simulate(scene, "--frames", 24, "--set", setting) for setting in ("time.speed=0.5", "time.fps=48"))
    assert slow.series("max_speed")[-1] > 0.5
    assert np.allclose(slow.field("density", 24), fast.field("density", 24), atol=1e-3)
