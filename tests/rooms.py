"""Scene text for a domain that is centred on (0, 0, 0), and measures that several suites take."""

import numpy as np

CLOSED, OPEN, PERIODIC = 'all = "slip"', 'all = "open"', 'all = "periodic"'


def lua(values):
    return "{" + ", ".join(map(str, values)) + "}"


def room(resolution, contents, walls=CLOSED, size=(1, 1, 1)):
    return f"""return {{
        domain = {{ size = {lua(size)}, origin = {lua(-side / 2 for side in size)}, resolution = {resolution},
                    walls = {{ {walls} }} }},
        {contents}
    }}"""


def sheet(resolution, contents, walls=CLOSED):
    """A room of 4 cells along Z, for what does not vary that way."""
    return room(resolution, contents, walls, (1, 1, 4 / resolution))


def velocity(run, frame):
    """At the cells' centres, indexed [axis, z, y, x]."""
    u, v, w = (run.field(name, frame) for name in "uvw")
    return np.array([u[:, :, 1:] + u[:, :, :-1], v[:, 1:] + v[:, :-1], w[1:] + w[:-1]]) / 2


def divergence(run, frame):
    u, v, w = (run.field(name, frame).astype(np.float64) for name in "uvw")
    return (np.diff(u, axis=2) + np.diff(v, axis=1) + np.diff(w, axis=0)) / run.cell_size


def distance(run, point=(0, 0, 0)):
    return np.sqrt(sum((place - part) ** 2 for place, part in zip(run.centres(), point, strict=True)))


def check_converged(run, tolerance=1e-3):
    floor = 1e-6 * run.series("max_speed") / run.cell_size
    assert (run.series("divergence_after") <= np.maximum(tolerance * run.series("divergence_before"), floor)).all()
