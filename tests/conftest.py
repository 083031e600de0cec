"""Fixtures that run the billow program. The environment names it, its build on the CUDA double, and mpiexec."""

import functools
import itertools
import os
import subprocess

import pytest

from validation.run import Run

PROGRAM = os.path.abspath(os.environ["BILLOW"])
LISTS = os.environ.get("BILLOW_TEST_DEVICES", "cpu").split()
DEVICES, TURNS = LISTS[0], itertools.cycle(LISTS)  # tests take the lists in turn


@pytest.fixture
def billow(tmp_path):
    """`program` is the start of the command line. The time limit turns a hang into a failure."""

    def run(*args, code=0, program=(PROGRAM,), **options):
        options = {"cwd": tmp_path, "timeout": 600, **options}
        done = subprocess.run([*map(str, [*program, *args])], capture_output=True, text=True, check=False, **options)
        assert done.returncode == code, done.stderr
        assert "Validation " not in done.stdout, "Vulkan's layers have a complaint"
        return done

    return run


@pytest.fixture
def simulate(billow, tmp_path):
    """Runs a scene's text. Later options win, so `args` can replace the format and the devices."""
    numbers, devices = itertools.count(), next(TURNS)

    def run(text, *args, **options):
        (tmp_path / "scene.lua").write_text(text)
        folder = tmp_path / f"run{next(numbers)}"
        done = billow("run", "scene.lua", "-o", folder, "--format", "npy", "--devices", devices, *args, **options)
        return Run(folder, done.stderr)

    return run


@pytest.fixture
def double():
    """The start of a command line that runs the program on pretended GPUs: see double/cuda_runtime_api.h."""

    def program(gpus="900:1000," * 4, **settings):
        variables = [f"{name}={value}" for name, value in {"DOUBLE_GPUS": gpus, **settings}.items()]
        return ["env", *variables, os.environ["BILLOW_DOUBLE"]]

    return program


@pytest.fixture
def mpi():
    """The start of a command line that runs a program on several ranks."""
    if "BILLOW_MPIEXEC" not in os.environ:
        pytest.skip("built without MPI")
    return lambda ranks, program=(PROGRAM,): [*os.environ["BILLOW_MPIEXEC"].split(), "-n", ranks, *program]


@functools.cache
def has_cuda():
    return "cuda:0" in subprocess.run([PROGRAM, "devices"], capture_output=True, text=True, check=True).stdout


@pytest.fixture
def cuda():
    if not has_cuda():
        pytest.skip("no CUDA device")
    return "cuda:0"


def few_of(cases, count):
    """Parameters, of which all but the first `count` are long."""
    return [case if k < count else pytest.param(case, marks=pytest.mark.long) for k, case in enumerate(cases)]


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a CUDA device")
    config.addinivalue_line("markers", "long: left out on shaders, which may be emulated, and under sanitizers")


def pytest_itemcollected(item):
    if "cuda" in item.fixturenames:
        item.add_marker("gpu")
