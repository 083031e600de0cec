"""Renders one frame of each scene of the gallery, and lays them out as one picture."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent

# Each row lists its scenes, with the frame to show and the picture's width over its height.
ROWS = [
    [("campfire", 16, 1.0), ("explosion", 28, 1.0), ("plume", 84, 1.2)],
    [("tunnel", 12, 2.0), ("torch", 16, 1.4)],
    [("rings", 52, 1.2), ("dry_ice", 24, 1.8)],
]
WIDTH, GAP = 2000, 6
LEAST_CELLS = 288  # the plume's own resolution suits a CPU


def render(options: argparse.Namespace, name: str, frame: int, size: tuple[int, int]) -> Image.Image:
    scene = ROOT / "scenes" / f"{name}.lua"
    own = re.search(r"resolution = (\d+)", scene.read_text())
    if not own:
        sys.exit(f"{scene} names no resolution")
    folder = options.folder / name
    command = [options.program, "run", scene, "-o", folder, "--overwrite", "--format", "png", "--frames", frame]
    command += ["--resolution", round(max(int(own[1]), LEAST_CELLS) * options.scale), "--size", f"{size[0]}x{size[1]}"]
    if subprocess.run([str(word) for word in command], check=False).returncode != 0:
        sys.exit(f"{scene} failed")
    return Image.open(folder / f"{name}.{frame:04d}.png").convert("RGB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "billow")
    parser.add_argument("--scale", type=float, default=1, help="times each scene's own resolution")
    parser.add_argument("--folder", type=Path, default=ROOT / "out" / "gallery", help="for the single pictures")
    parser.add_argument("--sheet", type=Path, default=ROOT / "docs" / "gallery.jpg")
    options = parser.parse_args()

    heights = [round((WIDTH - GAP * (len(row) - 1)) / sum(shape for _, _, shape in row)) for row in ROWS]
    sheet = Image.new("RGB", (WIDTH, sum(heights) + GAP * (len(ROWS) - 1)))
    top = 0
    for row, height in zip(ROWS, heights, strict=True):
        left = 0
        for name, frame, shape in row:
            size = (round(shape * height), height)
            # Twice as large, so that the single pictures are of use too.
            sheet.paste(render(options, name, frame, (2 * size[0], 2 * size[1])).reduce(2), (left, top))
            left += size[0] + GAP
        top += height + GAP
    sheet.save(options.sheet, quality=90, subsampling=0)


if __name__ == "__main__":
    main()
