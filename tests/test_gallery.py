"""Every scene in scenes/ runs and shows something, on a small grid."""

from pathlib import Path

import numpy as np
import pytest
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
