"""A scene that uses everything, and the check that another way of running it gives the same files."""

import numpy as np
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


class Reference:
    """The scene on one CPU thread."""

    def __init__(self, simulate, domain, frames):
        self.frames = frames
        self.simulate = lambda *args, **options: simulate(
            scene(domain), "--format", "npy,png", "--frames", f"1,{frames}", *args, **options
        )
        self.run = self.simulate("--devices", "cpu", "--threads", "1")
        self.steps = sum(entry["steps"] for entry in self.run.manifest["frames"])
        assert self.run.field("density", frames).max() > 0.1

    def check(self, devices, *args, **options):
        other = self.simulate("--devices", devices, *args, **options)
        case = (devices, args, options)
        for name in FIELDS:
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


def slabs(device, count):
    return ",".join([device] * count)
