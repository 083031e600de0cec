"""Times each feature through `billow run`, on a small grid and on one with ten times the cells."""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
FORMATS = ["png", "exr", "mp4", "flipbook", "vdb", "npy"]

PLUME = """
local scene = {
  domain = { size = {1, 1, 1}, walls = { all = "slip" } },
  fluid = { vorticity = 2 },
  emitters = { { position = {0, 0.15, 0}, density = 4, temperature = 200 } },
  colliders = { { shape = sphere(0.15), position = {0, 0.55, 0} } },
}
local function spot() return { 0.8 * math.random() - 0.4, 0.05 + 0.2 * math.random(), 0.8 * math.random() - 0.4 } end
"""

# Changes to the plume. `more` is 1 on the small grid and 10 on the large one.
FEATURES = {
    "plume": "",
    "odd sizes": "scene.domain.size = {0.75, 1, 0.57}",
    "open walls": "scene.domain.walls.all = 'open'",
    "periodic walls": "scene.domain.walls = { all = 'periodic', top = 'slip', bottom = 'slip' }",
    "viscosity": "scene.fluid.viscosity = 1e-3",
    "moving mesh": "scene.colliders = { { shape = mesh('ring.stl'), position = {0, 0.55, 0},"
    " rotation = function(t) return {90 * t, 0, 0} end } }",
    "emitters": "for k = 1, 10 * more do"
    " scene.emitters[k] = { shape = sphere(0.03), position = spot(), density = 4, temperature = 200 } end",
    "points": "local list = {} for k = 1, 1000 * more do list[k] = spot() end"
    " scene.emitters[1].shape, scene.emitters[1].position = points(list, 0.008), {0, 0, 0}",
    "Lua initial field": "scene.initial = { density = function(x, y, z) return math.sin(9 * x) ^ 2 * y end,"
    " velocity = function(x, y, z) return {-z, 0, x} end }",
}


def write_ring(path: Path, triangles: int) -> None:
    """A torus, as binary STL."""
    count = round((triangles / 2) ** 0.5)
    turn, twist = np.meshgrid(*2 * [np.linspace(0, 2 * np.pi, count + 1)])
    reach = 0.15 + 0.05 * np.cos(twist)
    p = np.stack([reach * np.cos(turn), 0.05 * np.sin(twist), reach * np.sin(turn)], axis=-1)
    halves = [np.stack([p[:-1, :-1], corner, p[1:, 1:]], axis=2) for corner in (p[1:, :-1], p[:-1, 1:])]
    records = np.zeros(2 * count**2, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = np.reshape(halves, (-1, 3, 3))
    path.write_bytes(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def measure(options: argparse.Namespace, scene: Path, cells: float, formats: str) -> str:
    """Nanoseconds for each cell and step, cycles a step, and the seconds not spent simulating."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        command = [options.billow, "run", scene, "-o", folder, "--overwrite", "--devices", options.devices]
        manifest = Path(folder) / f"{scene.stem}.json"
        probe = ["--resolution", "100", "--frames", "0", "--format", "none", "--set", "time.preroll=0"]
        subprocess.run([*command[:-1], "cpu", *probe], check=True, capture_output=True)
        resolution = round(100 * (cells / np.prod(json.loads(manifest.read_text())["cells"])) ** (1 / 3))
        shot = ["--resolution", str(resolution), "--set", f"time.frames={options.frames}", "--format", formats]
        begun = time.perf_counter()
        subprocess.run([*command, *shot, "--set", "time.preroll=0"], check=True, capture_output=True)
        seconds = time.perf_counter() - begun
        result = json.loads(manifest.read_text())
    ms, steps, cycles = (sum(frame[key] for frame in result["frames"]) for key in ("ms", "steps", "iterations"))
    return f"{1e6 * ms / steps / np.prod(result['cells']):.3f} | {cycles / steps:.1f} | {seconds - ms / 1e3:.2f}"


def cases(folder: Path, more: int) -> Iterator[tuple[str, Path, str]]:
    write_ring(folder / "ring.stl", 20_000 * more)
    for name, change in FEATURES.items():
        (folder / f"{name}.lua").write_text(f"local more = {more}{PLUME}{change}\nreturn scene")
        yield name, folder / f"{name}.lua", "none"
    for scene in sorted((ROOT / "scenes").glob("*.lua")):
        yield f"scenes/{scene.name}", scene, "none"
    for name in FORMATS:
        if name != "mp4" or shutil.which("ffmpeg"):
            yield f"--format {name}", folder / "plume.lua", name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="parts of the names of the cases to run")
    parser.add_argument("--billow", default=ROOT / "build" / "billow")
    parser.add_argument("--devices", default="auto")
    parser.add_argument("--cells", type=float, default=128**3, help="of the small grid")
    parser.add_argument("--frames", type=int, default=48)
    options = parser.parse_args()
    print("| Case | Small: ns | cycles | other s | Large: ns | cycles | other s |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for (name, few, formats), (_, many, _) in zip(cases(Path(small), 1), cases(Path(large), 10), strict=True):
            if not options.only or any(part in name for part in options.only):
                sizes = [(few, options.cells), (many, 10 * options.cells)]
                print("|", name, "|", " | ".join(measure(options, *size, formats) for size in sizes), "|", flush=True)


if __name__ == "__main__":
    main()
