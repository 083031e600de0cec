"""EXR layers, video, transparent PNGs and flipbooks."""

import json
import os
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image
from rooms import PERIODIC, room
from test_files import size_limit
from test_pictures import BARE, flame, light_of, within

EYE = "camera = { position = {0, 0.5, 3}, target = {0, 0.5, 0}, fov = 18.9246, orthographic = true }"


def stage(fields, rest="", look=BARE):
    return f"""return {{ domain = {{ size = {{1, 1, 1}}, resolution = 32, walls = {{ all = "slip" }} }},
        initial = {{ {fields} }}, look = {{ {look} }}, output = {{ size = {{64, 64}} }}, {EYE}, {rest} }}"""


def pixels(path):
    return np.asarray(Image.open(path), dtype=float)


def read_exr(path):
    """Of scan lines in ZIP blocks. Returns each channel by name."""
    data, place, header = path.read_bytes(), 8, {}
    while data[place]:
        name, kind, rest = data[place : place + 600].split(b"\0", 2)
        place += len(name) + len(kind) + 6 + (size := int.from_bytes(rest[:4], "little"))
        header[name] = data[place - size : place]
    width, height = np.array(struct.unpack("<4i", header[b"dataWindow"])[2:]) + 1
    row, listed = [], header[b"channels"]
    while listed[0]:
        name, listed = listed.split(b"\0", 1)
        row.append((name.decode(), {1: "<f2", 2: "<f4"}[listed[0]], width))
        listed = listed[16:]
    blocks = []
    for start in np.frombuffer(data, "<u8", -(-height // 16), place + 1).tolist():
        steps = np.frombuffer(zlib.decompress(data[start + 8 :]), np.uint8)
        blocks.append((np.cumsum(steps + np.uint8(128), dtype=np.uint8) + np.uint8(128)).reshape(2, -1).T.tobytes())
    rows = np.frombuffer(b"".join(blocks), row)
    return {name: rows[name] for name in rows.dtype.names}


def decode(path, layout, *options):
    line = ["ffmpeg", "-v", "error", *options, "-i", "file:" + str(path), "-f", "rawvideo", "-pix_fmt", layout, "-"]
    return subprocess.run(line, capture_output=True, check=True).stdout


def test_exr_is_the_picture_in_premultiplied_linear_halves(simulate):
    run = simulate(
        stage(f"density = {within(0.3, 0.05)}"), "--format", "png,exr", "--frames", 0, "--set", "look.exposure=1"
    )
    exr, png = read_exr(run.folder / "scene.0000.exr"), pixels(run.folder / "scene.0000.png")
    assert [exr[name].dtype for name in ("R", "A", "emission.R", "depth.Z")] == [np.float16] * 3 + [np.float32]
    assert np.abs(exr["A"] - png[..., 3] / 255).max() < 0.005
    solid = exr["A"] > 0.2
    assert np.allclose(exr["G"][solid] / exr["A"][solid], light_of(png[solid, 1]), rtol=0.04)
    assert not exr["emission.R"].any()
    green = np.frombuffer(decode(run.folder / "scene.0000.exr", "gbrapf32le"), "<f4").reshape(4, 64, 64)[0]
    assert np.allclose(green, exr["G"], atol=1e-6), "another reader agrees"


def test_exr_has_emission_and_depth_apart(simulate):
    fields = f"density = {within(0.15, 3, 0.25)}, {flame(x=-0.25)}"
    ball = "colliders = { { position = {0, 0.85, 0.3} } }, fire = {}"
    exr = read_exr(simulate(stage(fields, ball), "--format", "exr", "--frames", 0).folder / "scene.0000.exr")
    assert exr["emission.R"][32, 16] == pytest.approx(exr["R"][32, 16], rel=0.002)
    assert exr["emission.R"][32, 16] > exr["emission.B"][32, 16] + 0.5
    assert exr["A"][32, 16] == exr["emission.R"][32, 48] == 0 < exr["R"][32, 48]
    depths = [exr["depth.Z"][y - 2 : y + 2, x - 2 : x + 2].mean() for y, x in [(32, 16), (32, 48), (10, 32), (60, 4)]]
    assert depths == pytest.approx([3, 2.83, 2.6, 0], abs=0.03)


@pytest.mark.parametrize("rest", ["", "fire = {}"])
def test_png_has_no_dark_fringe(simulate, rest):
    look = f"{BARE}, sky = 1, color = 0.9, opacity = 10"
    soft = "density = function(x, y, z) return math.max(1 - 9 * (x * x + (y - 0.5) ^ 2 + z * z), 0) ^ 2 end"
    png = pixels(
        simulate(stage(soft, f"lights = {{}}, {rest}", look), "--format", "png", "--frames", 0).folder
        / "scene.0000.png"
    )
    edge, body = (png[..., 3] > 0) & (png[..., 3] < 30), png[..., 3] > 200
    assert edge.sum() > 50
    assert png[edge, :3].min() > 0.95 * png[body, :3].mean()


@pytest.mark.parametrize("backdrop", [0, 128, 255])
def test_smokeless_flame_shows_over_any_backdrop(simulate, backdrop):
    png = pixels(simulate(stage(flame(1000), "fire = {}"), "--format", "png", "--frames", 0).folder / "scene.0000.png")
    over = backdrop + (png[..., :3] - backdrop) * png[..., 3:] / 255
    assert np.abs(over[32, 32] - backdrop).max() > 80
    assert over[32, 32, 0] > over[32, 32, 2] + 80
    assert (over[2, 2] == backdrop).all()


# ---- Video ----

DRIFT = room(
    16,
    """initial = { velocity = {0.6, 0.3, 0},
        density = function(x, y, z) return (x + 0.2) ^ 2 + (y + 0.1) ^ 2 + z * z < 0.15 ^ 2 and 1 or 0 end },
    camera = { position = {0, 0, 3}, target = {0, 0, 0}, fov = 18.9246, orthographic = true },
    time = { frames = 8, fps = 12.5 }, output = { size = {65, 49}, flipbook = { size = 256 } }""",
    PERIODIC,
)


@pytest.mark.parametrize("formats", ["mp4", "mp4,png"])
@pytest.mark.parametrize("background", ["0.5,0.1,0.02", "transparent"])
def test_video_holds_the_pictures(simulate, formats, background):
    look = ["--set", f"look.background={background}"]
    run, stills = simulate(DRIFT, "--format", formats, *look), simulate(DRIFT, "--format", "png", *look)
    assert len(list(run.folder.iterdir())) == (2 if formats == "mp4" else 10)
    video = np.frombuffer(decode(run.folder / "scene.mp4", "rgb24"), np.uint8).reshape(8, 50, 66, 3)
    for frame in range(8):
        png = pixels(stills.folder / f"scene.{frame + 1:04d}.png")
        assert np.abs(video[frame, :48, :64] - (png[..., :3] * png[..., 3:] / 255)[:48, :64]).mean() < 3
    probe = [
        "ffprobe",
        "-v",
        "error",
        "-show_entries",
        "stream=r_frame_rate",
        "-of",
        "csv=p=0",
        run.folder / "scene.mp4",
    ]
    assert subprocess.run(probe, capture_output=True, text=True, check=True).stdout.strip() == "25/2"


def test_video_failures_are_named(billow, tmp_path):
    (tmp_path / "scene.lua").write_text(DRIFT)
    line = ["run", "scene.lua", "-o", "out", "--format", "mp4"]
    assert "package ffmpeg" in billow(*line, code=2, env={**os.environ, "PATH": "/nonexistent"}).stderr
    line += ["--frames", "1-40", "--size", "24x24", "--set", "look.background=transparent"]
    assert "cannot write" in billow(*line, code=4, preexec_fn=size_limit(100)).stderr
    fake = tmp_path / "ffmpeg"
    fake.write_text('#!/bin/sh\n[ "$1" = -version ] || { echo "No space left on device" >&2; exit 1; }\n')
    fake.chmod(0o755)
    assert "scene.mp4: No space left" in billow(*line, code=4, env={**os.environ, "PATH": str(tmp_path)}).stderr
    assert not any((tmp_path / "out").glob("*.mp4"))


def test_resumed_video_and_flipbook_are_whole(billow, simulate, tmp_path):
    whole = simulate(DRIFT, "--format", "mp4,flipbook").folder
    line = ["run", "scene.lua", "-o", "parts", "--format", "mp4,flipbook", "--devices", "cpu", "--resume"]
    billow(*line, "--frames", "1-6", "--checkpoint-every", 3)
    assert "resuming from parts/scene.0006" in billow(*line).stderr
    for name in ("scene.mp4", "scene.flipbook.png", "scene.flipbook.motion.png"):
        assert (tmp_path / "parts" / name).read_bytes() == (whole / name).read_bytes()


@pytest.mark.parametrize("name", ["a b", 'it\'s "so"', "100%d %s", "-y", "fumée", "pipe:1", "$(x);`y`"])
def test_any_name_works_everywhere(billow, tmp_path, name):
    (tmp_path / f"{name}.lua").write_text(f'param("note", "")\n{DRIFT}')
    scene = ["--frames", "1-2", "--set", f"note={name}", "--", f"{name}.lua"]
    billow("run", f"--output={name}", "--format", "png,exr,mp4,flipbook,vdb,npy", "--checkpoint-every", 2, *scene)
    manifest = json.loads((tmp_path / name / f"{name}.json").read_text())
    assert manifest["params"] == {"note": name}
    assert {*manifest["files"], f"{name}.json"} == {path.name for path in (tmp_path / name).iterdir()}
    assert len(decode(tmp_path / name / f"{name}.mp4", "gray")) == 2 * 66 * 50
    assert "resuming" in billow("run", f"--output={name}", "--resume", *scene).stderr
    billow("render", f"--from={name}", f"--output={name}/again", *scene)
    assert (tmp_path / name / "again" / f"{name}.0002.png").exists()
    billow("sweep", f"--output={name}/sweep", "--vary", f"note={name},{name}/..", *scene[:2], *scene[4:])
    variants = json.loads((tmp_path / name / "sweep" / f"{name}.sweep.json").read_text())["variants"]
    assert [variant["settings"]["note"] for variant in variants] == [name, f"{name}/.."]
    assert all((tmp_path / name / "sweep" / variant["folder"] / f"{name}.0002.png").exists() for variant in variants)


# ---- Flipbooks ----


def cells(run, sheet=""):
    """Indexed [cell, y, x, channel], left to right and then top to bottom."""
    book = json.loads((run.folder / "scene.flipbook.json").read_text())
    image = pixels(run.folder / f"scene.flipbook{sheet}.png")
    side = image.shape[1] // book["columns"]
    return image.reshape(book["rows"], side, book["columns"], side, 4).swapaxes(1, 2).reshape(-1, side, side, 4), book


def centres(alphas):
    return np.array([[np.average(place, weights=alpha) for place in np.indices(alpha.shape)] for alpha in alphas])


def test_cells_go_in_reading_order_on_a_power_of_two(simulate):
    run = simulate(DRIFT, "--format", "flipbook", "--frames", "1-6")
    assert Image.open(run.folder / "scene.flipbook.png").size == (256, 128)
    sheet, book = cells(run)
    assert (book["columns"], book["rows"], book["frames"], book["fps"]) == (4, 2, 6, 12.5)
    assert np.allclose(np.diff(centres(sheet[:6, ..., 3]), axis=0), np.array([-0.3, 0.6]) * 64 / 12.5, atol=0.3)
    assert not sheet[6:, ..., 3].any()
    assert sheet[:6, ..., :3].max(axis=3).min() > 40, "clear texels have the smoke's colour"


def test_cell_borders_are_clear(simulate):
    run = simulate(DRIFT, "--format", "flipbook", "--set", "initial.density=1", "--set", "output.flipbook.border=3")
    for name in ("", ".positive"):
        alpha = cells(run, name)[0][..., 3]
        assert (alpha[:, 8:-8, 8:-8] == 255).all()
        assert alpha.sum() == alpha[:, 3:-3, 3:-3].sum()


@pytest.mark.parametrize("gap", [1, 2])
@pytest.mark.parametrize("orthographic", ["true", "false"])
def test_motion_vectors_lead_to_the_next_cell(simulate, orthographic, gap):
    run = simulate(
        DRIFT, "--format", "flipbook", "--frames", f"1-7x{gap}", "--set", f"camera.orthographic={orthographic}"
    )
    (motion, book), alpha = cells(run, ".motion"), cells(run)[0][..., 3]
    vector = np.average(motion[1, ..., :2].reshape(-1, 2), axis=0, weights=alpha[1].ravel()) / 255 * 2 - 1
    down, right = np.diff(centres(alpha[1:3]), axis=0)[0] / alpha.shape[1]
    assert vector * book["motion_scale"] == pytest.approx([right, -down], rel=0.08)


def test_loop_has_no_seam(simulate):
    def jumps(loop):
        sheet, book = cells(
            simulate(DRIFT, "--format", "flipbook", "--frames", "1-12", "--set", f"output.flipbook.loop={loop}")
        )
        assert book["frames"] == 12 - loop
        alpha = sheet[: book["frames"], ..., 3]
        return np.abs(alpha - np.roll(alpha, 1, axis=0)).mean(axis=(1, 2))

    assert jumps(0)[0] > 3 * jumps(0)[1:].max()
    assert jumps(4)[0] < 1.3 * jumps(4)[1:].max() < 2 * jumps(0)[1:].max()


def test_six_way_lighting_is_packed_as_unity_takes_it(simulate):
    """From the side, so that the directions are the picture's and not the world's."""
    scene = stage(f"density = {within(0.25, 0.4, y=0.4)}, {flame(radius=0.06, y=0.85)}", "fire = {}")
    run = simulate(
        scene,
        "--format",
        "flipbook",
        "--frames",
        0,
        "--set",
        "output.flipbook.size=64",
        "--set",
        "camera.position=3,0.5,0",
    )
    positive, negative = (cells(run, name)[0][0] for name in (".positive", ".negative"))
    middle, left, right, top, bottom = (38, 32), (38, 20), (38, 44), (26, 32), (50, 32)
    assert positive[right][0] > positive[left][0] + 60 < negative[left][0] > negative[right][0] + 60
    assert positive[top][1] > positive[bottom][1] + 60 < negative[bottom][1] > negative[top][1] + 60
    assert negative[middle][2] > positive[middle][2] + 60
    assert (positive[middle][3], positive[10, 32, 3]) == (255, 0)
    assert (negative[middle][3], negative[..., 3].max()) == (0, 255)
    assert negative[10, 32, 3] > 128


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("size=300", "size must be a power of two"),
        ("loop=5", "twice as many frames"),
        ("columns=64", "a cell needs 12"),
    ],
)
def test_impossible_flipbook_is_refused(billow, tmp_path, setting, message):
    (tmp_path / "scene.lua").write_text(DRIFT)
    assert (
        message
        in billow("check", "scene.lua", "--format", "flipbook", "--set", f"output.flipbook.{setting}", code=2).stderr
    )
