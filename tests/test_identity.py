"""The same scene gives the same bits on any devices, threads and slabs."""

import os

import pytest
from comparison import DOMAINS, LARGE, SHOTS, Reference, Shot, slabs

STAGED = {**os.environ, "BILLOW_HALOS": "staged"}


@pytest.mark.parametrize("domain", DOMAINS)
def test_threads_and_cpu_slabs(simulate, domain):
    reference = Reference(simulate, DOMAINS[domain], frames=30)
    assert reference.steps >= 100
    reference.check("cpu", "--threads", "2")
    reference.check(slabs("cpu", 3))


@pytest.mark.parametrize("domain", DOMAINS)
def test_more_cpu_slabs(simulate, domain):
    reference = Reference(simulate, DOMAINS[domain], frames=5)
    for count in (2, 4, 8):
        reference.check(slabs("cpu", count))
    reference.check(slabs("cpu", 4), env=STAGED)


@pytest.mark.parametrize("name", SHOTS)
def test_shots_on_threads_and_cpu_slabs(simulate, tmp_path, name):
    shot = Shot(simulate, tmp_path, name, frames=8)
    shot.check("cpu", "--threads", "2")
    shot.check("cpu", env={**os.environ, "BILLOW_CPU_BASELINE": "1"})
    shot.check(slabs("cpu", 2))
    shot.check(slabs("cpu", 5), env=STAGED)


def test_levels_split_between_slabs(simulate):
    Reference(simulate, LARGE, frames=1).check(slabs("cpu", 3))


def test_instruction_sets(simulate):
    reference = Reference(simulate, DOMAINS["periodic odd"], frames=4)
    reference.check("cpu", env={**os.environ, "BILLOW_CPU_BASELINE": "1"})


@pytest.mark.parametrize("domain", DOMAINS)
def test_cuda(simulate, cuda, domain):
    reference = Reference(simulate, DOMAINS[domain], frames=30)
    assert reference.steps >= 100
    for count in (1, 2, 3, 4, 8):
        reference.check(slabs(cuda, count))
    reference.check(slabs(cuda, 3), env=STAGED)
    reference.check(f"{cuda},cpu", "--threads", "2")


@pytest.mark.parametrize("name", SHOTS)
def test_shots_on_cuda(simulate, tmp_path, cuda, name):
    shot = Shot(simulate, tmp_path, name, frames=8)
    for devices in (cuda, slabs(cuda, 3), f"{cuda},cpu"):
        shot.check(devices)


def test_cuda_levels_split_between_slabs(simulate, cuda):
    reference = Reference(simulate, LARGE, frames=1)
    for devices in (cuda, slabs(cuda, 3), f"{cuda},cpu,{cuda}"):
        reference.check(devices)


def test_initial_fields_sampled_on_several_threads(simulate, billow):
    text = """local tilt, last = param("tilt", 1), param("last", 9)
        local offset = math.random()
        return { seed = 5, domain = { size = {1, 1, 1}, resolution = 66 }, initial = { density = function(x, y, z)
            return z < last and tilt * y + offset + math.random() or -1 end } }"""
    threads = [{**os.environ, "OMP_NUM_THREADS": count} for count in "13"]
    one, three = (simulate(text, "--frames", 0, "--set", "tilt=3", env=env).field("density", 0) for env in threads)
    assert one.tobytes() == three.tobytes()
    assert one[:, -1].mean() - one[:, 0].mean() == pytest.approx(3, abs=0.1)
    args = "run", "scene.lua", "--frames", 0, "--format", "none", "--set", "last=0.2", "--devices", "cpu"
    one, three = (billow(*args, env=env, code=2).stderr.splitlines()[-1] for env in threads)
    assert one == three
    assert "density must be at least 0" in one
