"""Judges the curves: each figure with its limit."""

from dataclasses import dataclass

import numpy as np

from . import published
from .problems import Curves, family
from .run import Array


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    limit: float
    style: str
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.limit if self.at_least else self.value <= self.limit

    @property
    def measured(self) -> str:
        return f"{self.value:{self.style}}" + ("" if self.met else ", **missed**")

    @property
    def allowed(self) -> str:
        return ("at least " if self.at_least else "") + (f"{self.limit:.0%}" if "%" in self.style else f"{self.limit}")


def against(name: str, value: float, answer: float, limit: float) -> Figure:
    return Figure(f"error of {name}, {value:.4g} against {answer:g}", abs(value / answer - 1), limit, ".2%")


def lid_cavity(curves: Curves, reynolds: int) -> list[Figure]:
    errors = [
        np.interp(places, curves["place"], curves[name]) - published.LID_VELOCITY[reynolds][name]
        for name, places in published.LID_PLACES.items()
    ]
    return [Figure("largest error of u or v", float(np.abs(errors).max()), {100: 0.02, 1000: 0.03}[reynolds], ".4f")]


def heated_cavity(curves: Curves, rayleigh: int) -> list[Figure]:
    nusselt, answer = np.array(curves["nusselt"]), published.NUSSELT[rayleigh]
    return [
        against("the mean Nusselt number", float(np.mean(nusselt[1:] + nusselt[:-1]) / 2), answer, 0.03),
        against("that at the warm wall", nusselt[0], answer, 0.03),
    ]


def vortex_energy(curves: Curves) -> list[Figure]:
    """At the table's times, as far as the run went."""
    table = {time: energy for time, energy in published.VORTEX_ENERGY.items() if time <= curves["time"][-1]}
    errors = np.interp(list(table), curves["time"], curves["energy"]) - list(table.values())
    return [Figure("largest error of E", float(np.abs(errors).max()), 0.00375, ".5f")]


def dissipation(curves: Curves) -> tuple[Array, Array]:
    """Times between the frames, and -dE/dt at them."""
    time = np.array(curves["time"])
    return (time[1:] + time[:-1]) / 2, -np.diff(curves["energy"]) / np.diff(time)


def taylor_green(curves: Curves) -> list[Figure]:
    time, loss = dissipation(curves)
    return [
        *vortex_energy(curves),
        against("the peak of -dE/dt", loss.max(), published.VORTEX_PEAK, 0.1),
        against("its time", time[loss.argmax()], published.VORTEX_PEAK_TIME, 0.1),
    ]


def convergence(curves: Curves) -> list[Figure]:
    orders = -np.diff(np.log(curves["error"])) / np.diff(np.log(curves["cells"]))
    return [Figure("lowest order from one grid to the next", float(orders.min()), 1.8, ".2f", at_least=True)]


def agreement(curves: Curves, **limits: float) -> list[Figure]:
    """The largest value over the smallest, at the worst of the times."""
    figures = []
    for quantity, limit in limits.items():
        values = np.array(list(family(curves, quantity).values()))
        spread = float(np.max(values.max(axis=0) / values.min(axis=0) - 1))
        figures.append(Figure(f"largest spread of {quantity}", spread, limit, ".2%"))
    return figures


def frame_rates(curves: Curves) -> list[Figure]:
    return agreement(curves, mass=0.02, height=0.05)


def resolutions(curves: Curves) -> list[Figure]:
    return agreement(curves, mass=0.05, height=0.15)
