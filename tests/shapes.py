"""Every kind of shape with its exact volume, and the files that some need. Meshes are [triangle, corner, axis]."""

import itertools

import numpy as np


def fan(*quads):
    return np.array([triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))], dtype=float)


def square(side):
    """In the plane Y = 0."""
    return fan([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)]) * side / 2


def cube(side):
    top = square(side) + np.array([0, side / 2, 0])
    return np.concatenate([np.roll(face, turn, axis=2) for face in (top, -top[:, ::-1]) for turn in range(3)])


def lathe(outline, segments=48):
    """Turns (radius, y) pairs about Y. Those on the axis leave triangles of no area, as modellers' do."""
    angles = 2 * np.pi * np.arange(segments) / segments
    rings = [[(radius * np.cos(angle), y, radius * np.sin(angle)) for angle in angles] for radius, y in outline]
    pairs = itertools.pairwise(rings)
    return fan(*[(low[k - 1], high[k - 1], high[k], low[k]) for low, high in pairs for k in range(segments)])


def ball(radius):
    return lathe([(radius * np.sin(angle), -radius * np.cos(angle)) for angle in np.linspace(0, np.pi, 25)])


def can(radius, height):
    return lathe([(0, -height / 2), (radius, -height / 2), (radius, height / 2), (0, height / 2)])


def enclosed(mesh):
    return np.linalg.det(mesh).sum() / 6


def write_obj(path, mesh):
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in mesh.reshape(-1, 3)]
    lines += [f"f {first} {first + 1} {first + 2}" for first in range(1, 3 * len(mesh), 3)]
    path.write_text("\n".join(lines) + "\n")


def write_volumes(folder):
    """A block of fog of 0.3 x 0.2 x 0.4, and a ball of radius 0.2 as a level set."""
    import pyopenvdb as vdb  # only these tests need it

    fog = vdb.FloatGrid()
    fog.name, fog.gridClass, fog.transform = "density", vdb.GridClass.FOG_VOLUME, vdb.createLinearTransform(0.01)
    fog.fill((-15, -10, -20), (14, 9, 19), 1.0)
    vdb.write(str(folder / "fog.vdb"), grids=[fog])
    vdb.write(str(folder / "level_set.vdb"), grids=[vdb.createLevelSetSphere(0.2, voxelSize=0.01)])


def write_files(folder, shape):
    if "volume" in shape:
        write_volumes(folder)
    if "mesh" in shape:
        write_obj(folder / "ball.obj", ball(0.2))


def sphere(radius):
    return 4 / 3 * np.pi * radius**3


# Each lies within 0.3 of its centre.
SHAPES = {
    "sphere": ("sphere(0.2)", sphere(0.2)),
    "box": ("box{0.3, 0.2, 0.4}", 0.3 * 0.2 * 0.4),
    "cylinder": ("cylinder(0.15, 0.4)", np.pi * 0.15**2 * 0.4),
    "capsule": ("capsule(0.12, 0.5)", sphere(0.12) + np.pi * 0.12**2 * 0.26),
    "torus": ("torus(0.2, 0.08)", 2 * np.pi**2 * 0.2 * 0.08**2),
    "mesh": ('mesh("ball.obj")', enclosed(ball(0.2))),
    "fog": ('volume("fog.vdb")', 0.3 * 0.2 * 0.4),
    "level set": ('volume("level_set.vdb")', sphere(0.2)),
    "points": ("points({ {-0.15, 0, 0}, {0.15, 0.05, 0}, {0, -0.02, 0.18} }, 0.1)", 3 * sphere(0.1)),
}
