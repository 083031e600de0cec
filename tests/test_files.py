"""The files of a run: their contents, and how they fare with failures and earlier runs."""

import contextlib
import json
import os
import resource
import signal
import stat
import subprocess
import time

import numpy as np
import pytest
from conftest import PROGRAM
from PIL import Image

SCENE = """
return {
  domain = { size = {0.5, 1.2, 0.9}, origin = {-0.25, 0.1, -0.45}, resolution = 12 },
  time = { frames = 3, fps = 30 },
  emitters = { { shape = sphere(0.2), position = {0, 0.4, 0}, density = param("rate", 40), temperature = 50 } },
  output = { size = {40, 30} },
}
"""
USUAL_FIELDS = ["density", "temperature", "u", "v", "w"]
RUN = ["run", "scene.lua", "-o", "frames", "--devices", "cpu"]


@pytest.fixture
def folder(tmp_path):
    """Where RUN writes."""
    (tmp_path / "scene.lua").write_text(SCENE)
    return tmp_path / "frames"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def pictures(*numbers):
    return [f"scene.{number:04d}.png" for number in numbers]


def manifest(folder):
    return json.loads((folder / "scene.json").read_text())


def assert_holds(folder, files, others=()):
    assert sorted(manifest(folder)["files"]) == sorted(files)
    assert sorted(contents(folder)) == sorted([*files, *others, "scene.json"])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def long_run(folder, *args):
    """A run that has written frame 2, and goes on until it is killed."""
    line = [PROGRAM, *RUN, "--frames", "1-100000", "--threads", "1", *args]
    with subprocess.Popen(line, cwd=folder.parent, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: any(folder.glob("scene.*0002.*")))
            yield process
        finally:
            process.kill()


