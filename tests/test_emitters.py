"""Emitters give what they state, still or moving."""

import numpy as np
import pytest
import shapes
from rooms import OPEN, PERIODIC, distance, room, velocity
from shapes import SHAPES


def emitted(simulate, resolution, emitter, frames=2, **options):
    return simulate(room(resolution, f"emitters = {{ {{ {emitter} }} }}", **options), "--frames", frames)


@pytest.mark.parametrize("name", SHAPES)
def test_mass_is_rate_by_volume_by_time(simulate, tmp_path, name):
    shape, volume = SHAPES[name]
    shapes.write_files(tmp_path, shape)
    place = "scale = 1.3, position = {0.03, -0.02, 0.01}, rotation = {20, 30, 40}"
    run = emitted(simulate, 20, f"shape = {shape}, {place}, density = 6, fuel = 3")
    assert run.total("density", 2) == pytest.approx(6 * volume * 1.3**3 * 2 / 24, rel=0.03)
    assert run.total("fuel", 2) == pytest.approx(3 * volume * 1.3**3 * 2 / 24, rel=0.03)


@pytest.mark.parametrize("place", ["0, 0, 0", "0.0625, 0.0625, 0.0625", "0.02, 0.11, -0.05"])
@pytest.mark.parametrize("name", SHAPES)
def test_emitter_smaller_than_a_cell_still_emits(simulate, tmp_path, name, place):
    shape, volume = SHAPES[name]
    shapes.write_files(tmp_path, shape)
    run = emitted(simulate, 8, f"shape = {shape}, scale = 0.05, position = {{{place}}}, density = 6")
    assert run.total("density", 2) == pytest.approx(6 * volume * 0.05**3 * 2 / 24, rel=0.03)


@pytest.mark.parametrize("name", SHAPES)
def test_five_diameters_a_frame_leave_an_unbroken_trail(simulate, tmp_path, name):
    """It is at most 0.09 across, and goes 0.45 in a frame."""
    shape, volume = SHAPES[name]
    shapes.write_files(tmp_path, shape)
    still, moving = (
        emitted(simulate, 96, f"shape = {shape}, scale = 0.15, density = 6, {path}", size=(1, 0.125, 0.125))
        for path in ("", "position = keys{ {0, {-0.45, 0, 0}}, {2 / 24, {0.45, 0, 0}} }")
    )
    along = moving.field("density", 2).sum(axis=(0, 1))[np.abs(moving.centres()[0][0, 0]) < 0.39]
    assert along.min() > 0.8 * along.mean()
    assert moving.total("density", 2) == pytest.approx(still.total("density", 2), rel=0.03)
    assert moving.total("density", 2) == pytest.approx(6 * volume * 0.15**3 * 2 / 24, rel=0.03)


def test_trail_follows_a_path_that_returns_within_a_frame(simulate):
    circle = "function(t) return {0.3 * math.cos(48 * math.pi * t), 0.3 * math.sin(48 * math.pi * t), 0} end"
    run = emitted(simulate, 48, f"shape = sphere(0.04), density = 6, position = {circle}", 1, size=(1, 1, 0.125))
    x, y, _ = run.centres()
    density = run.field("density", 1)
    sectors = np.histogram(np.arctan2(y, x), 16, (-np.pi, np.pi), weights=density)[0]
    assert sectors.min() > 0.7 * sectors.mean()
    assert density[np.abs(np.hypot(x, y) - 0.3) < 0.07].sum() > 0.99 * density.sum()


def test_turning_emitter_is_swept_too(simulate):
    spin = "rotation = keys{ {0, {0, 0, 0}}, {1 / 24, {0, 0, 180}} }"
    run = emitted(simulate, 48, f"shape = box{{0.8, 0.04, 0.04}}, density = 6, {spin}", 1, size=(1, 1, 0.125))
    rim = run.field("density", 1).sum(axis=0)[np.abs(np.hypot(*run.centres()[:2])[0] - 0.33) < 0.01]
    assert rim.min() > 0.5 * rim.mean() > 0
    assert run.total("density", 1) == pytest.approx(6 * 0.8 * 0.04**2 / 24, rel=0.03)


