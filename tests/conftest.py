"""Fixtures that run the billow program, which the environment variable BILLOW names."""

import functools
import itertools
import json
import os
import subprocess

import numpy as np
import pytest

PROGRAM = os.path.abspath(os.environ["BILLOW"])


class Run:
    """The files of one finished run."""

    def __init__(self, folder):
        self.folder = folder
        self.manifest = json.loads((folder / "scene.json").read_text())

    def field(self, name, frame):
        values = np.load(self.folder / f"scene.{name}.{frame:04d}.npy")
        assert np.isfinite(values).all(), f"{name} is not finite in frame {frame}"
        return values


@pytest.fixture
def billow(tmp_path):
    def run(*args, code=0, **options):
        options.setdefault("cwd", tmp_path)
        done = subprocess.run([PROGRAM, *map(str, args)], capture_output=True, text=True, check=False, **options)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture
def simulate(billow, tmp_path):
    """Runs a scene's text. Later options win, so `args` can replace the format and the devices."""
    numbers = itertools.count()

    def run(text, *args):
        (tmp_path / "scene.lua").write_text(text)
        folder = tmp_path / f"run{next(numbers)}"
        billow("run", "scene.lua", "-o", folder, "--format", "npy", "--devices", "cpu", *args)
        return Run(folder)

    return run


@functools.cache
def has_cuda():
    return "cuda:0" in subprocess.run([PROGRAM, "devices"], capture_output=True, text=True, check=True).stdout


@pytest.fixture
def cuda():
    if not has_cuda():
        pytest.skip("no CUDA device")
    return "cuda:0"


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a CUDA device")


def pytest_itemcollected(item):
    if "cuda" in item.fixturenames:
        item.add_marker("gpu")
