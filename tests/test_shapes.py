"""Each shape fills what it should, and meshes block smoke however they were made."""

import numpy as np
import pytest
import shapes
from rooms import distance, lua, room
from shapes import SHAPES, ball, cube, square, write_obj

STIR = "forces = { turbulence{ strength = 20, size = 0.3 } }"


def extent(run, frame=0):
    """The sides of the box round the solid cells."""
    solid = run.field("solid", frame) == 1
    return [np.ptp(place[solid]) + run.cell_size for place in run.centres()]


@pytest.mark.parametrize("name", SHAPES)
def test_collider_has_its_volume(simulate, tmp_path, name):
    """A mesh also takes the cells that its skin needs, which lie within a cell of it."""
    shape, volume = SHAPES[name]
    shapes.write_files(tmp_path, shape)
    filled = "filled = true" if name == "mesh" else ""
    body = f"shape = {shape}, scale = 1.4, position = {{0.03, -0.02, 0.01}}, rotation = {{20, 30, 40}}, {filled}"
    found = simulate(room(48, f"colliders = {{ {{ {body} }} }}"), "--frames", 0).total("solid", 0) / 1.4**3
    most = shapes.sphere(0.2 + 1 / 48 / 1.4) if filled else 1.03 * volume
    assert 0.97 * volume <= found <= most


@pytest.mark.parametrize(
    ("name", "sides"),
    [
        ("cylinder", (0.3, 0.4, 0.3)),
        ("capsule", (0.24, 0.5, 0.24)),
        ("torus", (0.56, 0.16, 0.56)),
        ("fog", (0.3, 0.2, 0.4)),
        ("points", (0.5, 0.27, 0.38)),
    ],
)
def test_shape_stands_as_stated(simulate, tmp_path, name, sides):
    shapes.write_files(tmp_path, SHAPES[name][0])
    run = simulate(room(40, f"colliders = {{ {{ shape = {SHAPES[name][0]} }} }}"), "--frames", 0)
    assert extent(run) == pytest.approx(sides, abs=1.01 * run.cell_size)


def test_mesh_is_scaled_then_turned_then_placed(simulate, tmp_path):
    write_obj(tmp_path / "brick.obj", cube(1) * [40, 20, 10] + [20, 0, 0])
    body = 'shape = mesh("brick.obj"), scale = 0.01, rotation = {90, 0, 90}, position = {0.1, -0.3, 0}'
    run = simulate(room(40, f"colliders = {{ {{ {body} }} }}"), "--frames", 0)
    assert extent(run) == pytest.approx([0.1, 0.4, 0.2], abs=2.01 * run.cell_size)
    assert run.centre_of("solid", 0) == pytest.approx([0.1, -0.1, 0], abs=run.cell_size)


@pytest.mark.parametrize("height", [0, 0.5 / 24, 0.013], ids=["on faces", "on centres", "between"])
@pytest.mark.parametrize("tilt", [0, 30])
def test_sheet_of_no_thickness_splits_a_box(simulate, tmp_path, tilt, height):
    write_obj(tmp_path / "sheet.obj", square(3))
    contents = f"""{STIR},
        colliders = {{ {{ shape = mesh("sheet.obj"), position = {{0, {height}, 0}}, rotation = {{0, 0, {tilt}}} }} }},
        emitters = {{ {{ position = {{0, -0.3, 0}}, density = 20, temperature = 300, velocity = {{0, 3, 0}} }} }}"""
    run = simulate(room(24, contents), "--frames", 16)
    x, y, _ = run.centres()
    above = (y - height) * np.cos(np.radians(tilt)) - x * np.sin(np.radians(tilt))
    assert run.field("density", 16)[(above < 0) & (above > -2 / 24)].mean() > 0.01, "smoke reached it"
    assert not run.field("density", 16)[above > 1e-6].any()
    assert not run.field("temperature", 16)[above > 1e-6].any()


def mixed_winding(mesh):
    flipped = np.random.default_rng(1).random(len(mesh)) < 0.5
    return np.where(flipped[:, None, None], mesh[:, ::-1], mesh)


def non_manifold(mesh):
    """With some faces twice, and a fin on an edge."""
    a, b, _ = mesh[0]
    return np.concatenate([mesh, mesh[:3], [[a, b, 0.8 * (a + b)]]])


