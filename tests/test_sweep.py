"""billow sweep."""

import json
import signal
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM
from PIL import Image
from test_files import wait_until

SCENE = """local rate = param("rate", 10, { min = 0, max = 100 })
return {
  domain = { size = {1, 1, 1}, resolution = 12 },
  time = { frames = 3 },
  emitters = { { shape = sphere(0.3), position = {0, 0.4, 0}, temperature = 99, noise = 1, noise_size = 0.2,
                 density = function(t) assert(rate ~= 13 or t < 0.05, "unlucky") return rate end } },
  output = { size = {32, 16}, formats = {"png", "npy"} },
}
"""
SWEEP = ["sweep", "scene.lua", "-o", "all", "--devices", "cpu"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scene.lua").write_text(SCENE)
    return tmp_path / "all"


def index(folder):
    return json.loads((folder / "scene.sweep.json").read_text())["variants"]


def frames(folder):
    return {path.name: path.read_bytes() for path in folder.glob("scene.*000*")}


def test_every_combination_gets_a_folder_and_a_picture(billow, folder):
    billow(*SWEEP, "--vary", "rate=0,50", "--vary", "seed=4-6")
    assert [variant["folder"] for variant in index(folder)] == [
        f"rate={r},seed={s}" for r in (0, 50) for s in (4, 5, 6)
    ]
    assert index(folder)[4]["settings"] == {"rate": "50", "seed": "5"}
    assert len({frames(folder / variant["folder"])["scene.density.0003.npy"] for variant in index(folder)}) == 4
    sheet = np.asarray(Image.open(folder / "scene.sweep.png").convert("L"))[4:, 4:].reshape(2, -1, 3, 324)
    assert sheet[0, :160].max() < 100 < sheet[1, :160].max(axis=(0, 2)).min()
    assert len({sheet[row, 160:, column].tobytes() for row in range(2) for column in range(3)}) == 6, "the labels"


def test_damaged_thumbnail_is_named_and_made_again_once_removed(billow, folder):
    line = [*SWEEP, "--vary", "seed=1,2"]
    billow(*line)
    sheet = (folder / "scene.sweep.png").read_bytes()
    [thumbnail] = folder.glob("seed=2/.*thumbnail")
    thumbnail.write_bytes(b"?")
    assert f"seed=2/{thumbnail.name}" in billow(*line, code=4).stderr
    thumbnail.unlink()
    billow(*line)
    assert (folder / "scene.sweep.png").read_bytes() == sheet


def test_variant_is_remade_alone_bit_for_bit(billow, folder):
    billow(
        *SWEEP,
        "--vary",
        "emitters.1.position={0,0.4,0},{0.1,0.5,0}",
        "--vary",
        "seed=2,3",
        "--frames",
        "2-3",
        "--set",
        "rate=7",
        "--jobs",
        3,
    )
    variant = index(folder)[3]
    made = frames(folder / variant["folder"])
    assert len(made) == 12
    billow(*variant["command"][1:])
    folder.rename(folder.with_name("gone"))
    billow(*variant["command"][1:])
    assert frames(folder / variant["folder"]) == made


def test_failures_do_not_stop_the_rest_and_a_rerun_skips_what_is_done(billow, folder):
    line = [*SWEEP, "--vary", "rate=200,13,5,6"]
    assert "2 of 4 variants failed" in billow(*line, code=2).stderr
    assert [variant["status"] for variant in index(folder)] == ["failed", "failed", "finished", "finished"]
    assert "unlucky" in index(folder)[1]["error"]
    kept, lost = folder / "rate=5/scene.0003.png", folder / "rate=6/scene.0002.png"
    stamp = kept.stat().st_mtime_ns
    lost.unlink()
    assert billow(*SWEEP, "--vary", "rate=5,6,7").stderr.count("already finished") == 1
    assert kept.stat().st_mtime_ns == stamp
    assert lost.exists()


def test_edited_scene_does_not_count_as_finished(billow, folder):
    billow(*SWEEP, "--vary", "seed=1-2")
    line = [*SWEEP, "--vary", "seed=1-2", "--set", "rate=3"]
    assert "--overwrite" in billow(*line, code=2).stderr
    assert "already" not in billow(*line, "--overwrite").stderr


@pytest.mark.long
def test_interrupted_sweep_carries_on(billow, folder):
    line = [*SWEEP, "--vary", "seed=1-3", "--frames", "1,600", "--jobs", "2"]
    process = subprocess.Popen([PROGRAM, *line], cwd=folder.parent)
    wait_until(lambda: any(folder.glob("*/*.png")))
    process.terminate()
    assert process.wait() == -signal.SIGTERM
    assert index(folder)[2]["status"] == "unfinished"
    billow(*line)
    billow("run", "scene.lua", "-o", "alone", "--frames", "1,600", "--set", "seed=1", "--threads", 1)
    assert (folder / "seed=1/scene.u.0600.npy").read_bytes() == (folder.parent / "alone/scene.u.0600.npy").read_bytes()


@pytest.mark.parametrize(
    ("varied", "message"),
    [
        (["rat=1,2"], "rat"),
        (["seed=1,2", "fluid.vortcity=1,2"], "vorticity"),
        ([], "needs --vary"),
        (["rate"], "NAME=A,B,C"),
        (["rate=1,,2"], "empty value"),
        (["rate=1,1"], "rate=1 twice"),
        (["rate=1", "rate=2"], "names rate twice"),
        (["seed=1-99999999999999999999"], "at most 10000"),
        (["seed=1-101", "rate=1-100"], "at most 10000"),
    ],
)
def test_bad_sweep_makes_nothing(billow, folder, varied, message):
    assert message in billow(*SWEEP, *(f"--vary={one}" for one in varied), code=2).stderr
    assert not folder.exists()


def test_strangers_index_is_kept(billow, folder):
    folder.mkdir()
    (folder / "scene.sweep.png").write_text("mine")
    assert "would be lost" in billow(*SWEEP, "--vary", "seed=1", code=2).stderr
    assert (folder / "scene.sweep.png").read_text() == "mine"


def test_variants_share_out_over_the_gpus(billow, folder, double):
    done = billow("sweep", "scene.lua", "-o", "all", "--vary", "seed=1-8", "--jobs", 2, program=double("900:1000," * 2))
    assert done.stderr.count("2 at a time") == 2
    used = {json.loads(path.read_text())["devices"][0] for path in folder.glob("*/scene.json")}
    assert used == {"cuda:0", "cuda:1"}


def test_sweep_on_cuda_gives_the_bits_of_the_cpu(billow, folder, cuda):
    for device in (cuda, "cpu"):
        billow(*SWEEP, "--vary", "seed=1-12", "--format", "npy", "--devices", device, "-o", device)
    for seed in range(1, 13):
        assert frames(folder.parent / cuda / f"seed={seed}") == frames(folder.parent / "cpu" / f"seed={seed}") != {}
