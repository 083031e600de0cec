"""Scenes that use everything, and the check that another way of running one gives the same files."""

import numpy as np
import shapes
from PIL import Image

FIELDS = ["density", "temperature", "u", "v", "w", "solid", "pressure", "open_w"]

# The sphere lies across the seams.
DOMAINS = {
    "open": "size = {0.74, 1, 0.46}, resolution = 50",
    "closed": 'size = {0.6, 1, 0.8}, resolution = 40, walls = { all = "slip" }',
    "periodic even": 'size = {0.6, 1, 0.5}, resolution = 40, walls = { all = "periodic" }',
    "periodic odd": 'size = {0.68, 1, 0.6}, resolution = 25, walls = { all = "periodic" }',
    "thin slabs": 'size = {0.6, 1, 0.47}, resolution = 32, walls = { left = "periodic", right = "periodic" }',
}

# Large enough that a coarse multigrid level is split too.
LARGE = "size = {0.8, 1, 0.85}, resolution = 151"


def scene(domain):
    return f"""return {{
        domain = {{ {domain} }},
        fluid = {{ vorticity = 3, weight = 0.5, fade = 0.1, cooling = 0.4 }},
        initial = {{ velocity = function(x, y, z) return {{math.sin(7 * y), 0, math.cos(9 * x + 5 * y)}} end }},
        emitters = {{
            {{ shape = sphere(0.1), position = function(t) return {{0, 0.2, 0.1 * math.sin(4 * t)}} end,
               density = 8, temperature = 300 }},
            {{ shape = box{{0.1, 0.1, 0.15}}, position = {{0.15, 0.8, 0}}, rotation = {{10, 20, 30}}, density = 5,
               velocity = {{-1, 0.5, 4}} }},
        }},
        colliders = {{ {{ shape = sphere(0.14), position = {{0, 0.55, 0.02}} }} }},
        camera = {{ position = {{2, 1, 0.1}} }},
        lights = {{ sun{{ direction = {{-0.3, -1, 0.9}} }}, sun{{ direction = {{-0.5, -0.2, -1}} }} }},
        output = {{ size = {{160, 120}}, fields = {{"pressure", "open_w"}} }},
    }}"""


SHOTS = {
    "walls": """size = {0.74, 1, 0.9}, resolution = 27, walls = { left = { velocity = {0.5, 0.2, 0}, temperature = 40 },
        bottom = { velocity = {0, 0, 1} }, back = "stick", front = { temperature = -20 } }""",
    "sealed": """size = {0.75, 1, 0.875}, resolution = 32,
        walls = { all = "stick", back = { velocity = {0, 0, 0.2} } }""",
    "periodic": 'size = {0.68, 1, 0.84}, resolution = 25, walls = { all = "periodic" }',
}


def shot(domain):
    """Slabs are stacked along Z, so bodies go that way: across the seams, and then across the front wall."""
    return f"""local function crossing(x, y, z, speed) return function(t) return {{x, y, z + speed * t}} end end
    return {{
        domain = {{ {domain} }},
        time = {{ preroll = 0.05, speed = 0.9 }},
        fluid = {{ vorticity = 2, weight = 0.2, fade = 0.1, cooling = 2, viscosity = 0.002, conduction = 0.05 }},
        fire = {{ ignition = 200, heat = 600 }},
        emitters = {{
            {{ shape = mesh("ball.obj"), scale = 0.5, position = crossing(0, 0.2, -0.25, 2.5), inherit = 0.5,
               fuel = 8, density = 6, temperature = 500, noise = 0.8, color = {{1, 0.3, 0}} }},
            {{ shape = torus(0.1, 0.03), position = {{0.15, 0.8, 0}}, density = 9, color = {{0, 0.4, 1}},
               rotation = function(t) return {{400 * t, 0, 20}} end, velocity = {{-1, 0.5, 2}} }},
            {{ shape = points({{ {{0, 0, -0.3}}, {{0, 0.1, 0}}, {{0.1, 0, 0.4}} }}, 0.04), position = {{-0.2, 0.4, 0}},
               density = 9 }},
        }},
        colliders = {{
            {{ shape = mesh("ball.obj"), position = crossing(0.05, 0.55, -0.2, 2), scale = 0.9 }},
            {{ shape = mesh("swell.#.obj"), position = {{-0.2, 0.8, 0.15}}, filled = true }},
            {{ shape = capsule(0.04, 0.4), position = {{-0.22, 0.2, 0}},
               rotation = function(t) return {{300 * t, 0, 0}} end }},
            {{ shape = cylinder(0.06, 0.2), position = {{0.25, 0.1, -0.14}} }},
        }},
        forces = {{
            wind{{ velocity = {{1, 0, 0.5}}, shape = box{{1, 0.3, 0.5}}, position = {{0, 0.85, 0}} }},
            turbulence{{ strength = 5 }}, vortex{{ position = {{0, 0.5, 0.1}}, axis = {{1, 2, 0}} }},
            attractor{{ position = {{0.1, 0.4, -0.1}} }}, drag{{ strength = 0.3 }},
            blast{{ position = {{0.2, 0.3, 0.1}}, radius = 0.1, start = 0.06, stop = 0.15 }},
        }},
        camera = {{ position = {{2, 1, 0.1}} }},
        output = {{ size = {{160, 120}}, fields = {{"pressure", "open_w", "expansion", "red", "blue"}} }},
    }}"""


class Reference:
    """The scene on one CPU thread."""

    scene, fields = staticmethod(scene), FIELDS

    def __init__(self, simulate, domain, frames):
        self.frames = frames
        self.simulate = lambda *args, **options: simulate(
            self.scene(domain), "--format", "npy,png", "--frames", f"1,{frames}", *args, **options
        )
        self.run = self.simulate("--devices", "cpu", "--threads", "1")
        self.steps = sum(entry["steps"] for entry in self.run.manifest["frames"])
        assert self.run.field("density", frames).max() > 0.1

    def check(self, devices, *args, **options):
        other = self.simulate("--devices", devices, *args, **options)
        case = (devices, args, options)
        for name in self.fields:
            for frame in (1, self.frames):
                assert other.field(name, frame).tobytes() == self.run.field(name, frame).tobytes(), (name, case)
        figures = [[{**entry, "ms": 0} for entry in run.manifest["frames"]] for run in (self.run, other)]
        assert figures[0] == figures[1], case
        assert {path.name for path in other.folder.iterdir()} == {path.name for path in self.run.folder.iterdir()}

        name = f"scene.{self.frames:04d}.png"
        pictures = [np.asarray(Image.open(run.folder / name), dtype=int) for run in (self.run, other)]
        difference = np.abs(pictures[0] - pictures[1])
        assert difference.mean() < 0.05, case
        assert np.mean(difference > 2) < 0.005, case  # collider outlines, which slabs average apart
        return other


class Shot(Reference):
    """With fire, tints, meshes, moving colliders and forces. `folder` is where `simulate` puts its scenes."""

    scene, fields = staticmethod(shot), (*FIELDS, "fuel", "flame", "expansion", "red", "blue")

    def __init__(self, simulate, folder, name, frames):
        shapes.write_obj(folder / "ball.obj", shapes.ball(0.2))
        for number in range(1, 9):
            shapes.write_obj(folder / f"swell.{number}.obj", shapes.cube(0.1 + 0.015 * number))
        super().__init__(simulate, SHOTS[name], frames)
        assert self.run.field("flame", frames).max() > 0.1


def slabs(device, count):
    return ",".join([device] * count)
