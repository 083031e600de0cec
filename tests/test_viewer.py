"""The real window, driven through an X server."""

import math
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM
from desktop import DEADLINE, Viewer, difference, wait_for
from PIL import Image

pytestmark = [
    pytest.mark.skipif(not Path(PROGRAM).with_name("billow-view").exists(), reason="built without the viewer"),
    pytest.mark.skipif(
        not all(map(shutil.which, ["Xvfb", "xdotool", "xprop"])),
        reason="without the viewer's test tools: xvfb, xdotool and x11-utils",
    ),
]

SCENE = """
local glow = param("glow", 2, { min = 0, max = 20 })
return {
  domain = { size = {1, 1, 1}, resolution = 20 },
  time = { frames = 5000 },
  initial = { velocity = {0, 0.05 * glow, 0} },
  emitters = { { shape = sphere(0.12), position = {-0.2, 0.2, 0}, density = 6, temperature = 200 } },
  colliders = { { shape = sphere(0.1), position = {0.25, 0.5, 0}, color = {0, 0.9, 0} } },
  camera = { position = {0, 0.5, 2.5}, target = {0, 0.5, 0} },
  lights = { sun{ direction = {0.2, -0.5, -1}, intensity = glow } },
  output = { size = {158, 101} },
}
"""
SHORT_SCENE = SCENE.replace("5000", "6")
COMMON = ["scene.lua", "--devices", "cpu", "--threads", 1]

# The layout at 960x540. The picture fills the viewport, at four times the output's size.
VIEWPORT = (0, 80, 632, 484)
BELOW_MESSAGES = (0, 230, 632, 484)
BANNER = (20, 100, 612, 160)
LEGEND_BAR = (28, 428, 248, 436)
GLOW_SLIDER_END, GLOW_RESET = (930, 128), (750, 128)
EMPTY_SKY = (560, 250)
TRACK_MIDDLE = (452, 504)
PIXELS_A_METRE = 404 / (2 * np.tan(np.radians(15))) / 2.5
BALL = (round(316 + 0.25 * PIXELS_A_METRE), 282)
ACCENT = (245, 164, 93)
ALARM = (143, 42, 48)


@pytest.fixture(scope="module")
def display():
    line = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


@pytest.fixture(autouse=True)
def scene(tmp_path):
    path = tmp_path / "scene.lua"
    path.write_text(SCENE)
    return path


@pytest.fixture
def view(display, tmp_path):
    """Opens a viewer, by default paused at `frame`. One that is still open at the end must quit cleanly."""
    viewers = []

    def start(*args, frame=0):
        paused = [] if frame is None else ["--paused"]
        viewers.append(viewer := Viewer(display, tmp_path, [*COMMON, "--window", "960x540", *paused, *args]))
        viewer.find_window()
        if frame is not None:
            viewer.until_paused(0)
        if frame:
            viewer.keys(*["Right"] * frame)
            viewer.until_paused(frame)
        return viewer

    yield start
    for viewer in viewers:
        try:
            if viewer.process.poll() is None:
                viewer.release()
                viewer.quit()
        finally:
            viewer.kill()


def count(pixels, color):
    return (np.abs(pixels - color).max(axis=2) < 12).sum()


def ball_place(pixels):
    """The middle of what is green in the viewport."""
    rows, columns = np.nonzero(pixels[..., 1] > 40 + np.maximum(pixels[..., 0], pixels[..., 2]))
    return (VIEWPORT[0] + columns.mean(), VIEWPORT[1] + rows.mean()) if rows.size else (np.nan, np.nan)


def ball_is_at(pixels, *place):
    return math.dist(ball_place(pixels), place) < 4


def picture(path):
    wait_for(path.exists, path.name)
    return np.asarray(Image.open(path), dtype=int)


def save(viewer, path):
    viewer.keys("ctrl+s")
    wait_for(path.exists, path.name)
    return dict(line.split("=") for line in path.read_text().splitlines() if not line.startswith("#"))


def vector(text):
    return np.array(text.split(","), dtype=float)


def raise_glow(viewer, scale=1):
    box = tuple(scale * edge for edge in BELOW_MESSAGES)
    before = viewer.pixels(box).mean()
    viewer.click(*(scale * place for place in GLOW_SLIDER_END))
    viewer.until_pixels(box, lambda now: now.mean() > before + 5, "more light")


def drag_camera(viewer, button):
    """Keeps moving, since the moves before the window has seen the press count for nothing."""
    viewer.press(*EMPTY_SKY, button)
    wait_for(lambda: viewer.xdotool("mousemove_relative", "--", 0, -1) or "*" in viewer.title(), "an edit")
    viewer.xdotool("mousemove_relative", "--", -90, 0)
    viewer.until_pixels(VIEWPORT, lambda now: ball_place(now)[0] < BALL[0] - 4, "the ball to move")
    viewer.release(button)


