"""VDB sequences: what other programs read in them, and rendering them again."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import shapes
from PIL import Image
from rooms import PERIODIC, room, velocity
from test_files import size_limit

vdb = pytest.importorskip("pyopenvdb")

SCENE = """return {
  domain = { size = {0.9, 1.3, 0.6}, origin = {1, 0.5, -2}, resolution = 26 },
  time = { fps = 30, frames = 6, preroll = 0.1 },
  emitters = {
    { position = {1.25, 0.8, -1.8}, density = 20, color = {1, 0.3, 0.1}, velocity = {0.3, 1, 0.5}, start = 0.11 },
    { position = {1.7, 0.7, -1.6}, fuel = 9, temperature = 700, start = 0.11 } },
  fire = { soot = 0 },
  colliders = { { position = function(t) return {1.2 + t, 1.4, -1.7} end } },
  camera = { position = function(t) return {1.4 + 3 * t, 1.3, 1} end },
  output = { size = {80, 80}, fields = {"red", "green", "blue"} },
}"""


def read(run, frame):
    grids, metadata = vdb.readAll(str(run.folder / f"scene.{frame:04d}.vdb"))
    return {grid.name: grid for grid in grids}, metadata


def dense(grid, cells):
    values = np.zeros((*cells, 3) if grid.valueTypeName == "vec3s" else cells, np.float32)
    grid.copyToArray(values)
    return values.T


def test_values_are_those_of_the_npy_files(simulate):
    run = simulate(SCENE, "--format", "npy,vdb", "--frames", 6)
    grids, cells = read(run, 6)[0], run.manifest["cells"]
    for name in ("density", "temperature", "flame"):
        assert np.array_equal(dense(grids[name], cells), run.field(name, 6))
        assert 0 < grids[name].activeVoxelCount() == np.count_nonzero(run.field(name, 6))
    assert run.field("flame", 6)[run.field("density", 6) == 0].any(), "so each grid needs its own extent"
    assert np.array_equal(dense(grids["vel"], cells), velocity(run, 6))
    assert np.array_equal(dense(grids["color"], cells), [run.field(name, 6) for name in ("red", "green", "blue")])


def test_every_frame_has_the_same_grids_and_its_metadata(simulate):
    run = simulate(SCENE, "--format", "vdb", "--frames", "0,3")
    for frame in (0, 3):
        grids, metadata = read(run, frame)
        assert sorted(grids) == ["color", "density", "flame", "temperature", "vel"]
        assert (grids["density"].activeVoxelCount() == 0) == (frame == 0)
        assert grids["flame"].gridClass == "fog volume"
        for owner in (metadata, *grids.values()):
            assert [owner[key] for key in ("fps", "frame", "units", "up_axis")] == [30, frame, "m", "Y"]
            assert owner["time"] == pytest.approx(0.1 + frame / 30)
        for grid in grids.values():
            assert grid.transform.indexToWorld((1, 2, 3)) == pytest.approx([1.075, 0.625, -1.825])


def test_half_floats_and_a_threshold_make_smaller_files(simulate):
    full, half, cut = (
        simulate(SCENE, "--format", "vdb", "--frames", 6, "--set", f"output.vdb.{setting}")
        for setting in ("half=false", "half=true", "threshold=0.05")
    )
    sizes = [(run.folder / "scene.0006.vdb").stat().st_size for run in (full, half, cut)]
    assert max(sizes[1:]) < 0.8 * sizes[0]
    exact, rounded, kept = (dense(read(run, 6)[0]["density"], run.manifest["cells"]) for run in (full, half, cut))
    assert np.allclose(rounded, exact, rtol=1e-3, atol=1e-7)
    assert np.array_equal(kept, np.where(exact > 0.05, exact, 0))


def test_clipped_velocity_is_kept_where_anything_shows(simulate):
    run = simulate(
        SCENE, "--format", "npy,vdb", "--frames", 1, "--set", "output.vdb.clip_velocity=true", "--resolution", 52
    )
    kept, shows = (
        dense(read(run, 1)[0]["vel"], run.manifest["cells"]),
        run.field("density", 1) + run.field("temperature", 1) > 0,
    )
    assert np.array_equal(kept[:, shows], velocity(run, 1)[:, shows])
    assert kept.any(axis=0).mean() < 0.5


@pytest.mark.parametrize(("z_up", "expected"), [("false", (0.36, 0.48, 0.8)), ("true", (0.36, -0.8, 0.48))])
def test_blob_at_one_metre_a_second_by_the_files_alone(simulate, z_up, expected):
    contents = """time = { fps = 50, speed = 0.5 }, initial = { velocity = {0.36, 0.48, 0.8},
        density = function(x, y, z) return math.max(0.02 - (x - 0.05) ^ 2 - y * y - (z + 0.1) ^ 2, 0) end }"""
    scene = room(24, contents, PERIODIC, (1, 0.75, 0.875))
    run = simulate(scene, "--format", "vdb", "--frames", "0,10", "--set", f"output.vdb.z_up={z_up}")

    def centre(frame):
        grids, metadata = read(run, frame)
        voxels = [(item.min, item.value) for item in grids["density"].iterOnValues()]
        index = np.average([place for place, _ in voxels], axis=0, weights=[value for _, value in voxels])
        assert grids["vel"].getConstAccessor().getValue(voxels[0][0]) == pytest.approx(expected, abs=1e-4)
        return np.array(grids["density"].transform.indexToWorld(tuple(index))), metadata["time"]

    (start, early), (end, late) = centre(0), centre(10)
    assert start == pytest.approx((0.05, 0.1, 0) if z_up == "true" else (0.05, 0, -0.1), abs=0.002)
    assert (end - start) / (late - early) == pytest.approx(expected, abs=0.01)


def test_files_do_not_depend_on_slabs_or_ranks(simulate, mpi):
    line = [SCENE, "--format", "vdb,exr", "--frames", 2]
    runs = simulate(*line), simulate(*line, "--devices", "cpu,cpu"), simulate(*line, program=mpi(2))
    assert len({(run.folder / "scene.0002.vdb").read_bytes() for run in runs}) == 1
    assert len({(run.folder / "scene.0002.exr").read_bytes() for run in runs[1:]}) == 1


def test_full_disk_leaves_no_partial_file(billow, tmp_path):
    (tmp_path / "scene.lua").write_text(SCENE)
    done = billow(
        "run", "scene.lua", "-o", ".", "--format", "vdb", "--frames", 6, code=4, preexec_fn=size_limit(30_000)
    )
    assert "scene.0006.vdb: File too large" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["scene.json", "scene.lua"]


def pixels(path):
    return np.asarray(Image.open(path), dtype=int)


@pytest.mark.parametrize("settings", [[], ["--set", "output.vdb.z_up=true", "--first-number", 1001]])
def test_render_gives_the_pictures_of_a_run(billow, simulate, tmp_path, settings):
    cache = simulate(SCENE, "--format", "vdb", "--frames", "2,6", "--resolution", 20, *settings).folder
    look = ["--set", "look.opacity=20", "--set", "look.sky=1,0.5,0"]
    direct = simulate(SCENE, "--format", "png", "--frames", "2,6", "--resolution", 20, *look, *settings).folder
    (tmp_path / "relight.lua").write_text(SCENE.replace("density = 20", "density = 0"))
    billow("render", "relight.lua", "--from", cache, "-o", "relit", "--devices", "cpu,cpu", *look)
    assert len(list((tmp_path / "relit").glob("*.png"))) == 2
    for path in direct.glob("*.png"):
        assert np.abs(pixels(path) - pixels(tmp_path / "relit" / path.name.replace("scene", "relight"))).mean() < 0.1


def test_render_beside_the_cache_never_replaces_it(billow, simulate):
    cache = simulate(SCENE, "--format", "vdb,png", "--frames", 2).folder
    before = {path: path.read_bytes() for path in cache.iterdir()}
    for opacity in (1, 2):
        billow("render", "scene.lua", "--from", cache, "-o", cache, "--overwrite", "--set", f"look.opacity={opacity}")
    assert (cache / "scene-render.0002.png").exists()
    assert all(path.read_bytes() == data for path, data in before.items())


def test_render_names_what_is_wrong(billow, simulate, tmp_path):
    cache = simulate(SCENE, "--format", "vdb", "--frames", "1-2").folder

    def refusal(*args):
        return billow("render", "scene.lua", "-o", "relit", "--overwrite", *args, code=2).stderr

    assert "missing --from" in refusal()
    assert "holds no VDB files" in refusal("--from", tmp_path)
    assert "no VDB file of frame 3" in refusal("--from", cache, "--frames", 3)
    assert "domain differs" in refusal("--from", cache, "--set", "domain.origin=0,0,0")
    assert "makes pictures" in refusal("--from", cache, "--format", "vdb")
    second = cache / "scene.0002.vdb"
    second.write_bytes(second.read_bytes()[:-100])
    assert "scene.0002.vdb: the file is broken" in refusal("--from", cache)


def test_cache_of_format_1_opens(billow, tmp_path):
    """Written by `billow run stored.lua --frames 2 --format vdb`. It is never to be made again."""
    stored = Path(__file__).parent / "stored"
    billow("render", stored / "stored.lua", "--from", stored, "-o", "old", "--size", "32x32")
    billow("run", stored / "stored.lua", "--frames", 2, "-o", "new", "--size", "32x32")
    assert np.abs(pixels(tmp_path / "old/stored.0002.png") - pixels(tmp_path / "new/stored.0002.png")).mean() < 1


IN_BLENDER = """
import bpy, mathutils
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
bpy.ops.wm.obj_import(filepath="emitter.obj")
mesh = bpy.context.selected_objects[0]
bpy.ops.object.volume_import(directory="{folder}", files=[{{"name": f"scene.000{{k}}.vdb"}} for k in (1, 2, 3)],
                             filepath="{folder}/scene.0001.vdb", location=(0, 0, 0))
