"""Seeded random scenes: every mix of walls, cell counts, scales and overlapping bodies."""

import random

import numpy as np
import pytest
from comparison import slabs


def lua(values):
    return "{" + ", ".join(map(str, values)) + "}"


def random_scene(dice, cells, tolerance):
    size = dice.choice([1, 1, 0.01, 100])
    speed = size**0.5
    sides = [count / max(cells) * size for count in cells]

    def vector(scale):
        return lua(dice.uniform(-scale, scale) for _ in range(3))

    def body():
        box = "box" + lua(dice.choice([0.001, 0.05, 0.3, 3]) * size for _ in range(3))
        shape = dice.choice([box, f"sphere({dice.uniform(0.01, 0.35) * size})"])
        position = lua(dice.random() * side for side in sides)
        return f"shape = {shape}, position = {position}, rotation = {vector(dice.choice([0, 90]))}"

    def emitter():
        blowing = dice.choice(["", f"velocity = {vector(3 * speed)}"])
        return f"{{ {body()}, density = {dice.uniform(0, 9)}, temperature = {dice.uniform(-50, 600)}, {blowing} }}"

    walls = []
    for pair in (("left", "right"), ("bottom", "top"), ("back", "front")):
        periodic = dice.random() < 0.35
        walls += [f'{side} = "{"periodic" if periodic else dice.choice(["open", "slip"])}"' for side in pair]
    return f"""return {{
        domain = {{ size = {lua(sides)}, origin = {{0, 0, 0}}, resolution = {max(cells)}, walls = {lua(walls)} }},
        time = {{ fps = {24 / speed}, cfl = {dice.choice([0.5, 2, 5, 16])} }},
        fluid = {{ vorticity = {dice.choice([0, 2, 10])}, weight = {dice.choice([0, 1])}, tolerance = {tolerance} }},
        initial = {{ velocity = {vector(dice.choice([0, speed]))}, density = {dice.choice([0, 1])} }},
        emitters = {lua(emitter() for _ in range(dice.randint(1, 3)))},
        colliders = {lua(f"{{ {body()} }}" for _ in range(dice.randint(0, 3)))},
    }}"""


@pytest.mark.parametrize("seed", range(60))
def test_converges_and_ignores_the_split(simulate, seed):
    dice = random.Random(seed)
    cells, tolerance = [dice.randint(4, 20) for _ in range(3)], dice.choice([1e-3, 1e-6, 0.1])
    scene = random_scene(dice, cells, tolerance)
    runs = [
        simulate(scene, "--frames", 4, "--threads", 1, "--devices", slabs("cpu", count))
        for count in (1, dice.randint(2, min(4, cells[2] // 2)))
    ]
    for name in ("density", "temperature", "u", "v", "w"):
        assert runs[0].field(name, 4).tobytes() == runs[1].field(name, 4).tobytes(), name
    assert np.min(runs[0].field("density", 4)) >= 0
    for entry in runs[0].manifest["frames"]:
        floor = 1e-6 * max(entry["max_speed"], 1e-9) / runs[0].manifest["cell_size"]
        assert entry["divergence_after"] <= max(tolerance * entry["divergence_before"], floor)
