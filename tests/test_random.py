"""Seeded random scenes: every mix of walls, cell counts, scales and overlapping bodies, then of all the effects."""

import os
import random

import pytest
from comparison import slabs
from conftest import few_of

SIDES = (("left", "right"), ("bottom", "top"), ("back", "front"))


def lua(values):
    return "{" + ", ".join(map(str, values)) + "}"


class Plain:
    """Still spheres and boxes. Lengths follow the scene's size, and speeds its root."""

    def __init__(self, dice, cells):
        self.dice, self.cells = dice, cells
        self.size = dice.choice([1, 1, 0.01, 100])
        self.speed = self.size**0.5
        self.sides = [count / max(cells) * self.size for count in cells]

    def vector(self, scale):
        return lua(self.dice.uniform(-scale, scale) for _ in range(3))

    def shape(self):
        box = "box" + lua(self.dice.choice([0.001, 0.05, 0.3, 3]) * self.size for _ in range(3))
        return self.dice.choice([box, f"sphere({self.dice.uniform(0.01, 0.35) * self.size})"])

    def position(self):
        return lua(self.dice.random() * side for side in self.sides)

    def rotation(self):
        return self.vector(self.dice.choice([0, 90]))

    def body(self):
        return f"shape = {self.shape()}, position = {self.position()}, rotation = {self.rotation()}"

    def emitter(self):
        dice = self.dice
        blowing = dice.choice(["", f"velocity = {self.vector(3 * self.speed)},"])
        return f"{self.body()}, density = {dice.uniform(0, 9)}, temperature = {dice.uniform(-50, 600)}, {blowing}"

    def collider(self):
        return self.body()

    def wall(self):
        return self.dice.choice(['"open"', '"slip"'])

    def scene(self, tolerance, time="", fluid="", more=""):
        dice, walls = self.dice, []
        for pair in SIDES:
            periodic = dice.random() < 0.35
            walls += [f"{side} = " + ('"periodic"' if periodic else self.wall()) for side in pair]
        return f"""return {{
        domain = {{ size = {lua(self.sides)}, origin = {{0, 0, 0}}, resolution = {max(self.cells)},
                   walls = {lua(walls)} }},
        time = {{ fps = {24 / self.speed}, cfl = {dice.choice([0.5, 2, 5, 16])}, {time} }},
        fluid = {{ vorticity = {dice.choice([0, 2, 10])}, weight = {dice.choice([0, 1])}, tolerance = {tolerance},
                  {fluid} }},
        initial = {{ velocity = {self.vector(dice.choice([0, self.speed]))}, density = {dice.choice([0, 1])} }},
        emitters = {lua(f"{{ {self.emitter()} }}" for _ in range(dice.randint(1, 3)))},
        colliders = {lua(f"{{ {self.collider()} }}" for _ in range(dice.randint(0, 3)))},
        {more}
    }}"""


class Effects(Plain):
    """Every shape, moving or not, with fire, tints, forces, diffusion and sticking walls."""

    def maybe(self, *keys):
        return "".join(f"{key}, " for key in keys if self.dice.random() < 0.4)

    def length(self):
        return self.dice.uniform(0.01, 0.3) * self.size

    def moving(self, value):
        """Over the four frames that are run."""
        return self.dice.choice([value(), f"keys{{ {{0, {value()}}}, {{{self.speed / 6}, {value()}}} }}"])

    def shape(self):
        # One vertex at the origin keeps them in the domain.
        vertices = lua(["{0, 0, 0}", *(self.vector(0.5 * self.size) for _ in range(3))])
        faces = ["{1, 2, 3}", "{1, 2, 4}", "{1, 3, 4}", "{2, 3, 4}"][: self.dice.choice([1, 3, 4, 4])]
        mesh = f"mesh{{ vertices = {vertices}, faces = {lua(faces)} }}"
        rounded = [f"{name}({self.moving(self.length)}, {self.length()})" for name in ("cylinder", "capsule", "torus")]
        return self.dice.choice([super().shape(), *rounded, mesh, mesh, f"points({vertices}, {self.length()})"])

    def position(self):
        return self.moving(super().position)

    def rotation(self):
        return self.moving(super().rotation)

    def emitter(self):
        noise = f"noise = {self.dice.random()}, noise_size = {self.length()}"
        return super().emitter() + self.maybe("fuel = 6", "color = {1, 0.5, 0}", "inherit = 0.5", noise)

    def collider(self):
        return f"{self.body()}, {self.maybe('filled = true')}"

    def wall(self):
        surface = self.maybe(f"velocity = {self.vector(self.speed)}", "temperature = 400")
        return self.dice.choice([super().wall(), f"{{ {surface} }}"])

    def force(self):
        centred = f"strength = {self.dice.uniform(-3, 3)}, radius = {self.length()}"
        kinds = {"wind": f"velocity = {self.vector(self.speed)}", "turbulence": f"size = {self.length()}"}
        kinds |= {"vortex": centred, "attractor": centred, "blast": centred, "drag": "strength = 5"}
        name = self.dice.choice(list(kinds))
        return f"{name}{{ {kinds[name]}, {self.dice.choice([self.body(), f'position = {self.position()}'])} }}"

    def scene(self, tolerance):
        rates = (self.dice.choice([1e-4, 0.01, 10]) * self.size * self.speed for _ in range(2))
        fluid = self.maybe(f"viscosity = {next(rates)}", f"conduction = {next(rates)}")
        time = self.maybe(f"preroll = {0.05 * self.speed}", "speed = 0.5")
        forces = lua(self.force() for _ in range(self.dice.randint(0, 3)))
        return super().scene(tolerance, time, fluid, f"forces = {forces}, {self.maybe('fire = { ignition = 0 }')}")


# In these, blasts, blowing walls or rounding make the tolerance hard to meet.
HARD_SEEDS = {164, 174, 308, 329, 493}
SEEDS = sorted({*range(int(os.environ.get("BILLOW_TEST_SEEDS", "60"))), *HARD_SEEDS})


@pytest.mark.parametrize("seed", few_of(SEEDS, 15))
@pytest.mark.parametrize("kind", [Plain, Effects])
def test_converges_and_ignores_the_split(simulate, kind, seed):
    dice = random.Random(seed)
    cells, tolerance = [dice.randint(4, 20) for _ in range(3)], dice.choice([1e-3, 1e-6, 0.1])
    scene = kind(dice, cells).scene(tolerance)
    options = ["--frames", 4, "--threads", 1, "--set", "output.fields=fuel,flame,solid,green"]
    runs = [
        simulate(scene, *options, "--devices", slabs("cpu", count))
        for count in (1, dice.randint(2, min(4, cells[2] // 2)))
    ]
    for name in ("density", "temperature", "u", "v", "w", "fuel", "flame", "solid", "green"):
        assert runs[0].field(name, 4).tobytes() == runs[1].field(name, 4).tobytes(), name
    assert min(runs[0].field(name, 4).min() for name in ("density", "fuel", "flame", "green")) >= 0
    for entry in runs[0].manifest["frames"]:
        floor = 1e-6 * max(entry["max_speed"], 1e-9) / runs[0].manifest["cell_size"]
        assert entry["divergence_after"] <= max(tolerance * entry["divergence_before"], floor)
