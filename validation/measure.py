"""Runs cases at full size and records their curves in a JSON file. Cases that it already holds are kept."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypedDict

from .cases import CASES
from .problems import Curves
from .run import Run

RESULTS = Path(__file__).parent / "results.json"


class Result(TypedDict):
    device: str
    curves: Curves


def billow(program: Path, *args: object) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([program.resolve(), *map(str, args)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    return done


def measure(name: str, program: Path, options: list[str]) -> Result:
    runs: list[Run] = []
    with tempfile.TemporaryDirectory() as temporary:

        def simulate(text: str, /, *args: object) -> Run:
            scene, folder = Path(temporary, "scene.lua"), Path(temporary, str(len(runs)))
            scene.write_text(text)
            done = billow(program, "run", scene, "-o", folder, "--format", "npy", *options, *args)
            runs.append(Run(folder, done.stderr))
            return runs[-1]

        curves = CASES[name].measure(simulate)
    return {"device": ", ".join(re.findall(r"device +\S+ \((.*)\): planes", runs[-1].messages)), "curves": curves}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to billow run.", allow_abbrev=False)
    parser.add_argument("--cases", default=",".join(CASES), help="default: %(default)s")
    parser.add_argument("--program", type=Path, default="build/billow")
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--jobs", type=int, default=1, help="cases that run side by side")
    args, options = parser.parse_known_args()
    names = args.cases.split(",")
    if unknown := set(names) - set(CASES):
        parser.error(f"no case is called {unknown.pop()}; cases are {', '.join(CASES)}")

    results: dict[str, Result] = json.loads(args.results.read_text()) if args.results.exists() else {}
    start, failed = time.monotonic(), False
    with ThreadPoolExecutor(args.jobs) as pool:
        jobs = {pool.submit(measure, name, args.program, options): name for name in names}
        for job in as_completed(jobs):
            name = jobs[job]
            print(f"{name}, after {time.monotonic() - start:.0f} s", flush=True)
            if error := job.exception():
                print(f"  {error}", file=sys.stderr)
                failed = True
                continue
            results[name] = job.result()
            lines = [f"{json.dumps(key)}: {json.dumps(results[key])}" for key in CASES if key in results]
            args.results.write_text("{\n" + ",\n".join(lines) + "\n}\n")
            for figure in CASES[name].judge(results[name]["curves"]):
                print(f"  {figure.name}: {figure.measured} (limit: {figure.allowed})")
    return failed


if __name__ == "__main__":
    sys.exit(main())
