"""A run that is stopped, however that happens, carries on to the same bits."""

import json
import random
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from comparison import SHOTS, Shot, slabs
from conftest import PROGRAM, few_of
from test_files import size_limit, wait_until
from test_random import Effects

SCENE = """local heat = param("heat", 300)
return {
  domain = { size = {0.8, 1, 0.9}, resolution = 20 },
  time = { frames = 12, preroll = 0.1 },
  fluid = { vorticity = keys{ {0, 0}, {3, 4} } },
  initial = { density = function(x) return x > 0.2 and 0.5 or 0 end },
  emitters = { { position = {0, 0.2, 0}, temperature = heat, density = keys{ {0, 1}, {4, 20} }, noise = 0.5 } },
  colliders = { { position = function(t) return {0.2 * math.sin(4 * t), 0.6, 0} end } },
  forces = { wind{ strength = 0.2 }, turbulence{} },
  output = { size = {32, 24}, formats = {"npy"} },
}
"""
RUN = ["run", "scene.lua", "-o", "frames", "--devices", "cpu", "--threads", "1"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scene.lua").write_text(SCENE)
    return tmp_path / "frames"


def files(folder, pattern="*.npy"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


def figures(folder):
    return [{**entry, "ms": 0} for entry in json.loads((folder / "scene.json").read_text())["frames"]]


@pytest.fixture
def unbroken(billow, tmp_path):
    def run(*args):
        billow(*RUN, *args, "-o", "unbroken", "--overwrite")
        return tmp_path / "unbroken"

    return run


@pytest.mark.long
def test_killed_at_twenty_random_moments(billow, folder, unbroken):
    """Every other kill waits for a file to be in the making, which in most frames can only be a checkpoint."""
    line = [*RUN, "--frames", "1-400x7", "--checkpoint-every", "1", "--resume"]
    expected = unbroken("--frames", "1-400x7")
    whole, dice, mid_write = files(expected), random.Random(1), 0
    for kill in range(20):
        newest = max(folder.glob("*.checkpoint"), default=None)
        process = subprocess.Popen([PROGRAM, *line, "--devices", slabs("cpu", dice.randint(1, 3))], cwd=folder.parent)
        wait_until(lambda newest=newest: max(folder.glob("*.checkpoint"), default=None) != newest)
        time.sleep(dice.uniform(0, 0.02))
        while kill % 2 and process.poll() is None and not any(folder.glob(".*.part")):
            pass
        process.kill()
        assert process.wait() == -signal.SIGKILL
        mid_write += any(path.read_bytes()[1:6] not in (b"NUMPY", b"") for path in folder.glob(".*.part"))
        assert files(folder).items() <= whole.items()
    assert mid_write > 0
    assert "resuming from" in billow(*line).stderr
    assert files(folder) == whole
    assert figures(folder) == figures(expected)
    assert sorted(files(folder, "*.checkpoint")) == ["scene.0399.checkpoint", "scene.0400.checkpoint"]
    assert not any(folder.glob(".*"))


def check_resumes(billow, whole, scene, frames, first, second):
    """`first` and `second` are each a program and its devices."""
    (whole.parent / "scene.lua").write_text(scene)
    line = [*RUN, "--format", "npy", "--checkpoint-every", 2, "--resume"]
    billow(*line, "--frames", 2, "--devices", first[1], program=first[0])
    done = billow(*line, "--frames", frames, "--devices", second[1], program=second[0])
    assert "resuming from frames/scene.0002.checkpoint" in done.stderr
    expected = files(whole, f"*.{frames:04d}.npy")
    assert len(expected) > 4
    assert files(whole.parent / "frames", f"*.{frames:04d}.npy") == expected


@pytest.mark.parametrize("name", few_of(SHOTS, 1))
def test_everything_resumes_on_other_slabs(billow, simulate, tmp_path, name):
    shot = Shot(simulate, tmp_path, name, frames=4)
    check_resumes(
        billow, shot.run.folder, shot.scene(SHOTS[name]), 4, ([PROGRAM], "cpu,cpu"), ([PROGRAM], slabs("cpu", 3))
    )


def test_resumes_on_other_ranks(billow, simulate, tmp_path, mpi):
    shot = Shot(simulate, tmp_path, "walls", frames=4)
    check_resumes(billow, shot.run.folder, shot.scene(SHOTS["walls"]), 4, (mpi(3), "cpu"), (mpi(2), "cpu"))


@pytest.mark.parametrize("first", ["cpu", "cuda:0,cuda:0"])
def test_resumes_on_cuda(billow, simulate, tmp_path, cuda, first):
    shot = Shot(simulate, tmp_path, "sealed", frames=4)
    check_resumes(billow, shot.run.folder, shot.scene(SHOTS["sealed"]), 4, ([PROGRAM], first), ([PROGRAM], cuda))


@pytest.mark.parametrize("seed", few_of(range(100, 130), 5))
def test_random_scene_resumes(billow, simulate, seed):
    dice = random.Random(seed)
    scene = Effects(dice, [dice.randint(4, 16) for _ in range(3)]).scene(1e-3)
    whole = simulate(scene, "--frames", 4, "--threads", 1).folder
    check_resumes(billow, whole, scene, 4, ([PROGRAM], "cpu"), ([PROGRAM], "cpu,cpu"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_leaves_a_checkpoint(billow, folder, unbroken, number):
    process = subprocess.Popen([PROGRAM, *RUN, "--frames", "1,100000"], cwd=folder.parent)
    wait_until(lambda: any(folder.glob("*.npy")))
    process.send_signal(number)
    assert process.wait() == -number
    (checkpoint,) = folder.glob("*.checkpoint")
    frames = f"1,{int(checkpoint.suffixes[0][1:]) + 2}"
    assert checkpoint.name in billow(*RUN, "--frames", frames, "--resume").stderr
    assert files(folder) == files(unbroken("--frames", frames))


def flipped(data, share):
    place = int(share * (len(data) - 1))
    return data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]


DAMAGE = {
    "empty": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "one byte short": lambda data: data[:-1],
    "later version": lambda data: data[:8] + b"\x02" + data[9:],
    "zeroed": lambda data: data[:4096] + bytes(4096) + data[8192:],
    **{f"bit at {share}": lambda data, share=share: flipped(data, share) for share in (0, 0.1, 0.5, 0.9, 0.995, 1)},
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_checkpoint_gives_way_to_the_one_before(billow, folder, unbroken, damage):
    billow(*RUN, "--frames", "1-9", "--checkpoint-every", 4)
    newest = folder / "scene.0008.checkpoint"
    newest.write_bytes(DAMAGE[damage](newest.read_bytes()))
    messages = billow(*RUN, "--resume").stderr
    assert "frames/scene.0008.checkpoint is damaged" in messages
    assert "resuming from frames/scene.0004.checkpoint" in messages
    assert files(folder) == files(unbroken())


def test_with_no_good_checkpoint_it_starts_again(billow, folder, unbroken):
    assert "resuming" not in billow(*RUN, "--frames", "1-5", "--checkpoint-every", 4, "--resume").stderr
    (folder / "scene.0004.checkpoint").write_bytes(b"BILLOWCP")
    assert "resuming" not in billow(*RUN, "--resume").stderr
    assert files(folder) == files(unbroken())


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"heat", 300', '"heat", 301', "emitters[1].temperature was 300.0, and is now 301.0"),
        ("{4, 20}", "{4, 21}", "emitters[1].density was the animation"),
        ("x > 0.2", "x > 0.3", "initial.density was the function"),
        ("resolution = 20", "resolution = 24", "domain.resolution was 20, and is now 24"),
        ("wind{ strength = 0.2 }, ", "", "forces was a list of 2, and is now a list of 1"),
        ("turbulence{}", "drag{}", "forces[2] was turbulence, and is now drag"),
        ("resolution = 20", 'resolution = 20, walls = { top = "slip" }', "domain.walls.top was open, and is now slip"),
        ("return {\n", "return { seed = 2,\n", "seed was 1, and is now 2"),
        ("noise = 0.5", "noise = 0.5, color = {1, 0, 0}", "emitters[1].color was not set"),
    ],
)
def test_changed_physics_is_refused_by_name(billow, folder, old, new, named):
    billow(*RUN, "--frames", 2, "--checkpoint-every", 2)
    before = files(folder, "*")
    (folder.parent / "scene.lua").write_text(SCENE.replace(old, new))
    assert named in billow(*RUN, "--resume", code=2).stderr
    assert files(folder, "*") == before
    assert "resuming" not in billow(*RUN, "--resume", "--overwrite", "--frames", 1).stderr
    assert not any(folder.glob("*.0002.*"))


def test_other_edits_carry_on(billow, folder, unbroken):
    billow(*RUN, "--frames", "1-4", "--checkpoint-every", 4)
    (folder.parent / "scene.lua").write_text("-- A remark.\n" + SCENE)
    settings = ["--set", "time.frames=14", "--set", "look.opacity=3", "--set", "heat=300"]
    assert "resuming" in billow(*RUN, "--resume", *settings).stderr
    assert files(folder) == files(unbroken(*settings))
    billow(*RUN, *settings, "--frames", 1)


def test_pictures_of_two_looks_never_mix(billow, folder, unbroken):
    line = [*RUN, "--format", "png,npy", "--checkpoint-every", 4, "--resume"]
    billow(*line, "--frames", "1-4")
    line += ["--set", "look.opacity=3"]
    assert "look.opacity was 60.0, and is now 3.0" in billow(*line, code=2).stderr
    assert "resuming" in billow(*line, "--overwrite", "--frames", "5-6").stderr
    assert sorted(files(folder, "*.png")) == ["scene.0005.png", "scene.0006.png"]
    assert files(folder) == files(unbroken("--frames", "1-6"))


def test_frames_that_were_never_written_are_not_skipped(billow, folder, unbroken):
    billow(*RUN, "--frames", "1-4,8", "--checkpoint-every", 4)
    (folder / "scene.u.0002.npy").unlink()
    assert "resuming from frames/scene.0004" in billow(*RUN, "--resume").stderr
    assert set(files(unbroken())) - set(files(folder)) == {"scene.u.0002.npy"}, "that one was taken away"


def test_full_disk_keeps_frames_and_checkpoints(billow, folder, unbroken):
    line = [*RUN, "--checkpoint-every", 2, "--resume"]
    billow(*line, "--frames", "1-2")
    before = files(folder, "*.0002.*")
    assert "scene.0004.checkpoint: File too large" in billow(*line, code=4, preexec_fn=size_limit(40_000)).stderr
    assert files(folder, "*.0002.*") == before
    assert not any(folder.glob(".*"))
    billow(*line)
    assert files(folder) == files(unbroken())


def test_checkpoint_of_format_1_opens(billow, tmp_path):
    """Written by `billow run stored.lua --frames 2 --checkpoint-every 2`. It is never to be made again."""
    stored = Path(__file__).parent / "stored"
    (tmp_path / "old").mkdir()
    (tmp_path / "old/stored.0002.checkpoint").write_bytes((stored / "stored.0002.checkpoint").read_bytes())
    line = ["run", stored / "stored.lua", "--format", "npy", "--frames", 3, "--set", "look.opacity=1"]
    assert "resuming" in billow(*line, "-o", "old", "--resume").stderr
    billow(*line, "-o", "new")
    for path in (tmp_path / "new").glob("*.npy"):
        assert np.allclose(np.load(tmp_path / "old" / path.name), np.load(path), rtol=0.05, atol=0.01), path.name
