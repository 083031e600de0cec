"""The OpenGL back end as a whole. Its kernels have test_gl_kernels.c, and the physics tests run on it too."""

import os
import re

import numpy as np
import pytest
from comparison import DOMAINS, FIELDS, Reference, Shot, slabs
from PIL import Image


@pytest.mark.parametrize("devices", ["gl", slabs("gl", 3), "gl,cpu"])
@pytest.mark.parametrize("domain", ["open", "periodic odd"])
def test_first_frames_agree_with_the_cpu(simulate, domain, devices):
    """Later the flow is chaotic, and rounding grows."""
    reference = Reference(simulate, DOMAINS[domain], frames=2)
    runs = reference.run, reference.simulate("--devices", devices)
    for name in FIELDS:
        cpu, gl = (run.field(name, 2) for run in runs)
        assert np.abs(cpu - gl).max() <= 2e-3 * np.abs(cpu).max(), name
    cpu, gl = (np.asarray(Image.open(run.folder / "scene.0002.png"), dtype=int) for run in runs)
    assert np.abs(cpu - gl).mean() < 0.1


def test_fire_meshes_and_forces_agree_with_the_cpu(simulate, tmp_path):
    """In the mean, since rounding may decide whether a cell burns."""
    reference = Shot(simulate, tmp_path, "walls", frames=2)
    runs = reference.run, reference.simulate("--devices", "gl,gl")
    for name in reference.fields:
        cpu, gl = (run.field(name, 2) for run in runs)
        assert np.abs(cpu - gl).mean() <= 2e-3 * np.abs(cpu).mean(), name
    cpu, gl = (np.asarray(Image.open(run.folder / "scene.0002.png"), dtype=int) for run in runs)
    assert np.abs(cpu - gl).mean() < 0.1


def test_devices_lists_it_with_its_limits(billow):
    assert re.search(r"^gl:0 .*OpenGL 4\.\d.*buffers up to \d+ MiB", billow("devices").stdout, re.MULTILINE)


def test_grid_past_the_buffer_limit_is_refused_or_split(billow, tmp_path):
    limit = int(re.search(r"buffers up to (\d+) MiB", billow("devices").stdout).group(1))
    (tmp_path / "cube.lua").write_text("return { domain = { size = {1, 1, 1} } }")
    options = ("check", "cube.lua", "--format", "none", "--resolution", round((limit * 2**18) ** (1 / 3)))
    message = billow(*options, "--devices", "gl", code=3).stderr
    assert f"has none over {limit} MiB" in message
    assert "would fit" in message
    billow(*options, "--devices", "gl,gl")


def test_runs_without_gl_drivers(billow, simulate):
    bare = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}
    assert "gl:" not in billow("devices", env=bare).stdout
    simulate("return { domain = { resolution = 8 } }", "--frames", "1", "--devices", "auto", env=bare)
    assert "device gl is missing" in billow("check", "scene.lua", "--devices", "gl", code=3, env=bare).stderr


def test_program_links_no_graphics_library(billow):
    assert not re.search("libE?GL|glfw|libX11", billow(os.environ["BILLOW"], program=["readelf", "-d"]).stdout)