def test_no_display_points_to_run(billow):
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {"XDG_RUNTIME_DIR": ""}
    assert re.search(r"^billow: .*no display.*billow run.*\n$", billow("view", *COMMON, code=3, env=headless).stderr)
    assert "glwo" in billow("view", *COMMON, "--set", "glwo=1", code=2, env=headless).stderr


def test_play_pause_step_and_restart(view):
    viewer = view(frame=None)
    start = time.monotonic()
    viewer.until_title(r"frame \d\d+, playing")
    viewer.keys("space")
    frame = viewer.until_paused()
    assert frame <= 24 * (time.monotonic() - start + 1), "faster than real time"
    paused = viewer.pixels(VIEWPORT)

    viewer.keys("Right")
    viewer.until_paused(frame + 1)
    assert difference(viewer.pixels(VIEWPORT), paused) > 0
    viewer.keys("Left")
    viewer.until_paused(frame)
    assert difference(viewer.pixels(VIEWPORT), paused) == 0
    viewer.keys("r")
    viewer.until_paused(0)
    assert difference(viewer.pixels(VIEWPORT), paused) > 0.2


def test_timeline_goes_to_a_frame_and_then_idles(view):
    viewer = view("--set", "time.frames=20")
    viewer.click(*TRACK_MIDDLE)
    viewer.until_paused(10)

    def ticks():
        return sum(map(int, Path(f"/proc/{viewer.process.pid}/stat").read_text().split()[13:15]))

    def idles():
        before = ticks()
        time.sleep(0.5)
        return ticks() - before <= 1

    wait_for(idles, "the viewer to idle")


def test_orbit_and_back(view, tmp_path):
    viewer = view()
    before = viewer.pixels(BELOW_MESSAGES)
    drag_camera(viewer, 1)
    settings = save(viewer, tmp_path / "scene.settings")
    position, target = vector(settings["camera.position"]), vector(settings["camera.target"])
    assert target == pytest.approx([0, 0.5, 0])
    assert np.linalg.norm(position - target) == pytest.approx(2.5)
    assert position[0] > 1
    viewer.keys("c")
    viewer.until_like(BELOW_MESSAGES, before)


def test_pan_zoom_and_frame_all(view, tmp_path):
    viewer = view()
    viewer.click(*EMPTY_SKY, button=5)
    farther = (316 + 0.88 * 0.25 * PIXELS_A_METRE, BALL[1])
    viewer.until_pixels(VIEWPORT, lambda now: ball_is_at(now, *farther), "the zoom")
    viewer.keys("c")
    viewer.until_pixels(VIEWPORT, lambda now: ball_is_at(now, *BALL), "the scene's camera")
    assert save(viewer, tmp_path / "scene.settings") == {}
    viewer.until_title(r"lua - ")

    drag_camera(viewer, 3)
    viewer.keys("f")
    fitted = 0.25 * PIXELS_A_METRE * 2.5 / (np.sqrt(0.75) / np.sin(np.radians(15)))
    viewer.until_pixels(VIEWPORT, lambda now: ball_is_at(now, 316 + fitted, BALL[1]), "the whole domain")


def test_slider_acts_live_and_resets(view):
    viewer = view(frame=3)
    before = viewer.pixels(VIEWPORT)
    raise_glow(viewer)
    viewer.until_paused(3)
    viewer.click(*GLOW_RESET)
    viewer.until_like(VIEWPORT, before)


def test_dragged_collider_follows_the_mouse(view, tmp_path):
    viewer = view(frame=2)
    assert ball_is_at(viewer.pixels(VIEWPORT), *BALL)
    viewer.press(*BALL)
    viewer.until_pixels(VIEWPORT, lambda now: count(now, ACCENT) > 50, "the selection's outline")
    goal = (BALL[0] - 60, BALL[1] - 45)
    viewer.xdotool("mousemove", *goal)
    viewer.until_pixels(VIEWPORT, lambda now: ball_is_at(now, *goal), "the ball to follow")
    viewer.release()
    viewer.until_paused(2)
    position = vector(save(viewer, tmp_path / "scene.settings")["colliders.1.position"])
    assert position == pytest.approx([0.25 - 60 / PIXELS_A_METRE, 0.5 + 45 / PIXELS_A_METRE, 0], abs=1e-4)


