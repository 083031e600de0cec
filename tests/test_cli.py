"""The billow program: usage, exit codes, progress and signals."""

import contextlib
import json
import os
import pty
import re
import shutil
import signal
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM

SCENE = """
local heat = param("heat", 50, { min = 0, max = 1000 })
return {
  domain = { size = {1, 2, 1}, resolution = 16 },
  time = { frames = 3 },
  emitters = { { shape = sphere(0.25), position = {0, 0.4, 0}, density = 4, temperature = heat } },
  output = { size = {32, 24} },
}
"""


@pytest.fixture(autouse=True)
def scene(tmp_path):
    (tmp_path / "scene.lua").write_text(SCENE)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def manifest(tmp_path):
    return json.loads((tmp_path / "out/scene/scene.json").read_text())


def only_message(done):
    """A failure before the first frame prints one line and nothing else."""
    assert done.stdout == ""
    assert re.fullmatch(r"billow: .+\n", done.stderr), done.stderr
    return done.stderr


def test_version_is_the_manifests(billow, tmp_path):
    billow("run", "scene.lua", "--format", "none")
    assert re.fullmatch(r"\d+\.\d+\.\d+", manifest(tmp_path)["version"])
    assert billow("--version").stdout == f"billow {manifest(tmp_path)['version']}\n"


@pytest.mark.parametrize(
    ("command", "listed", "unlisted"),
    [
        ("run", "--frames", "--json"),
        ("view", "--paused", "--frames"),
        ("check", "--set", "--profile"),
        ("devices", "--help", "--size"),
        ("bench", "--json", "--frames"),
    ],
)
def test_help_lists_each_command_and_its_own_options(billow, command, listed, unlisted):
    assert re.search(rf"^  {command} ", billow("--help").stdout, re.MULTILINE)
    text = billow(command, "--help").stdout
    assert text.startswith(f"Usage: billow {command} ")
    assert listed in text
    assert unlisted not in text


def test_view_without_the_viewer_names_its_packages(billow, tmp_path):
    alone = [shutil.copy(PROGRAM, tmp_path)]
    assert "--paused" in billow("view", "--help", program=alone).stdout
    assert "libimgui-dev" in only_message(billow("view", "scene.lua", code=2, program=alone))


def test_program_needs_no_window_libraries():
    needed = subprocess.run(["readelf", "--dynamic", PROGRAM], capture_output=True, text=True, check=True).stdout
    assert not re.search(r"lib(glfw|X11|E?GL|OpenGL)", needed)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("", "missing command"),
        ("smoke", "unknown command 'smoke'"),
        ("--smoke", "unknown option '--smoke'"),
        ("run", "missing SCENE"),
        ("run scene.lua other.lua", "unexpected argument 'other.lua'"),
        ("devices cpu", "unexpected argument 'cpu'"),
        ("run scene.lua --smoke", "unknown option '--smoke'"),
        ("run scene.lua -xy", "unknown option '-xy'"),
        ("run scene.lua --json", "unknown option '--json'"),
        ("devices -o out", "unknown option '-o'"),
        ("run scene.lua --frames", "--frames needs a value"),
        ("run scene.lua --devices=", "--devices needs a value"),
        ("run scene.lua --overwrite=yes", "--overwrite takes no value"),
    ],
)
def test_bad_usage(billow, tmp_path, line, complaint):
    assert complaint in only_message(billow(*line.split(), code=2))
    assert names(tmp_path) == ["scene.lua"]


BAD_VALUES = {
    "--frames": ["5-2", "1,", ",1", "-1", "1-", "1-9x0", "3x2", "1.5", "1 2", "1000001", "1-99999999999999999999"],
    "--first-number": ["-1", "one", "4294967297"],
    "--resolution": ["3", "16.5", "1e2", "99999999"],
    "--size": ["64", "64x", "0x10", "64x48x2", "64,48", "99999x10"],
    "--format": ["gif", "png,", "png,gif"],
    "--threads": ["0", "many"],
    "--set": ["heat", "=3"],
}


@pytest.mark.parametrize(("option", "value"), [(key, value) for key in BAD_VALUES for value in BAD_VALUES[key]])
def test_bad_value_names_its_option(billow, option, value):
    assert option in only_message(billow("run", "scene.lua", option, value, code=2))


