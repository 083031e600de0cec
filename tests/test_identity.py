"""The same scene gives the same bits on any devices, threads and slabs."""

import numpy as np
import pytest
from PIL import Image

FIELDS = ["density", "temperature", "u", "v", "w", "solid", "pressure", "open_w"]

# The sphere lies across the seams of two and of three slabs.
DOMAINS = {
    "open": "size = {0.74, 1, 0.46}, resolution = 50",
    "closed": 'size = {0.6, 1, 0.8}, resolution = 40, walls = { all = "slip" }',
    "periodic even": 'size = {0.6, 1, 0.5}, resolution = 40, walls = { all = "periodic" }',
    "periodic odd": 'size = {0.68, 1, 0.6}, resolution = 25, walls = { all = "periodic" }',
    "thin slabs": 'size = {1, 1, 0.22}, resolution = 32, walls = { left = "periodic", right = "periodic" }',
}


def scene(domain, frames):
    return f"""return {{
        domain = {{ {domain} }},
        time = {{ frames = {frames} }},
        fluid = {{ vorticity = 3, weight = 0.5, fade = 0.1, cooling = 0.4 }},
        initial = {{ velocity = function(x, y, z) return {{math.sin(7 * y), 0, math.cos(9 * x + 5 * y)}} end }},
        emitters = {{
            {{ shape = sphere(0.1), position = function(t) return {{0, 0.2, 0.1 * math.sin(4 * t)}} end,
               density = 8, temperature = 300 }},
            {{ shape = box{{0.1, 0.1, 0.15}}, position = {{0.15, 0.8, 0}}, rotation = {{10, 20, 30}}, density = 5,
               velocity = {{-1, 0.5, 4}} }},
        }},
        colliders = {{ {{ shape = sphere(0.14), position = {{0, 0.55, 0.02}} }} }},
        output = {{ size = {{160, 120}}, fields = {{"pressure", "open_w"}} }},
    }}"""


@pytest.fixture
def compare(simulate):
    """Runs a scene on one CPU thread, and then with each list of options."""

    def run(domain, *variants, frames=30, least_steps=100):
        common = (scene(domain, frames), "--format", "npy,png", "--frames", frames)
        reference = simulate(*common, "--threads", "1")
        assert sum(entry["steps"] for entry in reference.manifest["frames"]) >= least_steps
        assert reference.field("density", frames).max() > 0.1
        for options in variants:
            other = simulate(*common, *options)
            for name in FIELDS:
                assert other.field(name, frames).tobytes() == reference.field(name, frames).tobytes(), (name, options)
            figures = [[{**entry, "ms": 0} for entry in r.manifest["frames"]] for r in (reference, other)]
            assert figures[0] == figures[1], options
            pictures = [np.asarray(Image.open(next(r.folder.glob("*.png"))), dtype=int) for r in (reference, other)]
            difference = np.abs(pictures[0] - pictures[1])
            assert difference.mean() < 0.05, options
            assert np.mean(difference > 2) < 0.005, options  # collider outlines, where slabs average apart

    return run


def on(*lists):
    return [("--devices", devices) for devices in lists]


@pytest.mark.parametrize("domain", DOMAINS)
def test_threads_and_cpu_slabs(compare, domain):
    compare(DOMAINS[domain], ("--threads", "2"), *on("cpu,cpu,cpu", "cpu,cpu,cpu,cpu"))


def test_levels_split_between_slabs(compare):
    """Large enough that a coarse multigrid level has halos too."""
    domain = "size = {0.8, 1, 0.85}, resolution = 151"
    compare(domain, *on("cpu,cpu,cpu"), ("--threads", "2"), frames=1, least_steps=2)


def test_instruction_sets(simulate, monkeypatch):
    text = scene(DOMAINS["periodic odd"], 4)
    fast = simulate(text)
    monkeypatch.setenv("BILLOW_CPU_BASELINE", "1")
    plain = simulate(text)
    for name in FIELDS:
        assert plain.field(name, 4).tobytes() == fast.field(name, 4).tobytes(), name


@pytest.mark.parametrize("domain", DOMAINS)
def test_cuda(compare, cuda, domain):
    compare(DOMAINS[domain], *on(cuda, f"{cuda},{cuda}", f"{cuda},cpu,{cuda}"))


def test_cuda_levels_split_between_slabs(compare, cuda):
    domain = "size = {0.8, 1, 0.85}, resolution = 151"
    compare(domain, *on(cuda, f"{cuda},{cuda},{cuda}"), frames=1, least_steps=2)
