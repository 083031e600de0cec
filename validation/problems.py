"""Runs each scene, at any size, and boils its files down to a few curves."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from . import published
from .run import Run, Simulate

Curves = dict[str, list[float]]


def run_scene(simulate: Simulate, name: str, frames: Sequence[int], *args: str, **params: float) -> Run:
    text = (Path(__file__).parent / "scenes" / f"{name}.lua").read_text()
    settings = [word for key, value in params.items() for word in ("--set", f"{key}={value}")]
    return simulate(text, "--frames", ",".join(map(str, frames)), *settings, *args)


def lid_cavity(simulate: Simulate, cells: int, reynolds: int) -> Curves:
    """The velocity on the centre lines, from wall to wall, once it is steady."""
    frame = 20 if reynolds <= 100 else 60
    run = run_scene(simulate, "lid_cavity", [frame], cells=cells, reynolds=reynolds)
    return {
        "place": [0, *run.centres()[0][0, 0].tolist(), 1],
        "u": [0, *run.field("u", frame)[0, :, cells // 2].tolist(), 1],
        "v": [0, *run.field("v", frame)[0, cells // 2].tolist(), 0],
    }


def heated_cavity(simulate: Simulate, cells: int, rayleigh: int) -> Curves:
    """The Nusselt number on each vertical line of faces: the heat that crosses it, over what still air conducts."""
    frame = 60 if rayleigh <= 10_000 else 100
    run = run_scene(simulate, "heated_cavity", [frame], cells=cells, rayleigh=rayleigh)
    inside = run.field("temperature", frame)[0].astype(np.float64)
    mirrored = np.hstack([1 - inside[:, :1], inside, -1 - inside[:, -1:]])  # in the walls, at 0.5 and -0.5
    carried = run.field("u", frame)[0] * (mirrored[:, 1:] + mirrored[:, :-1]) / 2
    flux = carried * np.sqrt(published.PRANDTL * rayleigh) - np.diff(mirrored) * cells
    return {"place": np.linspace(0, 1, cells + 1).tolist(), "nusselt": flux.mean(axis=0).tolist()}


def taylor_green(simulate: Simulate, cells: int, seconds: int) -> Curves:
    run = run_scene(simulate, "taylor_green", range(4 * seconds + 1), "--format", "none", cells=cells)
    return {key: run.series(key).tolist() for key in ("time", "energy")}


def drifting_cells(simulate: Simulate, resolutions: Sequence[int], viscosity: float) -> Curves:
    """The velocity's L2 error, over the L2 norm of the eddies alone."""

    def error(cells: int) -> float:
        run = run_scene(simulate, "drifting_cells", [1], cells=cells, viscosity=viscosity)
        time = run.series("time")[-1]
        faces = 2 * np.pi * (np.arange(cells + 1) / cells - time)
        centres = (faces[1:] + faces[:-1]) / 2
        left = np.exp(-8 * np.pi**2 * viscosity * time)
        exact = [left * np.outer(np.cos(centres), np.sin(faces)), -left * np.outer(np.sin(faces), np.cos(centres)), 0]
        wrong = sum(np.mean((run.field(name, 1) - 1 - part) ** 2) for name, part in zip("uvw", exact, strict=True))
        return float(np.sqrt(wrong / (left**2 / 2)))

    return {"cells": list(resolutions), "error": [error(cells) for cells in resolutions]}


def preview(simulate: Simulate, variants: dict[str, tuple[int, int]]) -> Curves:
    """The plume's mass and the height of its centre, for each named pair of cells and frames a second."""
    times = [0.25, 0.5, 0.75, 1, 1.25]
    curves = {"time": times}
    for label, (cells, fps) in variants.items():
        frames = [round(time * fps) for time in times]
        run = run_scene(simulate, "preview", frames, cells=cells, fps=fps)
        curves[f"mass {label}"] = [run.total("density", frame) for frame in frames]
        curves[f"height {label}"] = [float(run.centre_of("density", frame)[1]) for frame in frames]
    return curves


def frame_rates(simulate: Simulate, cells: int) -> Curves:
    return preview(simulate, {f"{fps} fps": (cells, fps) for fps in (24, 60, 240)})


def resolutions(simulate: Simulate, counts: Sequence[int]) -> Curves:
    return preview(simulate, {f"{cells} cells": (cells, 24) for cells in counts})


def family(curves: Curves, quantity: str) -> Curves:
    """A preview's curves of one quantity, by label."""
    return {key.partition(" ")[2]: values for key, values in curves.items() if key.startswith(f"{quantity} ")}
