"""The cases at full size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from . import figures, problems
from .run import Simulate


@dataclass(frozen=True)
class Case:
    title: str
    measure: Callable[[Simulate], problems.Curves]
    judge: Callable[[problems.Curves], list[figures.Figure]]


def lid_cavity(reynolds: int) -> Case:
    return Case(
        f"Lid-driven cavity, Re {reynolds}",
        partial(problems.lid_cavity, cells=128, reynolds=reynolds),
        partial(figures.lid_cavity, reynolds=reynolds),
    )


def heated_cavity(rayleigh: int) -> Case:
    return Case(
        f"Heated cavity, Ra {rayleigh:,}",
        partial(problems.heated_cavity, cells=128, rayleigh=rayleigh),
        partial(figures.heated_cavity, rayleigh=rayleigh),
    )


CASES = {
    "lid-100": lid_cavity(100),
    "lid-1000": lid_cavity(1000),
    "taylor-green": Case(
        "Taylor-Green vortex", partial(problems.taylor_green, cells=256, seconds=18), figures.taylor_green
    ),
    "heated-1e4": heated_cavity(10_000),
    "heated-1e5": heated_cavity(100_000),
    "convergence": Case(
        "Convergence",
        partial(problems.drifting_cells, resolutions=[32, 64, 128, 256], viscosity=0.01),
        figures.convergence,
    ),
    "frame-rates": Case("Frame rates", partial(problems.frame_rates, cells=128), figures.frame_rates),
    "resolutions": Case("Resolutions", partial(problems.resolutions, counts=[64, 128, 256]), figures.resolutions),
}
