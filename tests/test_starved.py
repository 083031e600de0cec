"""Each allocation fails in turn, in the program BILLOW_STARVED: see starve.c. It is built with AddressSanitizer."""

import os
import re
import shutil
import subprocess

import pytest
import shapes

REPEATS = os.environ.get("BILLOW_TEST_REPEATS", "1")
SCENE = """return { domain = { size = {1, 1, 1}, resolution = 8, walls = { all = "slip" } },
    time = { frames = 2 }, initial = { density = function(x) return x * x end },
    emitters = { { shape = points({ {0, 0.2, 0} }, 0.2), fuel = 5, temperature = param("heat", 500) } },
    colliders = { { shape = mesh("ball.#.obj"), filled = true,
                    position = keys{ {0, {0, 0.6, 0}}, {1, {1, 0.6, 0}} } } },
    output = { size = {16, 16}, flipbook = { size = 64 } } }"""
QUICK = "--size 32x2 --set colliders.1.filled=false --set colliders.1.visible=false"
COMMANDS = {
    "run": "run scene.lua -o new --format png,exr,npy,flipbook --checkpoint-every 2"
    " --devices cpu,cpu --settings tuned.txt",
    "resume": "run scene.lua -o old --format npy --frames 1-3 --resume",
    "sweep": f"sweep scene.lua -o new --vary heat=400,600 --frames 1 --jobs 1 {QUICK}",
    "cache and video": f"run scene.lua -o new --format vdb,mp4 --frames 1 {QUICK}",
    "relight": f"render scene.lua --from cache -o new {QUICK}",
    "check": "check scene.lua",
}


def results(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.suffix in (".npy", ".png", ".vdb", ".mp4")
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_no_crash_leak_or_wrong_file(billow, tmp_path, command):
    start, work = tmp_path / "start", tmp_path / "work"
    start.mkdir()
    (start / "scene.lua").write_text(SCENE)
    (start / "tuned.txt").write_text("heat=600")
    for number in 1, 2:
        shapes.write_obj(start / f"ball.{number}.obj", shapes.ball(0.2 + number / 50))
    billow("run", "scene.lua", "-o", "old", "--format", "npy", "--checkpoint-every", 2, cwd=start)
    billow("run", "scene.lua", "-o", "cache", "--format", "vdb", "--frames", 1, cwd=start)

    def run(**variables):
        shutil.rmtree(work, ignore_errors=True)
        shutil.copytree(start, work)
        words = [os.environ["BILLOW_STARVED"], *COMMANDS[command].split()]
        env = {**os.environ, "STARVE_REPEATS": REPEATS, **variables}
        return subprocess.run(words, cwd=work, env=env, capture_output=True, text=True, timeout=60, check=False)

    whole = run()
    assert whole.returncode == 0, whole.stderr
    count = int(re.search(r"allocations: (\d+)", whole.stdout).group(1))
    right, faults = results(work), []
    assert count > (15 if command == "check" else 40)
    for number in range(1, count + 1):
        done = run(STARVE_AT=str(number))
        is_clean = "Sanitizer" not in done.stderr and "runtime error" not in done.stderr
        is_told = done.returncode in (2, 3, 4) and "memory" in done.stderr
        if not (is_clean and (is_told or (done.returncode == 0 and results(work) == right))):
            faults.append(f"allocation {number} gave {done.returncode}: {done.stderr[-900:]}")
    assert not faults, "\n".join(faults)
