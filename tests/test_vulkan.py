"""Vulkan's adapters and failures, which faulty_vulkan.c makes up. BILLOW_FAULTY_VULKAN is the program with that."""

import os

import numpy as np
import pytest

SCENE = """return { domain = { size = {1, 1, 1}, resolution = 8 }, time = { frames = 400 },
    emitters = { { shape = sphere(0.2), position = {0, 0.3, 0}, density = 4, temperature = 200 } } }"""


def faulty(fault):
    return ["env", f"VULKAN_FAULT={fault}", "CUDA_VISIBLE_DEVICES=", os.environ["BILLOW_FAULTY_VULKAN"]]


@pytest.fixture
def failure(billow, tmp_path):
    """The message of a run that exits 3."""
    (tmp_path / "scene.lua").write_text(SCENE)
    return lambda fault, *args: (
        billow("run", "scene.lua", "--format", "npy", *args, program=faulty(fault), code=3).stderr
    )


def test_validation_layers_are_on(billow):
    log = billow("devices", env={**os.environ, "VK_LOADER_DEBUG": "layer"}).stderr
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in log


@pytest.mark.parametrize("devices", ["vulkan:0", "vulkan:0,vulkan:0", "cpu,vulkan:0"])
def test_lost_device_ends_the_run_and_keeps_its_frames(failure, tmp_path, devices):
    assert "vulkan:0 was lost" in failure("lost 2000", "--devices", devices)
    assert np.load(tmp_path / "out/scene/scene.density.0001.npy").max() > 0


@pytest.mark.parametrize("allocation", [1, 4, 5, 30])
def test_exhausted_memory_is_named(failure, allocation):
    assert "vulkan:0 is out of memory" in failure(f"full {allocation}", "--devices", "vulkan:0")


def test_grid_past_the_limits_is_refused(failure):
    assert "would fit" in failure("", "--devices", "vulkan", "--resolution", "4000")
    assert "at most 4 work groups" in failure("few", "--devices", "vulkan")


def test_work_groups_follow_the_limits(billow, simulate):
    assert "work groups of 128" in billow("devices", program=faulty("narrow")).stdout
    narrow = simulate(SCENE, "--frames", "2", "--devices", "vulkan", program=faulty("narrow"))
    cpu = simulate(SCENE, "--frames", "2", "--devices", "cpu")
    assert np.allclose(narrow.field("v", 2), cpu.field("v", 2), atol=1e-4)


def test_old_adapter_is_listed_but_refused(billow, failure):
    assert "lacks Vulkan 1.2" in billow("devices", program=faulty("old")).stdout
    assert "lacks Vulkan 1.2" in failure("old", "--devices", "vulkan:0")


def test_auto_takes_a_real_gpu_and_never_software(billow, tmp_path):
    (tmp_path / "scene.lua").write_text(SCENE)
    assert "vulkan:0" in billow("check", "scene.lua", program=faulty("real")).stdout
    for fault in "software", "old":
        assert "vulkan" not in billow("check", "scene.lua", program=faulty(fault)).stdout