@pytest.mark.parametrize("command", ["run", "check"])
class TestRefusals:
    @pytest.fixture(autouse=True)
    def nothing_is_written(self, tmp_path):
        yield
        assert names(tmp_path) == ["scene.lua"]

    def test_missing_scene(self, billow, command):
        assert "absent.lua" in only_message(billow(command, "absent.lua", code=2))

    def test_misspelt_key(self, billow, tmp_path, command):
        (tmp_path / "scene.lua").write_text("return { fluid = { bouyancy = 1 } }")
        message = only_message(billow(command, "scene.lua", code=2))
        assert all(word in message for word in ["scene.lua", "fluid.bouyancy", "buoyancy"])

    def test_unknown_setting(self, billow, command):
        assert "haet" in only_message(billow(command, "scene.lua", "--set", "haet=1", code=2))

    def test_missing_device(self, billow, command):
        assert "cuda:63" in only_message(billow(command, "scene.lua", "--devices", "cuda:63", code=3))

    def test_grid_too_big_names_one_that_fits(self, billow, command):
        done = billow(command, "scene.lua", "--resolution", 16000, "--devices", "cpu", code=3, timeout=10)
        fitting = int(re.findall(r"resolution\D*(\d+)", only_message(done))[-1])
        # With a margin, since free memory changes from one moment to the next.
        billow("check", "scene.lua", "--resolution", int(0.9 * fitting), "--devices", "cpu")
        billow("check", "scene.lua", "--resolution", int(1.3 * fitting), "--devices", "cpu", code=3)


def test_new_copies_a_scene_and_never_replaces_one(billow, tmp_path):
    assert re.search(r"^campfire +\w", billow("new").stdout, re.MULTILINE)
    billow("new", "rings", "-o", "my rings.lua")
    billow("check", "my rings.lua", "--resolution", 32)
    (tmp_path / "rings.lua").write_text("mine")
    assert "exists" in only_message(billow("new", "rings", code=2))
    assert (tmp_path / "rings.lua").read_text() == "mine"
    assert "bonfire" in only_message(billow("new", "bonfire", code=2))
    assert "No such file" in only_message(billow("new", "rings", "-o", "absent/rings.lua", code=4))


def test_devices_lists_the_cpu(billow):
    assert re.search(r"^cpu +\S.*\n +memory [\d.]+ .iB", billow("devices").stdout, re.MULTILINE)


def test_check_describes_the_run_and_writes_nothing(billow, tmp_path):
    line = "check scene.lua --resolution 64 --devices cpu,cpu --size 640x360 --format png,npy --frames 2-9x3"
    text = billow(*line.split(), "--set", "heat=75", "--first-number", 1001).stdout
    for expected in ["32 x 64 x 32", "heat = 75", "640x360", "3 frames", "scene.1002.png", "scene.density.1002.npy"]:
        assert expected in text
    assert re.findall(r"device +cpu .*planes (\d+) to (\d+)", text) == [("0", "15"), ("16", "31")]
    assert re.search(r"memory +[\d.]+ MiB", text)
    assert names(tmp_path) == ["scene.lua"]


def test_preroll_and_speed_set_each_frames_time(billow, simulate):
    timing = ["--set", "time.preroll=0.5", "--set", "time.speed=0.25", "--set", "time.fps=10"]
    assert "frame f is at 0.5 + 0.25 x f / 10 s" in billow("check", "scene.lua", "--devices", "cpu", *timing).stdout
    run = simulate("return { domain = { resolution = 8 } }", "--frames", "0,2", *timing)
    assert run.series("time") == pytest.approx([0.5, 0.525, 0.55])


def test_run_defaults_to_every_frame_as_png_and_names_its_device(billow, tmp_path):
    done = billow("run", "scene.lua")
    assert names(tmp_path / "out/scene") == ["scene.0001.png", "scene.0002.png", "scene.0003.png", "scene.json"]
    assert done.stdout == ""
    assert re.search(rf"^device +{manifest(tmp_path)['devices'][0]} ", done.stderr, re.MULTILINE)


@pytest.mark.parametrize(
    ("frames", "written", "listed"),
    [
        ("0", [0], [0]),
        ("2", [2], [1, 2]),
        ("4-9x2,0,4,1-2", [0, 1, 2, 4, 6, 8], list(range(9))),
    ],
)
def test_frames_chooses_what_is_written(billow, tmp_path, frames, written, listed):
    billow("run", "scene.lua", "--frames", frames)
    assert names(tmp_path / "out/scene") == [f"scene.{frame:04d}.png" for frame in written] + ["scene.json"]
    assert [entry["frame"] for entry in manifest(tmp_path)["frames"]] == listed


