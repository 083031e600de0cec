"""An installed copy, used from another folder. BILLOW_BUILD is the build to install."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image


def shell(command, prefix, cwd):
    [pc] = prefix.glob("**/billow.pc")
    paths = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": pc.parent,
        "LD_LIBRARY_PATH": pc.parent.parent,
    }
    env = {**os.environ, **paths, "PREFIX": prefix, "EXAMPLES": prefix / "share/billow/examples"}
    done = subprocess.run(["bash", "-ec", command], cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, as a tarball is."""
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", os.environ["BILLOW_BUILD"], "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def run(prefix, tmp_path):
    return lambda command: shell(command, prefix, tmp_path)


def test_libraries_are_never_sought_in_the_current_folder(run):
    listing = run('readelf -d "$BILLOW" "$BILLOW_BUILD/libbillow.so" "$PREFIX/bin/billow"')
    paths = re.findall(r"runpath: \[(.*)\]", listing)
    assert len(paths) == 3
    assert all(entry.startswith(("/", "$ORIGIN")) for path in paths for entry in path.split(":"))


def test_starter_scene_gives_pictures_and_caches(run, tmp_path):
    run("billow new campfire; billow run campfire.lua --resolution 24 --size 64x48 --frames 1 --format png,vdb")
    assert np.asarray(Image.open(tmp_path / "out/campfire/campfire.0001.png"))[..., :3].max() > 100
    assert (tmp_path / "out/campfire/campfire.0001.vdb").stat().st_size > 10_000
    run('cmp campfire.lua "$PREFIX/share/billow/scenes/campfire.lua"')


@pytest.mark.parametrize(
    "build",
    [
        'cmake -S "$EXAMPLES" -B . -DCMAKE_PREFIX_PATH="$PREFIX"; cmake --build .',
        'cp "$EXAMPLES"/* .; sed -i s/Billow::billow/Billow::static/ CMakeLists.txt;'
        ' cmake . -DCMAKE_PREFIX_PATH="$PREFIX"; cmake --build .; if ldd stir | grep libbillow; then exit 1; fi',
        'cc "$EXAMPLES/stir.c" $(pkg-config --cflags --libs billow) -o stir',
        'cc "$EXAMPLES/stir.c" $(pkg-config --static --cflags --libs billow | sed s/-lbillow/-l:libbillow.a/) -o stir',
    ],
    ids=["cmake", "cmake static", "pkg-config", "pkg-config static"],
)
def test_c_example(run, tmp_path, build):
    run(build)
    emitted = 6 * 1.5 * 4 / 3 * np.pi * 0.1**3
    assert 0.5 * emitted < float(run("./stir").split()[-1]) < 1.01 * emitted
    assert Image.open(tmp_path / "stir.png").size == (256, 256)
    assert (tmp_path / "stir.checkpoint").exists()


def test_python_example(run, tmp_path):
    (tmp_path / "air.lua").write_text("return { domain = { resolution = 32 } }")
    heights = [float(line.split()[3]) for line in run(f'{sys.executable} "$EXAMPLES/puff.py" air.lua').splitlines()]
    assert len(heights) == 12
    assert (np.diff(heights) > 0).all()


@pytest.mark.parametrize("listing", ["nm -D --defined-only libbillow.so", "nm -g --defined-only libbillow.a"])
def test_libraries_export_the_header_and_nothing_else(run, prefix, listing):
    exported = set(re.findall(r"^\w+ \w (\S+)", run(f'cd "$LD_LIBRARY_PATH"; {listing}'), re.M))
    headers = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    assert exported == set(re.findall(r"^BW_API [^(]*?(bw_\w+)\(", headers, re.M))


def test_manual_page_has_every_command_and_option(run, prefix):
    page = (prefix / "share/man/man1/billow.1").read_text().replace("\\-", "-")
    for command in re.findall(r"^  ([a-z]+) ", run("billow --help"), re.M):
        section = page.split(f'.SH "billow {command} ')[1].split(".SH")[0]
        for option in re.findall(r" (--[a-z-]+)", run(f"billow {command} --help")):
            assert re.search(rf"^\.B .*{option}", section, re.M), option


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("sw", "sweep"),
        ("run --res", "--resume --resolution"),
        ("new ca", "campfire"),
        ("run --format png,e", "png,exr"),
    ],
)
def test_completion(run, line, offers):
    script = f"""source "$PREFIX/share/bash-completion/completions/billow"; COMP_WORDS=(billow {line})
        COMP_CWORD={len(line.split())}
        _billow billow "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}" """
    assert run(script).strip() == offers
