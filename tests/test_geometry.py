"""Files of meshes, points and volumes: every format, every way of saving one, and what is said of bad ones."""

import itertools
import re
import shutil
from pathlib import Path

import formats
import numpy as np
import pytest
from conftest import PROGRAM

# A block of 0.2 x 0.3 x 0.4 away from its file's origin, with its faces on those of the cells.
LOW, HIGH = np.array([0.1, 0.2, 0.3]), np.array([0.3, 0.5, 0.7])
VERTICES = np.array(list(itertools.product(*zip(LOW, HIGH, strict=True))))
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
FACES = np.concatenate([QUADS[:, [0, 1, 2]], QUADS[:, [0, 2, 3]]])
BLOCK = "12 triangles, 0.2 x 0.3 x 0.4 m"
SCENE = """return {
  domain = { size = {1, 1, 1}, origin = {0, 0, 0}, resolution = 20 },
  time = { fps = 1, frames = 1 },
  emitters = { { shape = %s, density = 1 } },
}"""


@pytest.fixture
def check(billow, tmp_path):
    """Returns what is said of the shape, having put `content` in its file."""

    def run(name, content=None, *args, shape='mesh("%s")', code=0):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        (tmp_path / "scene.lua").write_text(SCENE % (shape % name))
        done = billow("check", "scene.lua", "--devices", "cpu", *args, code=code, timeout=60, errors="replace")
        if code:
            assert re.fullmatch(r"billow: scene.lua: emitters\[1\].*\n", done.stderr)
            return done.stderr
        assert done.stderr == ""
        return re.search(rf"^shape +emitters\[1\]: .*{re.escape(name)}, (.*)$", done.stdout, re.MULTILINE)[1]

    return run


@pytest.fixture
def emitted(simulate):
    """The density that a shape gives in one second, as [x, y, z]."""
    return lambda shape, *args: simulate(SCENE % shape, *args).field("density", 1).T


def assert_fills(density, low, high, value=1):
    inside = tuple(slice(round(20 * first), round(20 * end)) for first, end in zip(low, high, strict=True))
    centre = np.average(np.indices(density.shape).reshape(3, -1), axis=1, weights=density.ravel())
    assert (centre + 0.5) / 20 == pytest.approx(np.add(low, high) / 2, abs=0.002)
    assert density.sum() == pytest.approx(value * density[inside].size, rel=0.03)
    assert density[inside].sum() > 0.85 * density.sum()


@pytest.mark.parametrize("name", formats.ALL)
class TestFormat:
    def test_keeps_its_own_origin_and_axes(self, emitted, tmp_path, name):
        (tmp_path / name).write_bytes(formats.ALL[name](VERTICES, FACES))
        assert_fills(emitted(f'mesh("{name}")'), LOW, HIGH)

    def test_loads_under_any_name(self, check, name):
        content = formats.ALL[name](VERTICES, FACES)
        assert check(name, content) == BLOCK
        assert check(f"Pièce #1 {name.upper()}", content) == BLOCK

    def test_vertex_that_is_not_a_number(self, check, name):
        vertices = VERTICES.copy()
        vertices[3, 1] = np.nan
        assert re.search(f"{name}: .*nan.*not finite", check(name, formats.ALL[name](vertices, FACES), code=2))

    def test_missing_empty_or_something_else(self, check, name):
        assert f"{name}: cannot read the file: No such file" in check(name, code=2)
        assert f"{name}: the file is empty" in check(name, b"", code=2)
        assert f"{name}: " in check(name, b"<html>404 Not Found</html>\n" * 20, code=2)

    def test_cut_short(self, check, name):
        """Only OBJ says nothing of its length, so that a cut among its faces cannot be seen."""
        content = formats.ALL[name](VERTICES, FACES)
        end = content.index(b"f ") if name.endswith("obj") else len(content) - 20
        for length in np.linspace(2, end, 24, dtype=int):
            assert f"{name}: " in check(name, content[:length], code=2), length


@pytest.mark.parametrize("name", formats.TEXT)
def test_text_as_windows_saves_it(check, name):
    content = formats.TEXT[name](VERTICES, FACES)
    assert check(name, b"\xef\xbb\xbf" + content.strip().replace(b"\n", b"\r\n")) == BLOCK


@pytest.mark.parametrize("name", ["text.obj", "text.ply", "binary.ply"])
def test_polygons_and_their_indices(check, name):
    assert check(name, formats.ALL[name](VERTICES, QUADS)) == BLOCK
    assert f"{name}: the file is broken" in check(name, formats.ALL[name](VERTICES, [[0, 1, 3, 99999999]]), code=2)