def test_mesh_is_dragged_under_parallel_rays(view, scene, tmp_path):
    """It lies nearer than the target, and off its own origin."""
    mesh = tmp_path / "card.obj"
    mesh.write_text("v 0.3 -0.2 0\nv 0.7 -0.2 0\nv 0.7 0.2 0\nv 0.3 0.2 0\nf 1 2 3 4\n")
    card = 'mesh("card.obj"), scale = 0.5, position = {0, 0.5, 0.4}'
    scene.write_text(SCENE.replace("sphere(0.1), position = {0.25, 0.5, 0}", card))
    viewer = view("--set", "camera.orthographic=true")
    assert ball_is_at(viewer.pixels(VIEWPORT), *BALL)
    viewer.press(BALL[0] + 25, BALL[1])
    viewer.until_pixels(VIEWPORT, lambda now: count(now, ACCENT) > 50, "the selection's outline")
    goal = (BALL[0] - 60, BALL[1] - 45)
    viewer.xdotool("mousemove", goal[0] + 25, goal[1])
    viewer.until_pixels(VIEWPORT, lambda now: ball_is_at(now, *goal), "the card to follow")
    viewer.release()
    position = vector(save(viewer, tmp_path / "scene.settings")["colliders.1.position"])
    assert position == pytest.approx([-60 / PIXELS_A_METRE, 0.5 + 45 / PIXELS_A_METRE, 0.4], abs=1e-4)

    # The last good text still finds its mesh.
    scene.write_text("oops")
    viewer.until_title("paused, error")
    viewer.keys("r", "Right")
    viewer.until_title("frame 1, paused, error")
    viewer.click(goal[0] + 200, goal[1] + 150)
    viewer.until_pixels(VIEWPORT, lambda now: count(now, ACCENT) < 10, "the outline to go")
    viewer.press(*goal)
    viewer.until_pixels(VIEWPORT, lambda now: count(now, ACCENT) > 50, "the outline to come back")
    viewer.xdotool("mousemove", goal[0], goal[1] + 90)
    viewer.until_pixels(VIEWPORT, lambda now: ball_is_at(now, goal[0], goal[1] + 90), "the card to follow again")


def test_window_answers_during_a_long_preroll(view):
    viewer = view("--set", "time.preroll=0.5")
    viewer.keys("Right")
    viewer.until_paused(1)
    viewer.quit()
    viewer = view("--paused", "--set", "time.preroll=100000", frame=None)
    viewer.until_title("frame 0, working")
    viewer.quit()


def test_reload_with_and_without_an_error(view, scene):
    viewer = view(frame=2)
    moved = (632 - BALL[0], BALL[1])
    renamed = scene.with_suffix(".new")
    renamed.write_text(SCENE.replace("{0.25, 0.5, 0}", "{-0.25, 0.5, 0}"))
    renamed.rename(scene)
    viewer.until_pixels(VIEWPORT, lambda now: ball_is_at(now, *moved), "the new scene")
    viewer.until_paused(2)

    scene.write_text(SCENE + "oops")
    viewer.until_pixels(VIEWPORT, lambda now: count(now, ALARM) > 10000, "the error")
    viewer.keys("Right")
    viewer.until_title("frame 3, paused, error")
    assert ball_is_at(viewer.pixels(VIEWPORT), *moved)
    raise_glow(viewer)

    viewer.until_title("frame 3, paused, error")
    banner = viewer.pixels(BANNER)
    scene.write_text(SCENE.replace("resolution = 20", "resolution = 16000"))
    viewer.until_unlike(BANNER, banner)
    viewer.keys("Right")
    viewer.until_title("frame 4, paused, error")
    scene.write_text(SCENE.replace("resolution = 20", "resolution = 16"))
    viewer.until_paused(0)
    viewer.until_pixels(VIEWPORT, lambda now: count(now, ALARM) == 0 and ball_is_at(now, *BALL), "the mended scene")


def test_restart_recovers_from_a_failure(view, scene):
    scene.write_text(SCENE.replace("density = 6", "density = function(t) return t < 0.1 and 6 or error('late') end"))
    viewer = view(frame=None)
    viewer.until_title("frame 2, stopped, error")
    viewer.until_pixels(VIEWPORT, lambda now: count(now, ALARM) > 10000, "the error")
    viewer.keys("r", "Right")
    viewer.until_paused(1)


def test_screenshot_matches_run(view, billow, tmp_path):
    billow("run", *COMMON, "--frames", 4, "-o", "run")
    expected = picture(tmp_path / "run/scene.0004.png")
    viewer = view(frame=4)
    shown = viewer.pixels(VIEWPORT).reshape(101, 4, 158, 4, 3).mean(axis=(1, 3))
    assert difference(shown, expected[..., :3]) < 2
    for number in (1, 2):
        viewer.keys("p")
        assert (picture(tmp_path / f"out/scene/scene-shot-{number}.png") == expected).all()


