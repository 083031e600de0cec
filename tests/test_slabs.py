"""Several distinct GPUs, played by a double of the CUDA runtime, with slabs held up at random."""

import json
import re

import pytest
from comparison import Reference, Shot, slabs

# Thick enough that slabs have interiors to work on while halos travel.
DEEP = "size = {0.4, 0.9, 2.25}, resolution = 45"
DOMAINS = {"open": DEEP, "periodic": DEEP + ', walls = { all = "periodic" }'}
FOUR = "cuda:0,cuda:1,cuda:2,cuda:3"


def copies(run):
    report = re.search(r"double: (.*)", run.messages).group(1)
    return {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", report)}


@pytest.fixture(params=DOMAINS)
def reference(simulate, request):
    return Reference(simulate, DOMAINS[request.param], frames=2)


def test_peers_copy_directly_each_on_its_own_thread(reference, double):
    made = copies(reference.check(FOUR, program=double(DOUBLE_PEERS=1)))
    assert made["peer"] > 0
    assert made["staged"] == 0
    assert made["graphs"] > 0
    assert made["threads"] == 4


def test_devices_without_peer_access_stage_their_copies(reference, double):
    made = copies(reference.check("cuda:2,cuda:0,cuda:1", program=double()))
    assert made["peer"] == 0
    assert made["staged"] > 0


def test_uneven_repeated_and_mixed_devices(reference, double):
    program = double("900:300,900:1000,900:100", DOUBLE_PEERS=1)
    reference.check("cuda:0,cuda:1,cuda:1,cpu,cuda:2,cuda:0", "--threads", "1", program=program)


def test_cpu_slabs_in_any_order(reference, double):
    for settings in ({}, {"BILLOW_HALOS": "staged"}):
        reference.check(slabs("cpu", 3), "--threads", "1", program=double(**settings))
    reference.check(slabs("cpu", 8), "--threads", "1", program=double())


@pytest.mark.parametrize(("name", "peers"), [("sealed", 0), ("periodic", 1)])
def test_shots_on_several_devices(simulate, tmp_path, double, name, peers):
    Shot(simulate, tmp_path, name, frames=1).check("cuda:0,cuda:1,cuda:2", program=double(DOUBLE_PEERS=peers))


@pytest.mark.parametrize("launch", [1, 40, 300, 1500])
@pytest.mark.parametrize("peers", [0, 1])
def test_a_failing_device_ends_the_run(billow, tmp_path, double, launch, peers):
    (tmp_path / "scene.lua").write_text(
        "return { domain = { resolution = 16 }, emitters = { { position = {0, 0.3, 0}, temperature = 200 } } }"
    )
    program = double(DOUBLE_FAIL=f"1:{launch}", DOUBLE_PEERS=peers)
    options = ("--devices", "cuda:0,cuda:1,cpu", "--threads", "1", "--size", "16x16", "--format", "png,npy")
    messages = billow("run", "scene.lua", *options, program=program, code=3).stderr
    assert re.findall("billow: .*", messages) == ["billow: cuda:1 failed: unspecified launch failure"]


@pytest.fixture
def plan(billow, tmp_path, double):
    """The split that `check` prints, as (device, planes, bytes), or the refusal."""

    def check(gpus, resolution, *args, code=0):
        (tmp_path / "cube.lua").write_text("return { domain = { size = {1, 1, 1} } }")
        done = billow("check", "cube.lua", "--resolution", resolution, *args, program=double(gpus), code=code)
        lines = re.findall(r"device +(\S+) .*planes (\d+) to (\d+), ([\d.]+) ([MG])iB", done.stdout)
        split = [(d, int(b) - int(a) + 1, float(n) * (2**20 if unit == "M" else 2**30)) for d, a, b, n, unit in lines]
        return done.stderr if code else split

    return check


H100 = "80000:3350,"


def test_slabs_follow_speed(plan):
    split = plan("80000:3000,80000:1000", 512, "--devices", "cuda")
    assert [planes for _, planes, _ in split] == [384, 128]
    split = plan(H100 * 2, 512, "--devices", "cuda:0,cuda:0,cuda:1")
    assert [planes for _, planes, _ in split] == [128, 128, 256]


def test_slabs_follow_memory(plan):
    (_, _, small), (_, _, large) = plan("2000:3000,80000:1000", 512, "--devices", "cuda")
    assert 1500 * 2**20 < small < 2000 * 2**20 < large


@pytest.mark.parametrize("count", [2, 4, 8])
def test_memory_a_device_falls_with_their_number(plan, count):
    [(_, _, alone)] = plan(H100, 960)
    assert max(size for _, _, size in plan(H100 * count, 960, "--devices", "cuda")) < 1.15 * alone / count


def test_four_slabs_need_at_most_a_fifth_more_memory(plan):
    [(_, _, alone)] = plan(H100, 512, "--size", "1920x1080")
    split = plan(H100, 512, "--size", "1920x1080", "--devices", slabs("cuda:0", 4))
    assert sum(size for _, _, size in split) <= 1.2 * alone


def test_auto_takes_more_gpus_only_for_speed_or_memory(plan):
    assert len(plan(H100 * 4, 128)) == 1
    assert len(plan(H100 * 4, 768)) == 4
    assert len(plan("150:3350," * 4, 128, "--format", "none")) == 2
    assert len(plan(H100 + "80000:100", 512)) == 1, "a slow card is not worth its halos"


def test_grid_too_big_for_one_card_runs_on_several(plan, billow, tmp_path, double):
    gpus, options = "24:1000," * 3, ("--format", "none", "--frames", "1")
    assert "would fit" in plan(gpus, 64, "--devices", "cuda:0", *options, code=3)
    billow("run", "cube.lua", "--resolution", 64, *options, program=double(gpus))
    assert json.loads((tmp_path / "out/cube/cube.json").read_text())["devices"] == ["cuda:0", "cuda:1"]
    fits = int(re.search(r"resolution (\d+)", plan(gpus, 500, *options, code=3)).group(1))
    assert len(plan(gpus, fits, *options)) == 3