def test_growing_emitter_gives_the_integral_of_its_volume(simulate):
    run = emitted(simulate, 24, "shape = sphere(0.1), scale = keys{ {0, 1}, {0.25, 3} }, density = 6", 6)
    assert run.total("density", 6) == pytest.approx(6 * shapes.sphere(0.1) * 0.25 * (3**4 - 1) / 8, rel=0.03)


@pytest.mark.parametrize("kind", ["mixed winding", "inside out"])
def test_mesh_emits_from_its_inside_however_it_is_wound(simulate, tmp_path, kind):
    mesh = shapes.cube(0.4)[:, ::-1]
    if kind == "mixed winding":
        mesh[::3] = mesh[::3, ::-1].copy()
    shapes.write_obj(tmp_path / "cube.obj", mesh)
    run = emitted(simulate, 20, 'shape = mesh("cube.obj"), density = 6')
    assert run.total("density", 2) == pytest.approx(6 * 0.4**3 * 2 / 24, rel=0.03)


def test_sheet_emits_along_itself(simulate, tmp_path):
    shapes.write_obj(tmp_path / "sheet.obj", shapes.square(0.5))
    run = emitted(simulate, 20, 'shape = mesh("sheet.obj"), density = 6')
    assert run.field("density", 2).sum(axis=1)[5:15, 5:15].min() > 0
    assert not run.field("density", 2)[np.abs(run.centres()[1]) > 2 * run.cell_size].any()


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_emitter_passes_on_its_share_of_its_motion(simulate, share):
    """It fills a periodic room, so the pressure takes nothing back."""
    path = "function(t) return {0.8 * t, 0, -0.4 * t} end"
    emitter = f"shape = box{{3, 3, 3}}, position = {path}, velocity = {{0, 0.25, 0}}, inherit = {share}"
    run = emitted(simulate, 8, emitter, walls=PERIODIC)
    assert np.allclose(velocity(run, 2).T, [0.8 * share, 0.25, -0.4 * share], atol=1e-3)


def test_turning_emitter_passes_on_its_spin(simulate):
    spin = "rotation = function(t) return {0, math.deg(t), 0} end"
    run = emitted(simulate, 24, f"shape = cylinder(0.35, 2), {spin}, inherit = 1", walls=OPEN)
    x, y, z = run.centres()
    core = distance(run) < 0.2
    assert np.allclose(velocity(run, 2)[:, core], np.array([z, 0 * y, -x])[:, core], atol=0.01)


def noisy(simulate, settings, *args):
    emitter = f"shape = box{{2, 2, 2}}, density = 24, noise_size = 0.1, {settings}"
    return simulate(room(32, f"emitters = {{ {{ {emitter} }} }}"), "--frames", "1,6", *args)


@pytest.mark.parametrize("depth", [0.3, 1])
def test_noise_breaks_an_emitter_up_and_keeps_its_mean(simulate, depth):
    density = noisy(simulate, f"noise = {depth}").field("density", 1)
    assert density.mean() == pytest.approx(1, rel=0.03)
    assert density.std() > 0.2 * depth
    assert density.min() >= 0


def test_noise_follows_the_seed(simulate):
    first, again, other = (noisy(simulate, "noise = 1", "--set", f"seed={s}").field("density", 1) for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert abs(np.corrcoef(first.flat, other.flat)[0, 1]) < 0.2


def test_noise_changes_at_its_speed(simulate):
    frozen, lively = (noisy(simulate, f"noise = 1, noise_speed = {speed}") for speed in (0, 24))
    assert np.allclose(frozen.field("density", 6), 6 * frozen.field("density", 1), atol=1e-3)
    assert lively.field("density", 6).std() < 0.7 * frozen.field("density", 6).std()