def test_first_number_shifts_names_only(billow, tmp_path):
    billow("run", "scene.lua", "--frames", "0-2", "--first-number", 9999)
    assert names(tmp_path / "out/scene") == ["scene.10000.png", "scene.9998.png", "scene.9999.png", "scene.json"]
    assert [entry["frame"] for entry in manifest(tmp_path)["frames"]] == [0, 1, 2]


def test_settings_reach_the_scene(simulate):
    run = simulate(SCENE, "--resolution", 12, "--set", "heat=80", "--set", "time.fps=50", "--threads", 1)
    assert (run.manifest["cells"], run.manifest["fps"], run.manifest["params"]) == ([6, 12, 6], 50, {"heat": 80})
    assert run.field("temperature", 1).max() == pytest.approx(80, rel=0.1)


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_settings_file_applies_in_its_place(billow, tmp_path, start, newline):
    lines = ["heat=60", "", "  # time.fps=1", "time.fps=50", "domain.resolution=8"]
    (tmp_path / "tuned").write_bytes((start + newline.join(lines)).encode())
    billow("run", "scene.lua", "--set", "time.fps=10", "--settings", "tuned", "--resolution", 12)
    record = manifest(tmp_path)
    assert (record["cells"], record["fps"], record["params"]) == ([6, 12, 6], 50, {"heat": 60})


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "cannot read"),
        (b"heat=1\nheat 2\n", "tuned.txt:2"),
        (b"heat=1\r\nheat 2\r\n", "tuned.txt:2"),
        (b"haet=1", "haet"),
        (b"fluid.fade=-1", "fluid.fade"),
        ("heat=1".encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_settings_file_is_named(billow, tmp_path, command, content, complaint):
    if content:
        (tmp_path / "tuned.txt").write_bytes(content)
    message = only_message(billow(command, "scene.lua", "--settings", "tuned.txt", code=2))
    assert "tuned.txt" in message
    assert complaint in message


@pytest.mark.parametrize("name", ["two words", 'it\'s "so"', "100%s%n%04d", "-dash", "fumée", "v1.2", "caf\udce9"])
def test_odd_names(billow, tmp_path, name):
    (tmp_path / f"{name}.lua").write_text(SCENE)
    for frame in [1, 2]:
        billow("run", "--frames", frame, "-o", f"{name}/{name}", "--", f"{name}.lua", errors="replace")
    folder = tmp_path / name / name
    assert names(folder) == [f"{name}.0001.png", f"{name}.0002.png", f"{name}.json"]
    assert len(json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))["files"]) == 2


def test_blow_up_exits_5_and_keeps_earlier_frames(billow, tmp_path):
    text = SCENE.replace("time =", "fluid = { buoyancy = function(t) return t < 0.1 and 0 or 1e30 end }, time =")
    (tmp_path / "scene.lua").write_text(text)
    done = billow("run", "scene.lua", "--frames", "1-9", code=5)
    assert done.stderr.count("billow: ") == 1
    frames = [entry["frame"] for entry in manifest(tmp_path)["frames"]]
    assert frames in ([1, 2], [1, 2, 3])
    assert manifest(tmp_path)["files"] == [f"scene.{frame:04d}.png" for frame in frames]


def test_progress_is_plain_lines_in_a_log(billow):
    log = billow("run", "scene.lua").stderr
    assert re.search(r"^frame 1/3, .+ left$", log, re.MULTILINE)
    assert re.search(r"^wrote 3 frames to out/scene in ", log, re.MULTILINE)
    assert "\033" not in log


def test_progress_is_a_bar_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run([PROGRAM, "run", "scene.lua"], cwd=tmp_path, stderr=terminal, env=environment, check=True)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert re.search(rb"\r\[#{10}-{20}\] frame 1/3, [^\n]+ left", shown)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_stops_after_a_whole_frame(tmp_path, number):
    line = [PROGRAM, "run", "scene.lua", "--frames", "1-10000", "--format", "npy"]
    with subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(text for text in process.stderr if text.startswith("frame "))
        process.send_signal(number)
        process.send_signal(number)
        log = process.stderr.read()
    assert process.returncode == -number

    last = int(re.search(r"stopped after frame (\d+) of 10000", log)[1])
    folder, record = tmp_path / "out/scene", manifest(tmp_path)
    assert [entry["frame"] for entry in record["frames"]] == list(range(1, last + 1))
    assert len(record["files"]) == 5 * last + 1, "and a checkpoint"
    assert names(folder) == sorted([*record["files"], "scene.json"])
    assert np.load(folder / f"scene.w.{last:04d}.npy").shape == (9, 16, 8)