def size_limit(size):
    """To the program, a write past this limit is the same as one to a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_npy_holds_the_usual_fields_z_first(simulate):
    initial = "initial = { density = function(x, y, z) return 100 + x + 10 * y + 100 * z end }, time ="
    run = simulate(SCENE.replace("time =", initial), "--frames", 0)
    assert_holds(run.folder, [f"scene.{name}.0000.npy" for name in USUAL_FIELDS])
    fields = [run.field(name, 0) for name in USUAL_FIELDS]
    assert [field.shape for field in fields] == [(9, 12, 5), (9, 12, 5), (9, 12, 6), (9, 13, 5), (10, 12, 5)]
    assert all(field.dtype == np.float32 for field in fields)

    k, j, i = np.indices((9, 12, 5)) + 0.5
    expected = 100 + (-0.25 + 0.1 * i) + 10 * (0.1 + 0.1 * j) + 100 * (-0.45 + 0.1 * k)
    np.testing.assert_allclose(fields[0], expected, rtol=1e-6)


def test_npy_adds_solid_for_colliders_and_fields_asked_for(simulate):
    extra = """colliders = { { shape = box{0.3, 0.2, 0.3}, position = {0, 1, 0} } },
               output = { fields = {"pressure", "open_v"},"""
    run = simulate(SCENE.replace("output = {", extra), "--frames", 1)
    assert_holds(run.folder, [f"scene.{name}.0001.npy" for name in [*USUAL_FIELDS, "solid", "pressure", "open_v"]])
    assert run.field("solid", 1).sum() == 3 * 2 * 3
    assert run.field("open_v", 1).shape == (9, 13, 5)


def test_each_file_holds_its_own_frame(simulate):
    """Buffers are reused, and workers finish in any order."""
    run = simulate(SCENE, "--frames", "1-40", "--format", "npy,png")
    for entry in run.manifest["frames"]:
        mass = run.field("density", entry["frame"]).sum(dtype=np.float64) * run.manifest["cell_size"] ** 3
        speed = max(np.abs(run.field(name, entry["frame"])).max() for name in "uvw")
        assert (mass, speed) == pytest.approx((entry["mass"], entry["max_speed"]), rel=1e-5)
    alone = simulate(SCENE, "--frames", 25, "--format", "png")
    assert contents(alone.folder)["scene.0025.png"] == contents(run.folder)["scene.0025.png"]


def test_png_is_rgba_with_the_top_row_first(simulate):
    look = 'look = { background = "transparent", ground = false }, time ='
    run = simulate(SCENE.replace("time =", look), "--frames", 3, "--format", "png", "--size", "63x47")
    with Image.open(run.folder / "scene.0003.png") as picture:
        picture.verify()
    with Image.open(run.folder / "scene.0003.png") as picture:
        assert (picture.mode, picture.size) == ("RGBA", (63, 47))
        alpha = np.asarray(picture)[..., 3].astype(int)
    assert alpha[0, 0] == 0
    assert alpha.max() > 128
    assert alpha[24:].sum() > 4 * alpha[:24].sum()


def test_manifest_describes_the_run(simulate):
    run = simulate(SCENE, "--format", "none", "--resolution", 36, "--devices", "cpu,cpu")
    assert_holds(run.folder, [])
    record = run.manifest
    assert (record["cells"], record["fps"], record["devices"]) == ([15, 36, 27], 30, ["cpu", "cpu"])
    assert record["cell_size"] == 1.2 / 36
    assert record["origin"] == pytest.approx([-0.25, 0.1, -0.45])
    assert [(entry["frame"], entry["time"]) for entry in record["frames"]] == [(f, f / 30) for f in (1, 2, 3)]
    for entry in record["frames"]:
        assert min(entry[key] for key in ["steps", "iterations", "ms", "max_speed", "mass", "energy"]) > 0
        assert 0 <= entry["divergence_after"] < entry["divergence_before"]


def test_manifest_keeps_params_exactly(simulate):
    params = r"""
        param("sum", 0.1 + 0.2)  param("tiny", 1e-300)  param("on", true)  param("where", {1, -2.5, 1 / 3})
        param("label", "")  param("digits", "12")  param("latin", "caf\xe9")
    """
    label = 'a "b" \\ %s \t\n, fumée 煙'
    run = simulate(params + SCENE, "--format", "none", "--set", f"label={label}")
    assert run.manifest["params"] == {
        "sum": 0.1 + 0.2,
        "tiny": 1e-300,
        "on": True,
        "where": [1, -2.5, 1 / 3],
        "label": label,
        "digits": "12",
        "latin": "café",
        "rate": 40,
    }


def test_manifest_is_refreshed_during_a_run(folder):
    with long_run(folder, "--frames", "2,1000000") as process:
        wait_until(lambda: manifest(folder)["frames"])
        assert process.poll() is None


def test_files_follow_the_umask(billow, folder):
    billow(*RUN, umask=0o027)
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o640}


def test_full_disk_leaves_earlier_frames_and_no_partial_file(billow, folder):
    line = [*RUN, "--format", "npy", "--resolution", 24]
    billow(*line, "--frames", "1-2")
    before = contents(folder)
    del before["scene.json"]

    done = billow(*line, "--frames", "2-100000", code=4, preexec_fn=size_limit(8192), timeout=60)
    (message,) = [text for text in done.stderr.splitlines() if text.startswith("billow: ")]
    assert message.startswith("billow: cannot write frames/scene.")
    assert message.endswith(".npy: File too large")
    assert_holds(folder, before)
    assert before.items() <= contents(folder).items()


def test_failure_of_the_last_file_is_reported(billow, folder):
    done = billow(*RUN, "--frames", 3, "--size", "200x200", code=4, preexec_fn=size_limit(2048))
    assert "frames/scene.0003.png: File too large" in done.stderr
    assert_holds(folder, [])
    assert len(manifest(folder)["frames"]) == 3


def test_disk_full_from_the_start_fails_before_any_frame(billow, folder):
    done = billow(*RUN, code=4, preexec_fn=size_limit(0))
    assert done.stderr == "billow: cannot write frames/scene.json: File too large\n"
    assert contents(folder) == {}


@pytest.mark.parametrize("path", ["scene.lua", "scene.lua/frames"])
def test_unusable_folder_fails_before_any_frame(billow, folder, path):
    done = billow(*RUN, "-o", path, code=4)
    assert done.stderr == f"billow: cannot make the folder {path}: Not a directory\n"


def test_same_run_may_be_repeated_and_extended(billow, folder):
    billow(*RUN)
    billow(*RUN)
    billow(*RUN, "--frames", 5, "--devices", "cpu,cpu", "--threads", 1)
    billow(*RUN, "--frames", 0, "--overwrite")
    assert_holds(folder, pictures(0, 1, 2, 3, 5))


@pytest.mark.parametrize("change", ["--set rate=2", "--resolution 10", "--first-number 2", "--size 20x20", ""])
def test_different_run_is_refused(billow, folder, change):
    billow(*RUN)
    before = contents(folder)
    if not change:
        (folder.parent / "scene.lua").write_text(SCENE.replace("50", "60"))
    assert "--overwrite" in billow(*RUN, *change.split(), code=2).stderr
    assert contents(folder) == before


def test_overwrite_removes_the_earlier_run_and_nothing_else(billow, folder):
    billow(*RUN, "--format", "png,npy")
    billow(*RUN, "--format", "png,npy", "--frames", 7)
    others = ["notes.txt", "scene.0005.png", "scene.0002.png.bak", "scene.density.0009.npy", "scene2.0002.png"]
    for name in others:
        (folder / name).write_text("mine")
    billow(*RUN, "--set", "rate=2", "--frames", 1, "--overwrite")
    assert_holds(folder, pictures(1), others)


def test_runs_of_other_names_share_a_folder(billow, folder):
    (folder.parent / "scene.v2.lua").write_text(SCENE)
    billow("run", "scene.v2.lua", "-o", folder, "--frames", 2)
    billow(*RUN)
    billow(*RUN, "--set", "rate=2", "--frames", 1, "--overwrite")
    assert_holds(folder, pictures(1), ["scene.v2.0002.png", "scene.v2.json"])


def test_frames_of_unknown_origin_are_not_silently_replaced(billow, folder):
    folder.mkdir()
    (folder / "scene.0002.png").write_text("mine")
    assert "scene.0002.png" in billow(*RUN, code=2).stderr
    assert contents(folder) == {"scene.0002.png": b"mine"}
    billow(*RUN, "--overwrite")
    assert_holds(folder, pictures(1, 2, 3))


@pytest.mark.parametrize("text", ['{"name": "mine"}', "not JSON"])
def test_someone_elses_json_is_never_replaced(billow, folder, text):
    folder.mkdir()
    (folder / "scene.json").write_text(text)
    assert "scene.json" in billow(*RUN, "--overwrite", code=2).stderr
    assert contents(folder) == {"scene.json": text.encode()}


def test_killed_run_leaves_whole_files_and_can_be_replaced(billow, folder):
    with long_run(folder, "--format", "npy", "--resolution", "48"):
        pass
    assert all(np.load(path).ndim == 3 for path in folder.glob("scene.*.npy"))
    (folder / ".scene.0123456789abcdef.part").write_text("as a kill in mid-write leaves it")
    billow(*RUN, code=2)
    billow(*RUN, "--overwrite")
    assert_holds(folder, pictures(1, 2, 3))


def test_only_the_same_run_may_join_one_in_progress(billow, folder):
    with long_run(folder, "--frames", "1-2,1000000") as process:
        assert "now" in billow(*RUN, "--set", "rate=2", "--overwrite", code=2).stderr
        billow(*RUN, "--frames", 4, "--threads", 1)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    (checkpoint,) = folder.glob("*.checkpoint")
    assert_holds(folder, [*pictures(1, 2, 4), checkpoint.name])


@pytest.mark.long
def test_memory_does_not_grow_with_frames(folder):
    def peak_kibibytes(frames):
        line = [PROGRAM, *RUN, "--resolution", "8", "--size", "16x16", "--frames", frames]
        line += ["--format", "npy,png,exr,vdb", "--checkpoint-every", "100"]
        with subprocess.Popen(line, cwd=folder.parent, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    (folder.parent / "scene.lua").write_text("return {}")
    assert peak_kibibytes("1-2000") < peak_kibibytes("1-200") + 8192, "the manifest itself grows"
