"""Scenes as people save them, and as they get them wrong."""

import codecs
import os
import subprocess

import pytest
import shapes

SCENE = """-- Fumée
local heat = param("heat", 200.5)
return { domain = { size = {1, 1, 1}, resolution = 12 }, time = { frames = 3, fps = 23.976 },
    output = { size = {32, 32} },
    emitters = { { position = {0, 0.25, 0}, density = tonumber(("%.2f"):format(4.5)), temperature = heat } },
    colliders = { { shape = mesh("é.obj"), position = keys{ {0, {0, 0.6, 0}}, {1.5, {0.5, 0.6, 0}} } } } }
"""
OPTIONS = ("--format", "png,npy,vdb", "--set", "fluid.fade=0.25", "--devices", "cpu")


def files_of(billow, tmp_path, name, data, scene="scene.lua", **options):
    folder = tmp_path / name
    folder.mkdir()
    (folder / "scene.lua").write_bytes(data)
    shapes.write_obj(folder / "é.obj", shapes.ball(0.15))
    billow("run", scene, "-o", folder / "out", *OPTIONS, **{"cwd": folder, **options})
    files = {path.name: path.read_bytes() for path in (folder / "out").glob("scene.*.*")}
    assert len(files) > 20
    return files


def test_ways_of_saving_give_the_same_files(billow, tmp_path):
    clean = files_of(billow, tmp_path, "clean", SCENE.encode())
    assert files_of(billow, tmp_path, "windows", codecs.BOM_UTF8 + SCENE.replace("\n", "\r\n").encode()) == clean
    assert files_of(billow, tmp_path, "très loin", SCENE.encode(), "très loin/scene.lua", cwd=tmp_path) == clean


@pytest.mark.long
def test_decimal_comma_locale_changes_nothing(billow, tmp_path):
    """The program keeps to the C locale, so a preloaded library takes up the other, as a host application would."""
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    host = """#include <locale.h>
        __attribute__((constructor)) void host(void) {
            if (!setlocale(LC_ALL, "") || *localeconv()->decimal_point != ',') __builtin_trap(); }"""
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "host.so"], input=host, text=True, check=True
    )
    german = {**os.environ, "LOCPATH": tmp_path, "LC_ALL": "de", "LD_PRELOAD": tmp_path / "host.so"}
    assert files_of(billow, tmp_path, "german", SCENE.encode(), env=german) == files_of(
        billow, tmp_path, "c", SCENE.encode()
    )
    billow("run", "c/scene.lua", "-o", "c/out", *OPTIONS, "--frames", "1-4", "--checkpoint-every", 4, env=german)
    assert (
        "resuming from" in billow("run", "c/scene.lua", "-o", "c/out", *OPTIONS, "--frames", "1-5", "--resume").stderr
    )


@pytest.mark.parametrize(
    ("late", "code", "cause"),
    [
        ("density = after(function() return 0 / 0 end)", 2, "emitters[1].density"),
        ("density = after(function() return 1 / 0 end)", 2, "emitters[1].density"),
        ("density = after(function() return -1 end)", 2, "emitters[1].density"),
        ("density = after(function() return 'much' end)", 2, "emitters[1].density"),
        ("scale = after(function() return 0 end)", 2, "emitters[1].scale"),
        ("density = after(function() error('no more wood') end)", 2, "no more wood"),
        ("density = after(function() while true do end end)", 2, "endless loop"),
        ("density = after(function() local t = {} for k = 1, 1e9 do t[k] = k end end)", 2, "limit"),
        ("velocity = {after(function() return 1e8 end), 0, 0}", 5, "100000 steps"),
    ],
)
def test_fault_in_mid_run_is_named_and_keeps_the_frames(simulate, late, code, cause):
    scene = f"""local function after(f) return function(t) return t > 0.1 and f() or 1 end end
        return {{ domain = {{ resolution = 8 }},
            emitters = {{ {{ position = {{0, 1, 0}}, temperature = 9, {late} }} }} }}"""
    run = simulate(scene, code=code)
    assert cause in run.messages
    assert [entry["frame"] for entry in run.manifest["frames"]] == [1, 2]
    assert run.field("temperature", 2).max() > 0


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("domain = { resolution = 16385 }", "16384"),
        ("output = { size = {16385, 1} }", "16384"),
        ("time = { frames = 1000001 }", "1000000"),
        ("emitters = many(4097, {})", "4096"),
        ("colliders = many(4097, {})", "4096"),
        ("forces = many(257, drag{})", "256"),
        ("lights = many(9, sun{})", "8"),
    ],
)
def test_limit_is_named(billow, tmp_path, text, limit):
    many = "local function many(n, one) local t = {} for k = 1, n do t[k] = one end return t end"
    (tmp_path / "scene.lua").write_text(f"{many} return {{ {text} }}")
    assert limit in billow("check", "scene.lua", code=2).stderr.replace(",", "")