def test_saved_settings_reproduce_the_picture(view, billow, scene, tmp_path):
    theirs = tmp_path / "scene.settings"
    theirs.write_text("glow=1\n")
    viewer = view("--set", "fluid.cooling=2")
    drag_camera(viewer, 1)
    raise_glow(viewer)
    viewer.keys("Right", "Right", "Right", "p")
    shot = picture(tmp_path / "out/scene/scene-shot-1.png")
    ours = tmp_path / "scene-1.settings"
    assert set(save(viewer, ours)) == {"fluid.cooling", "camera.position", "camera.target", "glow"}
    viewer.quit()
    assert (scene.read_text(), theirs.read_text()) == (SCENE, "glow=1\n")
    billow("run", *COMMON, "--settings", ours, "--frames", 3, "-o", "run")
    assert (picture(tmp_path / "run/scene.0003.png") == shot).all()

    view("--settings", ours).keys("c", "ctrl+s")
    wait_for(lambda: "camera" not in ours.read_text(), "the loaded file to be replaced")


def test_record_matches_run(view, billow, scene, tmp_path):
    scene.write_text(SHORT_SCENE)
    billow("run", *COMMON, "-o", "run")
    viewer = view()
    for take in (tmp_path / f"out/scene/scene-take-{number}" for number in (1, 2)):
        viewer.keys("ctrl+r")
        wait_for(take.exists, take.name)
        for name in (f"scene.{frame:04d}.png" for frame in range(1, 7)):
            assert (picture(take / name) == picture(tmp_path / "run" / name)).all()
        viewer.until_paused(6)
        assert len(list(take.glob("*.png"))) == 6


def test_views_slices_and_overlays(view):
    viewer = view("--devices", "cpu,cpu", frame=4)
    seen = [viewer.pixels(BELOW_MESSAGES)]
    for key in ["b", "o", "3", "s", "4", "h"]:
        viewer.keys(key)
        viewer.until_pixels(
            BELOW_MESSAGES, lambda now: all(difference(now, old) > 0.02 for old in seen), f"the effect of {key}"
        )
        viewer.until_paused(4)
        seen.append(viewer.pixels(BELOW_MESSAGES))
        if key == "s":
            # A slice is opaque, so its empty cells have the colour at the bottom of the scale.
            bar = viewer.pixels(LEGEND_BAR)
            assert bar[:, -1].sum() > bar[:, 0].sum()
            assert count(seen[-1], bar[0, 0]) > 3 * max(count(seen[-2], bar[0, 0]), 10000)


def test_resize(view):
    viewer = view()
    viewer.xdotool("windowsize", viewer.window, 328 + 948, 136 + 606)
    ball = (474 + 1.5 * 0.25 * PIXELS_A_METRE, 80 + 303)
    viewer.until_pixels((0, 80, 948, 686), lambda now: ball_is_at(now, *ball), "a larger picture")


def test_high_dpi_doubles_everything(view, display):
    xprop = ["xprop", "-display", display, "-root"]
    subprocess.run([*xprop, "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192"], check=True)
    try:
        viewer = view()
    finally:
        subprocess.run([*xprop, "-remove", "RESOURCE_MANAGER"], check=True)
    assert "1920x1080" in viewer.xdotool("getwindowgeometry", viewer.window)
    assert ball_is_at(viewer.pixels(tuple(2 * edge for edge in VIEWPORT))[::2, ::2], *BALL)
    raise_glow(viewer, scale=2)


def test_window_answers_during_a_slow_step(view, scene):
    scene.write_text("""
        local emitters = {}
        for i = 1, 4000 do
          emitters[i] = { density = function(t) for _ = 1, t > 0 and 5e6 or 0 do end return 1 end }
        end
        return { domain = { resolution = 8 }, emitters = emitters }""")
    viewer = view()
    viewer.keys("space")
    viewer.until_title("frame 0, playing")
    before = viewer.pixels(VIEWPORT)
    viewer.keys("h")
    viewer.until_unlike(VIEWPORT, before)
    viewer.keys("space")
    viewer.until_title("frame 0, working")
    viewer.kill()


def test_signal_finishes_the_recording(view, tmp_path):
    viewer = view()
    viewer.keys("ctrl+r")
    viewer.until_title(r"frame [1-9]\d*, recording")
    viewer.process.terminate()
    assert viewer.process.wait(DEADLINE) == -signal.SIGTERM
    assert "scene.0001.png" in (tmp_path / "out/scene/scene-take-1/scene.json").read_text()


@pytest.mark.parametrize("device", ["cpu", "gl"])
def test_play_frames_reports_its_pace(billow, display, device):
    if not re.search(rf"^{device}\b", billow("devices").stdout, re.MULTILINE):
        pytest.skip(f"no {device} device")
    done = billow("view", *COMMON, "--devices", device, "--play-frames", 3, env=os.environ | {"DISPLAY": display})
    times = r"[\d.]+ ms apart, worst [\d.]+ ms, render [\d.]+ ms"
    assert re.fullmatch(rf"3 frames, \d+ pictures of 158x101 by staging: {times}\n", done.stdout)
