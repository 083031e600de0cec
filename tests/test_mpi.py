"""One slab a rank."""

import json
import re
import signal
import subprocess
import time

import numpy as np
import pytest
from comparison import DOMAINS, SHOTS, Reference, Shot
from conftest import PROGRAM

SMALL = "return { domain = { resolution = 16 }, emitters = { { position = {0, 0.3, 0}, temperature = %s } } }"
OPTIONS = ("run", "scene.lua", "--size", "16x16", "--format", "png,npy")


@pytest.mark.parametrize("domain", DOMAINS)
def test_ranks_give_the_same_bits(simulate, mpi, domain):
    reference = Reference(simulate, DOMAINS[domain], frames=6)
    for ranks in (2, 3):
        run = reference.check("cpu", program=mpi(ranks))
        assert run.manifest["devices"] == ["cpu"] * ranks
        assert run.messages.count("wrote") == 1


@pytest.mark.parametrize("name", SHOTS)
def test_ranks_give_the_same_shots(simulate, tmp_path, mpi, name):
    Shot(simulate, tmp_path, name, frames=4).check("cpu", program=mpi(2))


@pytest.mark.parametrize("halos", ["", "direct"], ids=["plain MPI", "CUDA-aware MPI"])
def test_each_rank_takes_its_own_gpu(simulate, mpi, double, halos):
    reference = Reference(simulate, DOMAINS["periodic odd"], frames=2)
    run = reference.check("auto", program=mpi(3, double(BILLOW_HALOS=halos)))
    assert run.manifest["devices"] == ["cuda:0", "cuda:1", "cuda:2"]
    assert [count == "0" for count in re.findall(r"staged=(\d+)", run.messages)] == [halos == "direct"] * 3
    reference.check("cuda:1,cpu", program=mpi(2, double(BILLOW_HALOS=halos)))


def test_ranks_on_a_real_gpu(simulate, mpi, cuda):
    reference = Reference(simulate, DOMAINS["open"], frames=6)
    for ranks in (2, 3):
        reference.check(cuda, program=mpi(ranks))


@pytest.fixture
def fail(billow, tmp_path):
    """Runs a command that must fail, and gives its one message. No file may be left in part."""

    def run(program, code, *args, temperature=200):
        (tmp_path / "scene.lua").write_text(SMALL % temperature)
        messages = re.findall("billow: (.*)", billow(*args, program=program, code=code).stderr)
        for path in tmp_path.glob("out/scene/*.npy"):
            np.load(path)
        assert len(messages) == 1, messages
        return messages[0]

    return run


def test_device_that_fails_in_mid_step_ends_every_rank(fail, mpi, double):
    message = fail(mpi(3, double(DOUBLE_FAIL="1:900")), 3, *OPTIONS)
    assert message == "rank 1: cuda:1 failed: unspecified launch failure"


def test_device_missing_on_one_rank(fail, mpi):
    second = (":", "-n", 1, PROGRAM, *OPTIONS, "--devices", "cuda:63")
    assert fail(mpi(1), 3, *OPTIONS, "--devices", "cpu", *second).startswith("rank 1: device cuda:63 is missing")


def test_ranks_with_different_scenes(fail, mpi):
    second = (":", "-n", 1, PROGRAM, *OPTIONS, "--set", "fluid.fade=1")
    assert "different scene" in fail(mpi(1), 2, *OPTIONS, *second)


def test_ranks_with_different_folders(fail, mpi):
    assert "not the folder" in fail(mpi(1), 4, *OPTIONS, ":", "-n", 1, PROGRAM, *OPTIONS, "-o", "elsewhere")


def test_error_on_every_rank_keeps_the_finished_frames(fail, mpi, tmp_path):
    temperature = 'function(t) return t < 0.1 and 200 or error("too late") end'
    assert "too late" in fail(mpi(3), 2, *OPTIONS, temperature=temperature)
    assert len(json.loads((tmp_path / "out/scene/scene.json").read_text())["frames"]) == 2
    assert np.load(tmp_path / "out/scene/scene.w.0002.npy").shape == (9, 16, 8)
    assert not list(tmp_path.glob("out/scene/.*"))


def test_rank_that_cannot_write(fail, mpi, tmp_path):
    """Rank 1's part of a 64 MiB file starts beyond its limit, which leaves room for MPI's own files."""
    options = ("run", "scene.lua", "--format", "npy", "--frames", "0", "--resolution", 400, "--devices", "cpu")
    second = (":", "-n", 1, "prlimit", "--fsize=30000000", PROGRAM, *options)
    message = fail(mpi(1), 4, *options, *second)
    # The fields are written side by side, so any of them may fail first.
    assert re.fullmatch(r"rank 1: cannot write out/scene/scene\.\w+\.0000\.npy: File too large", message)
    assert [path.name for path in (tmp_path / "out/scene").iterdir()] == ["scene.json"]


def test_signal_to_one_rank_stops_all_after_a_whole_frame(mpi, tmp_path):
    (tmp_path / "scene.lua").write_text(SMALL % 200)
    note_pid = ("sh", "-c", 'echo $$ > pid; exec "$0" "$@"', PROGRAM)
    options = (*OPTIONS, "--devices", "cpu", "--frames", "1-100000")
    command = [*map(str, [*mpi(1), *options, ":", "-n", 1, *note_pid, *options])]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as job:
        while not (tmp_path / "out/scene/scene.w.0002.npy").exists() and job.poll() is None:
            time.sleep(0.01)
        subprocess.run(["sh", "-c", f"kill -{signal.SIGTERM:d} $(cat pid)"], cwd=tmp_path, check=True)
        last = int(re.search(r"stopped after frame (\d+)", job.communicate(timeout=600)[1]).group(1))
    assert job.returncode != 0
    assert len(list(tmp_path.glob("out/scene/*.w.*.npy"))) == last


def test_launcher_of_another_mpi_is_refused(fail, mpi):
    message = fail(["env", "OMPI_COMM_WORLD_SIZE=2" if "mpich" in mpi(1)[0] else "PMI_SIZE=2", PROGRAM], 2, *OPTIONS)
    assert "2 processes were started" in message