@pytest.mark.parametrize("name", ["text.obj", "text.ply", "binary.ply"])
def test_points_need_no_faces(check, name):
    for faces in (FACES, []):
        content = formats.ALL[name](VERTICES, faces)
        assert check(name, content, shape='points("%s", 0.05)') == "8 points, 0.3 x 0.4 x 0.5 m"
    assert f"{name}: it has no triangles" in check(name, code=2)


def test_concave_polygon_keeps_its_notch(emitted, tmp_path):
    corners = np.array([(0.9, 0.1), (0.9, 0.3), (0.3, 0.3), (0.3, 0.9), (0.1, 0.9), (0.1, 0.1)])
    (tmp_path / "l.obj").write_bytes(formats.obj(np.insert(corners, 2, 0.525, axis=1), [range(6)]))
    density = emitted('mesh("l.obj")')
    assert min(density[3:17, 3:5, 10].min(), density[3:5, 3:17, 10].min()) > 0.5
    assert density[7:, 7:].max() == 0


def test_nodes_place_their_meshes(emitted, tmp_path):
    quarter_turn_about_z = [0, 0, 0.5**0.5, 0.5**0.5]
    nodes = [
        {"children": [1], "translation": [0.9, 0, 0], "rotation": quarter_turn_about_z},
        {"mesh": 0, "translation": [0.1, 0, 0], "scale": [2, 1, 1]},
    ]
    (tmp_path / "a.glb").write_bytes(formats.glb(VERTICES, FACES, nodes))
    assert_fills(emitted('mesh("a.glb")'), [0.4, 0.3, 0.3], [0.7, 0.7, 0.7])


def test_materials_are_not_needed(check):
    assert check("a.obj", b"mtllib gone.mtl\nusemtl paint\n" + formats.obj(VERTICES, FACES)) == BLOCK


def test_paths_start_at_the_scene(billow, tmp_path):
    (tmp_path / "shot/modèles").mkdir(parents=True)
    (tmp_path / "shot/modèles/a.gltf").write_bytes(formats.gltf(VERTICES, FACES, uri="a.bin"))
    (tmp_path / "shot/scene.lua").write_text(SCENE % 'mesh("gone.obj")')
    line = ["check", "shot/scene.lua", "--devices", "cpu", "--set", "emitters.1.shape.file=modèles/a.gltf"]
    assert "a.bin" in billow(*line, code=2).stderr
    (tmp_path / "shot/modèles/a.bin").write_bytes(formats.gltf_buffer(VERTICES, FACES))
    assert f"shot/modèles/a.gltf, {BLOCK}" in billow(*line).stdout


def test_too_many_triangles(check):
    nodes = [{"children": list(range(1, 201))}] + [{"mesh": 0}] * 200
    content = formats.glb(VERTICES, np.tile(FACES, (7000, 1)), nodes)
    assert "crowd.glb: it has 16800000 triangles, and the most is 16000000" in check("crowd.glb", content, code=2)


def test_other_things_in_place_of_a_mesh(check, tmp_path):
    assert "car.fbx: meshes and points come from .obj, .stl" in check("car.fbx", b"Kaydara", code=2)
    (tmp_path / "folder.obj").mkdir()
    assert "folder.obj: it is not a file" in check("folder.obj", code=2)


def test_wrong_unit_shows_both_boxes(check):
    message = check("mm.stl", formats.stl_binary(1000 * VERTICES, FACES), code=2)
    assert "mm.stl lies wholly outside the domain: it spans {100, 200, 300} to {300, 500, 700} m" in message
    assert "the domain {0, 0, 0} to {1, 1, 1}" in message
    assert "scale" in message
    assert check("mm.stl", None, "--set", "emitters.1.scale=0.001") == BLOCK


def test_sequence_is_whatever_numbers_exist(check, tmp_path):
    assert "b.###.obj: no file has that name" in check("b.###.obj", code=2)
    for name in ("b.998.obj", "b.999.obj", "b.1000.obj", "b.1002.obj", "b.old.obj", "ab.1.obj"):
        (tmp_path / name).write_bytes(formats.obj(VERTICES, FACES if "998" in name else FACES[:1]))
    assert "b.1001.obj is missing from its sequence, which runs from 998 to 1002" in check("b.###.obj", code=2)
    (tmp_path / "b.999.obj").unlink()
    assert check("b.###.obj") == f"{BLOCK}, in the first of 3 frames"
    shutil.copy(tmp_path / "b.998.obj", tmp_path / "b.0998.obj")
    assert "b.0998.obj and b.998.obj have the same number" in check("b.###.obj", code=2)


def test_broken_file_late_in_a_sequence_ends_the_run(billow, tmp_path):
    for number in (1, 2, 3, 4, 5):
        (tmp_path / f"b.{number}.ply").write_bytes(formats.ply_text(VERTICES, FACES)[: -40 if number == 5 else None])
    (tmp_path / "scene.lua").write_text(SCENE % 'mesh("b.#.ply")')
    done = billow("run", "scene.lua", "--devices", "cpu", "--format", "npy", "--frames", "1-6", code=2)
    assert "b.5.ply: the file is broken or cut short" in done.stderr
    assert (tmp_path / "out/scene/scene.density.0001.npy").exists()


