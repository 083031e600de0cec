"""A viewer on an X server without a window manager: its title, its pixels, and a mouse and keyboard for it."""

import os
import re
import subprocess
import time

import numpy as np
from conftest import PROGRAM
from PIL import ImageGrab

DEADLINE = 60


def wait_for(condition, what):
    """Returns the condition's first true value."""
    end = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < end, f"timed out waiting for {what}"
        time.sleep(0.02)
    return value


def difference(first, second):
    return np.abs(first - second).mean()


class Viewer:
    """Places are in pixels of the window, which lies at the screen's top left."""

    def __init__(self, display, folder, arguments):
        self.display = display
        self.environment = os.environ | {"DISPLAY": display, "LP_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [PROGRAM, "view", *map(str, arguments)], cwd=folder, env=self.environment, stderr=subprocess.PIPE, text=True
        )
        self.window = None

    def find_window(self):
        def search():
            assert self.process.poll() is None, self.process.stderr.read()
            return self.xdotool("search", "--onlyvisible", "--name", " - Billow$", check=False)

        self.window = wait_for(search, "the window")
        self.xdotool("windowmove", self.window, 0, 0, "mousemove", 400, 20)

    def xdotool(self, *words, check=True):
        line = ["xdotool", *map(str, words)]
        return subprocess.run(line, env=self.environment, capture_output=True, text=True, check=check).stdout.strip()

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def until_title(self, pattern):
        return wait_for(lambda: re.search(pattern, self.title()), f"a title like {pattern!r}")

    def until_paused(self, frame=r"\d+"):
        """The title says so once the last picture is on the screen. Returns the frame."""
        return int(self.until_title(rf"frame ({frame}), paused - ")[1])

    def pixels(self, box):
        return np.asarray(ImageGrab.grab(box, xdisplay=self.display), dtype=int)

    def until_pixels(self, box, condition, what):
        wait_for(lambda: condition(self.pixels(box)), what)

    def until_unlike(self, box, before):
        self.until_pixels(box, lambda now: difference(now, before) > 0.2, "the pixels to change")

    def until_like(self, box, before):
        self.until_pixels(box, lambda now: difference(now, before) < 0.01, "the pixels to come back")

    def keys(self, *names):
        self.xdotool("key", *names)

    def click(self, x, y, button=1):
        """The window reads the mouse's place when it draws, so wait for the effect before moving on."""
        self.xdotool("mousemove", x, y, "click", button)

    def press(self, x, y, button=1):
        self.xdotool("mousemove", x, y, "mousedown", button)

    def release(self, button=1):
        self.xdotool("mouseup", button)

    def quit(self):
        self.keys("ctrl+q")
        assert self.process.wait(DEADLINE) == 0, self.process.stderr.read()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stderr.close()
