"""The shader back end BILLOW_TEST_API as a whole. Its kernels have test_shader_kernels.c."""

import os
import re

import numpy as np
import pytest
from comparison import DOMAINS, FIELDS, Reference, Shot, slabs
from PIL import Image

API = os.environ.get("BILLOW_TEST_API", "gl")


def check_pictures(runs):
    cpu, other = (np.asarray(Image.open(run.folder / "scene.0002.png"), dtype=int) for run in runs)
    assert np.abs(cpu - other).mean() < 0.1


def check_first_frames(simulate, domain, devices):
    """Later the flow is chaotic, and rounding grows."""
    reference = Reference(simulate, DOMAINS[domain], frames=2)
    runs = reference.run, reference.simulate("--devices", devices)
    for name in FIELDS:
        cpu, other = (run.field(name, 2) for run in runs)
        assert np.abs(cpu - other).max() <= 2e-3 * np.abs(cpu).max(), name
    check_pictures(runs)


@pytest.mark.parametrize("devices", [API, slabs(API, 3), f"{API},cpu"])
@pytest.mark.parametrize("domain", ["open", "periodic odd"])
def test_first_frames_agree_with_the_cpu(simulate, domain, devices):
    check_first_frames(simulate, domain, devices)


@pytest.mark.parametrize("domain", ["open", "periodic odd"])
def test_it_shares_a_volume_with_cuda(simulate, cuda, domain):
    check_first_frames(simulate, domain, f"{API},{cuda}")


def test_fire_meshes_and_forces_agree_with_the_cpu(simulate, tmp_path):
    """In the mean, since rounding may decide whether a cell burns."""
    reference = Shot(simulate, tmp_path, "walls", frames=2)
    runs = reference.run, reference.simulate("--devices", slabs(API, 2))
    for name in reference.fields:
        cpu, other = (run.field(name, 2) for run in runs)
        assert np.abs(cpu - other).mean() <= 2e-3 * np.abs(cpu).mean(), name
    check_pictures(runs)


def test_grid_past_the_buffer_limit_is_refused_or_split(billow, tmp_path):
    listed = re.search(
        rf"^{API}:0 .* \d\.\d, work groups of \d+, buffers up to (\d+) MiB", billow("devices").stdout, re.M
    )
    (tmp_path / "cube.lua").write_text("return { domain = { size = {1, 1, 1} } }")
    limit = int(listed.group(1))
    if limit > 1024:
        pytest.skip("memory runs out first")
    options = ("check", "cube.lua", "--format", "none", "--resolution", round((limit * 2**18) ** (1 / 3)))
    message = billow(*options, "--devices", API, code=3).stderr
    assert f"has none over {limit} MiB" in message
    assert "would fit" in message
    billow(*options, "--devices", slabs(API, 2))


def test_runs_without_drivers(billow, simulate):
    bare = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"}
    assert f"{API}:" not in billow("devices", env=bare).stdout
    simulate("return { domain = { resolution = 8 } }", "--frames", "1", "--devices", "auto", env=bare)
    assert f"device {API} is missing" in billow("check", "scene.lua", "--devices", API, code=3, env=bare).stderr


def test_program_links_no_graphics_library(billow):
    assert not re.search(
        "libE?GL|glfw|libX11|libvulkan", billow(os.environ["BILLOW"], program=["readelf", "-d"]).stdout
    )