@pytest.fixture
def vdb():
    if not Path(PROGRAM).with_name("billow-vdb.so").exists():
        pytest.skip("built without OpenVDB")
    return pytest.importorskip("pyopenvdb")


def fog(vdb, name="density", high=(3, 5, 7), value=1.0):
    """Fills the block, in voxels of one cell."""
    grid = vdb.FloatGrid()
    grid.name, grid.transform = name, vdb.createLinearTransform(0.05)
    grid.transform.translate(tuple(LOW + 0.025))
    grid.fill((0, 0, 0), high, value)
    return grid


@pytest.fixture
def check_grids(check, vdb, tmp_path):
    def run(*grids, code=0):
        vdb.write(str(tmp_path / "nuée.vdb"), grids=list(grids))
        return check("nuée.vdb", shape='volume("%s")', code=code)

    return run


def test_volume_is_density_or_else_the_first_float_grid(check_grids, vdb):
    block = "192 voxels, 0.2 x 0.3 x 0.4 m"
    assert check_grids(fog(vdb, "heat", (1, 1, 1)), fog(vdb)) == block
    assert check_grids(vdb.Vec3SGrid(), fog(vdb, "soot"), fog(vdb, "heat", (1, 1, 1))) == block
    assert "nuée.vdb: it has no grid of floats" in check_grids(vdb.Vec3SGrid(), code=2)


def test_volume_keeps_its_values_and_transform(emitted, vdb, tmp_path):
    def emitted_by(grid):
        vdb.write(str(tmp_path / "a.vdb"), grids=[grid])
        return emitted('volume("a.vdb")')

    grid = fog(vdb, value=0.5)
    assert_fills(emitted_by(grid), LOW, HIGH, 0.5)
    grid.transform = vdb.createLinearTransform(
        [[0, 0.05, 0, 0], [-0.05, 0, 0, 0], [0, 0, 0.1, 0], [0.575, 0.225, 0.15, 1]]
    )
    assert_fills(emitted_by(grid), [0.3, 0.2, 0.1], [0.6, 0.4, 0.9], 0.5)
    ball = vdb.createLevelSetSphere(0.3, center=(0.5, 0.5, 0.5), voxelSize=0.02)
    density = emitted_by(ball)
    assert (density[10, 10, 10], density.mean()) == pytest.approx((1, 4 / 3 * np.pi * 0.3**3), rel=0.02)


def test_sequence_of_volumes_may_start_blank(simulate, vdb, tmp_path):
    for number, grid in enumerate([vdb.FloatGrid(), vdb.FloatGrid(), fog(vdb)]):
        vdb.write(str(tmp_path / f"a.{number}.vdb"), grids=[grid])
    run = simulate(SCENE % 'volume("a.#.vdb")', "--frames", 4)
    mass = run.series("mass")
    assert mass[0] == 0
    assert mass[3] - mass[2] == pytest.approx(np.prod(HIGH - LOW), rel=0.03)


def test_bad_grids_are_named(check_grids, vdb):
    assert "nuée.vdb: its grid is empty" in check_grids(vdb.FloatGrid(), code=2)
    assert "nuée.vdb: its grid has a value that is not finite" in check_grids(fog(vdb, value=np.nan), code=2)
    sparse = fog(vdb)
    sparse.getAccessor().setValueOn((9999, 9999, 9999), 1.0)
    assert "10000 x 10000 x 10000 voxels, and the most is 268435456" in check_grids(sparse, code=2)
    away = fog(vdb)
    away.transform.translate((5, 0, 0))
    assert "nuée.vdb lies wholly outside the domain" in check_grids(away, code=2)


def test_volume_cut_short(check, vdb, tmp_path):
    vdb.write(str(tmp_path / "whole.vdb"), grids=[vdb.createLevelSetSphere(0.2, voxelSize=0.05)])
    content = (tmp_path / "whole.vdb").read_bytes()
    for broken in [b"<html>" * 20, *(content[:length] for length in np.linspace(2, len(content) - 1, 12, dtype=int))]:
        assert "a.vdb: the file is broken" in check("a.vdb", broken, shape='volume("%s")', code=2)


def test_volumes_without_their_module_name_its_packages(billow, tmp_path):
    (tmp_path / "a.vdb").write_text("unread")
    (tmp_path / "scene.lua").write_text(SCENE % 'volume("a.vdb")')
    alone = shutil.copy(PROGRAM, tmp_path)
    assert "libopenvdb-dev" in billow("check", "scene.lua", program=[alone], code=2).stderr
