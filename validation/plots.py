"""Draws the page's plots. Billow's answers are lines, and published ones are rings."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import figures, published
from .problems import Curves, family

Cases = dict[str, Curves]
RINGS = {"linestyle": "", "marker": "o", "markerfacecolor": "none", "color": "black"}


def finish(panel: Axes, title: str, across: str, up: str) -> None:
    panel.set(title=title, xlabel=across, ylabel=up)
    panel.grid(alpha=0.25)
    panel.legend(frameon=False)


def lid_cavity(cases: Cases, panels: list[Axes]) -> None:
    for panel, (name, places), along in zip(panels, published.LID_PLACES.items(), "yx", strict=True):
        for reynolds in published.LID_VELOCITY:
            curves = cases[f"lid-{reynolds}"]
            panel.plot(curves["place"], curves[name], label=f"Re {reynolds}")
        answers = [table[name] for table in published.LID_VELOCITY.values()]
        panel.plot(places * len(answers), np.ravel(answers), label="Ghia, Ghia and Shin", **RINGS)
        finish(panel, f"{'Vertical' if along == 'y' else 'Horizontal'} centre line", along, name)


def taylor_green(cases: Cases, panels: list[Axes]) -> None:
    curves, (energy, loss) = cases["taylor-green"], panels
    energy.plot(curves["time"], curves["energy"], label="Billow")
    energy.plot(list(published.VORTEX_ENERGY), list(published.VORTEX_ENERGY.values()), label="spectral", **RINGS)
    finish(energy, "Kinetic energy", "t", "E")
    loss.plot(*figures.dissipation(curves), label="Billow")
    loss.plot(published.VORTEX_PEAK_TIME, published.VORTEX_PEAK, label="spectral peak", **RINGS)
    finish(loss, "Dissipation", "t", "-dE/dt")


def heated_cavity(cases: Cases, panels: list[Axes]) -> None:
    for panel, power in zip(panels, (4, 5), strict=True):
        curves, answer = cases[f"heated-1e{power}"], published.NUSSELT[10**power]
        panel.plot(curves["place"], curves["nusselt"], label="Billow")
        panel.plot(np.linspace(0, 1, 5), [answer] * 5, label="de Vahl Davis's mean", **RINGS)
        panel.axhspan(0.97 * answer, 1.03 * answer, color="black", alpha=0.06, label="within 3%")
        panel.set_ylim(0.93 * answer, 1.07 * answer)
        finish(panel, f"Ra {10**power:,}", "x", "Nusselt number")


def convergence(cases: Cases, panels: list[Axes]) -> None:
    (panel,), cells, error = panels, np.array(cases["convergence"]["cells"]), cases["convergence"]["error"]
    panel.loglog(cells, error, marker=".", label="Billow")
    for order, style in ((1, ":"), (2, "--")):
        panel.loglog(cells, error[0] * (cells[0] / cells) ** order, style, color="grey", label=f"order {order}")
    panel.set_xticks(cells, map(str, cells))
    panel.set_xticks([], minor=True)
    finish(panel, "Drifting, decaying eddies", "cells along a side", "relative error of the velocity")


def preview(cases: Cases, panels: list[Axes]) -> None:
    quantities = {"mass": "mass, density × m³", "height": "height of the centre, m"}  # noqa: RUF001
    places = [(case, quantity) for case in ("frame-rates", "resolutions") for quantity in quantities]
    for panel, (case, quantity) in zip(panels, places, strict=True):
        for (label, values), style in zip(family(cases[case], quantity).items(), ("-", "--", ":"), strict=True):
            panel.plot(cases[case]["time"], values, style, marker=".", label=label)
        finish(panel, case.replace("-", " ").capitalize(), "seconds", quantities[quantity])


# Each with its rows and columns of panels.
PLOTS: list[tuple[Callable[[Cases, list[Axes]], None], int, int]] = [
    (lid_cavity, 1, 2),
    (taylor_green, 1, 2),
    (heated_cavity, 1, 2),
    (convergence, 1, 1),
    (preview, 2, 2),
]


def draw_all(cases: Cases, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for draw, rows, columns in PLOTS:
        figure = Figure(figsize=(4.6 * columns, 3.4 * rows), layout="constrained")
        draw(cases, list(figure.subplots(rows, columns, squeeze=False).flat))
        figure.savefig(folder / f"{draw.__name__}.png", dpi=100)