CUBES = {
    "plain": cube,
    "inside out": lambda side: cube(side)[:, ::-1],
    "mixed winding": lambda side: mixed_winding(cube(side)),
    "non-manifold": lambda side: non_manifold(cube(side)),
}


@pytest.mark.parametrize("cells", [13, 12], ids=["on centres", "on faces"])
@pytest.mark.parametrize("kind", CUBES)
def test_cube_has_no_cracks(simulate, tmp_path, kind, cells):
    """The cell size is a power of two, so its vertices are on the centres or the faces to the last bit."""
    write_obj(tmp_path / "cube.obj", CUBES[kind](cells / 16))
    contents = f"""{STIR}, colliders = {{ {{ shape = mesh("cube.obj") }} }},
        emitters = {{ {{ shape = sphere(0.15), density = 50, temperature = 300 }} }}"""
    run = simulate(room(20, contents, size=[20 / 16] * 3), "--frames", 16)
    out = np.abs(run.centres()).max(axis=0) - cells / 32
    assert run.field("density", 16)[(out < 0) & (out > -2 / 16)].mean() > 0.02, "smoke reached it"
    assert not run.field("density", 16)[out > 1e-6].any()
    assert run.total("density", 16) == pytest.approx(50 * shapes.sphere(0.15) * 16 / 24, rel=0.03)


@pytest.mark.parametrize("kind", CUBES)
def test_filled_mesh_is_solid_inside(simulate, tmp_path, kind):
    write_obj(tmp_path / "cube.obj", CUBES[kind](13 / 32))
    run = simulate(room(32, 'colliders = { { shape = mesh("cube.obj"), filled = true } }'), "--frames", 0)
    out = np.abs(run.centres()).max(axis=0) - 13 / 64
    assert run.field("solid", 0)[out < 0].all()
    assert run.field("solid", 0)[out > run.cell_size].mean() < 0.01, "only the fin"


def test_open_mesh_lets_smoke_out_by_its_mouth(simulate, tmp_path):
    write_obj(tmp_path / "cup.obj", shapes.lathe([(0, -0.3), (0.25, -0.3), (0.25, 0.1)]))
    contents = """colliders = { { shape = mesh("cup.obj") } },
        emitters = { { position = {0, -0.12, 0}, density = 5, temperature = 300 } }"""
    run = simulate(room(24, contents, 'all = "open"'), "--frames", 16)
    x, y, z = run.centres()
    assert run.field("density", 16)[y > 0.2].sum() > 0.1 * run.field("density", 16).sum()
    assert run.field("density", 16)[(np.hypot(x, z) > 0.25) & (y < 0)].max() < 1e-4


def test_sequence_deforms_at_its_own_rate(simulate, tmp_path):
    radii = [0.15, 0.2, 0.25, 0.3]
    for number, radius in enumerate(radii, 1):
        write_obj(tmp_path / f"ball.{number:03d}.obj", ball(radius))
    run = simulate(room(32, 'colliders = { { shape = mesh("ball.###.obj") } }'), "--frames", "0-6")
    found = [distance(run)[run.field("solid", frame) == 1].mean() for frame in range(7)]
    assert found == pytest.approx([0.15, 0.2, 0.25, 0.3, 0.3, 0.3, 0.3], abs=0.5 * run.cell_size)


def test_points_come_from_a_file_as_from_a_list(simulate, tmp_path):
    cloud = np.random.default_rng(1).integers(-100, 100, (200, 3)) / 256
    header = f"ply\nformat ascii 1.0\nelement vertex {len(cloud)}\n" + "".join(f"property float {a}\n" for a in "xyz")
    np.savetxt(tmp_path / "cloud.ply", cloud, "%.8f", header=header + "end_header", comments="")
    for source in ('"cloud.ply"', lua(map(lua, cloud))):
        run = simulate(room(24, f"colliders = {{ {{ shape = points({source}, 0.06) }} }}"), "--frames", 0)
        nearest = np.min([distance(run, point) for point in cloud], axis=0)
        assert run.field("solid", 0)[nearest < 0.059].all()
        assert not run.field("solid", 0)[nearest > 0.061].any()
