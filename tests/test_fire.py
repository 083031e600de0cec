"""Burning and tints against exact answers."""

import re

import numpy as np
import pytest
from rooms import OPEN, PERIODIC, distance, divergence, room, sheet

STILL = "fluid = { buoyancy = 0 }"
TINTS = 'output = { fields = {"red", "green", "blue"} }'


def tint(run, frame):
    return np.array([run.field(name, frame) for name in ("red", "green", "blue")])


@pytest.mark.parametrize("fps", [2, 24, 240])
def test_each_unit_burnt_gives_its_heat_and_soot(simulate, fps):
    contents = f"""{STILL}, time = {{ fps = {fps} }}, initial = {{ fuel = 2, temperature = 250 }},
        fire = {{ ignition = 250, burn_rate = 3, heat = 700, soot = 0.4, expansion = 0 }}"""
    run = simulate(room(4, contents), "--frames", fps // 2)
    burnt = 2 * (1 - np.exp(-3 * 0.5))
    assert np.allclose(run.field("fuel", fps // 2), 2 - burnt, rtol=1e-4)
    assert np.allclose(run.field("temperature", fps // 2), 250 + 700 * burnt, rtol=1e-4)
    assert np.allclose(run.field("density", fps // 2), 0.4 * burnt, rtol=1e-4)


def test_flame_is_the_fuel_burnt_each_second(simulate):
    contents = (
        f"{STILL}, time = {{ fps = 240 }}, initial = {{ fuel = 2, temperature = 400 }}, fire = {{ expansion = 0 }}"
    )
    run = simulate(room(4, contents), "--frames", 60)
    assert np.allclose(run.field("flame", 60), 4 * 2 * np.exp(-1), rtol=0.01)


def test_only_warm_fuel_burns(simulate):
    contents = f"""{STILL}, fire = {{ expansion = 0 }},
        initial = {{ fuel = 1, temperature = function(x) return x < 0 and 299 or 301 end }}"""
    run = simulate(room(8, contents), "--frames", 12)
    cold = run.centres()[0] < 0
    assert np.allclose(run.field("fuel", 12), np.where(cold, 1, np.exp(-2)), rtol=1e-4)
    assert not run.field("flame", 12)[cold].any()
    assert not run.field("density", 12)[cold].any()


def test_burning_rate_of_any_size_burns_the_fuel_once(simulate):
    contents = f"{STILL}, initial = {{ fuel = 1, temperature = 300 }}, fire = {{ burn_rate = 1e6, expansion = 0 }}"
    run = simulate(room(4, contents), "--frames", 2)
    assert not run.field("fuel", 2).any()
    assert np.allclose(run.field("temperature", 2), 1800, rtol=1e-4)


def test_emitted_fuel_is_either_left_or_soot(simulate):
    contents = """fire = { soot = 0.5, expansion = 0 }, fluid = { vorticity = 2 },
        emitters = { { shape = box{0.25, 0.25, 0.25}, position = {0, -0.25, 0}, fuel = 3, temperature = 400 } }"""
    run = simulate(room(16, contents), "--frames", 12)
    left, burnt = run.total("fuel", 12), run.total("density", 12) / 0.5
    assert left + burnt == pytest.approx(3 * 0.25**3 * 0.5, rel=0.01)
    assert min(left, burnt) > 0.2 * (left + burnt)


def test_each_unit_burnt_adds_its_stated_volume(simulate):
    """A layer of fuel on the floor of a tube. Its soot shows how far it has swollen."""
    contents = f"""{STILL}, fire = {{ ignition = 0, burn_rate = 8, heat = 0, soot = 1, expansion = 1 }},
        initial = {{ fuel = function(x, y) return y < -0.25 and 0.8 or 0 end }}"""
    run = simulate(room(64, contents, 'all = "slip", top = "open"', (1 / 16, 1, 1 / 16)), "--frames", 36)
    soot = run.field("density", 36)[0, :, 0]
    assert soot.sum() / soot[0] / 16 == pytest.approx(1 + 0.8, rel=0.03)


def test_divergence_is_the_expansion(simulate):
    contents = f"""{STILL}, time = {{ fps = 960 }}, fire = {{ expansion = 0.7 }},
        output = {{ fields = {{"expansion"}} }}, initial = {{ temperature = 400,
            fuel = function(x, y, z) return math.exp(-30 * (x * x + y * y + z * z)) end }}"""
    run = simulate(room(24, contents, OPEN), "--frames", 4)
    expansion = run.field("expansion", 4)
    assert expansion.max() > 2
    assert np.allclose(divergence(run, 4), expansion, atol=0.01)
    assert np.allclose(expansion, 0.7 * run.field("flame", 4), atol=0.03)


def test_tints_stay_with_their_smoke(simulate):
    contents = f"""{TINTS}, initial = {{ velocity = {{0, 1, 0}} }}, emitters = {{
        {{ position = {{-0.25, -0.25, 0}}, density = 4, color = {{1, 0.5, 0}} }},
        {{ position = {{0.25, -0.25, 0}}, density = 9, color = {{0.1, 0.2, 0.9}} }} }}"""
    run = simulate(sheet(24, contents, PERIODIC), "--frames", 12, "--set", "fluid.fade=1")
    x, y, _ = run.centres()
    smoke = run.field("density", 12) > 1e-3
    assert smoke[y > 0.2].any()
    assert np.allclose(tint(run, 12)[:, smoke & (x < 0)].T, [1, 0.5, 0], atol=1e-3)
    assert np.allclose(tint(run, 12)[:, smoke & (x > 0)].T, [0.1, 0.2, 0.9], atol=1e-3)


def test_tints_mix_by_density_and_plain_smoke_is_white(simulate):
    contents = f"""{TINTS}, emitters = {{
        {{ density = 1, color = {{1, 0, 0}} }}, {{ density = 3, color = {{0, 0, 1}} }}, {{ density = 4 }} }}"""
    run = simulate(room(16, contents), "--frames", 3)
    assert np.allclose(tint(run, 3)[:, distance(run) < 0.1].T, np.array([5, 4, 7]) / 8, atol=1e-3)


def test_stirred_tints_keep_their_totals(simulate):
    contents = f"""{TINTS}, forces = {{ turbulence{{ strength = 8, size = 0.4 }} }}, emitters = {{
        {{ shape = box{{0.25, 0.25, 0.25}}, position = {{-0.125, 0, 0}}, density = 1, color = {{1, 0, 0}} }},
        {{ shape = box{{0.25, 0.25, 0.25}}, position = {{0.125, 0, 0}}, density = 3, color = {{0, 1, 0}} }} }}"""
    run = simulate(room(16, contents), "--frames", 36)
    density, colour = run.field("density", 36), tint(run, 36)
    assert 0 <= colour.min() <= colour.max() <= 1
    assert np.allclose((colour * density).sum(axis=(1, 2, 3)) / density.sum(), [0.25, 0.75, 0], atol=0.01)
    assert density[colour[:2].min(axis=0) > 0.1].sum() > 0.2 * density.sum(), "they mixed"


def test_unused_fields_take_no_memory(billow, tmp_path):
    def bytes_a_cell(contents):
        (tmp_path / "scene.lua").write_text(room(256, contents))
        report = billow("check", "scene.lua", "--devices", "cpu", "--format", "none").stdout
        size, unit = re.search(r"memory +([\d.]+) ([MG])iB", report).groups()
        return float(size) * {"M": 2**20, "G": 2**30}[unit] / 256**3

    plain = bytes_a_cell("emitters = { { density = 1 } }")
    assert plain < 80
    assert bytes_a_cell("emitters = { { density = 1, fuel = 0 } }") == plain
    assert bytes_a_cell("emitters = { { fuel = 1 } }") >= plain + 4
    assert bytes_a_cell("emitters = { { density = 1, color = {1, 0, 0} } }") >= plain + 4