volume = bpy.context.object
assert volume.data.is_sequence and volume.data.frame_duration == 3
scene.frame_set(3)
scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
scene.camera.location = (4, -1.5, 2.2)
way = mathutils.Vector((1.4, 1.6, 1)) - scene.camera.location
scene.camera.rotation_euler = way.to_track_quat("-Z", "Y").to_euler()
scene.camera.data.lens = 110
scene.collection.objects.link(scene.camera)
scene.render.engine, scene.render.film_transparent = "CYCLES", True
scene.cycles.samples, scene.cycles.use_denoising = 16, False
scene.render.resolution_x = scene.render.resolution_y = 128
for name, hidden in (("mesh", volume), ("smoke", mesh)):
    mesh.hide_render, volume.hide_render = hidden is mesh, hidden is volume
    scene.render.filepath = "{folder}/" + name + ".png"
    bpy.ops.render.render(write_still=True)
"""


@pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed")
def test_blender_shows_the_smoke_on_its_mesh(simulate, tmp_path):
    shapes.write_obj(tmp_path / "emitter.obj", shapes.cube(1) * [0.35, 0.15, 0.25] + [1.3, 1.2, -1.55])
    scene = """return { domain = { size = {0.9, 1.3, 0.7}, origin = {1, 0.5, -2}, resolution = 130 },
        emitters = { { shape = mesh("emitter.obj"), density = keys{ {0, 0}, {0.1, 0}, {0.125, 3000} } } },
        output = { vdb = { z_up = true } } }"""
    folder = simulate(scene, "--format", "vdb", "--frames", "1-3").folder
    line = ["blender", "-b", "--python-exit-code", "1", "--python-expr", IN_BLENDER.format(folder=folder)]
    subprocess.run(line, cwd=tmp_path, check=True, timeout=300)
    mesh, smoke = (pixels(folder / f"{name}.png")[..., 3] > 128 for name in ("mesh", "smoke"))
    assert mesh.sum() > 500
    assert (mesh & smoke).sum() > 0.85 * (mesh | smoke).sum()
    # Cycles 3.4 draws any volume half a voxel off, which is most of a pixel here.
    assert np.argwhere(smoke).mean(axis=0) == pytest.approx(np.argwhere(mesh).mean(axis=0), abs=1)
