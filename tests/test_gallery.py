"""Every scene in scenes/ runs and shows something, on a small grid."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import DEVICES, PROGRAM
from PIL import Image
from rooms import check_converged

from validation.run import Run

SCENES = sorted((Path(__file__).parent.parent / "scenes").glob("*.lua"))


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.stem)
def test_scene_runs(billow, tmp_path, scene):
    (tmp_path / "scene.lua").write_text(scene.read_text())
    billow("run", "scene.lua", "-o", "out", "--devices", "cpu", "--resolution", 40, "--size", "96x64", "--frames", 10)
    run = Run(tmp_path / "out", "")
    check_converged(run)
    assert run.series("mass")[-1] > 0
    assert np.asarray(Image.open(run.folder / "scene.0010.png").convert("RGB")).max() > 100


@pytest.mark.skipif("BILLOW_TEST_FRAMES" not in os.environ, reason="it takes minutes")
@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.stem)
def test_scene_lasts(tmp_path, scene):
    (tmp_path / "scene.lua").write_text(scene.read_text())

    def megabytes(frames):
        options = f"-o {frames} --resolution 32 --size 32x32 --frames 1-{frames} --devices {DEVICES}".split()
        child = subprocess.Popen([PROGRAM, "run", "scene.lua", *options], cwd=tmp_path, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    frames = int(os.environ["BILLOW_TEST_FRAMES"])
    assert megabytes(frames) < megabytes(frames // 10) + 4
    run = Run(tmp_path / str(frames), "")
    check_converged(run)
    speeds = run.series("max_speed")
    assert speeds[frames // 2 :].max() <= 2 * speeds[: frames // 2].max()
