"""Prints what the sandbox costs a tournament of two hockey starters, in frames a second.

    python scripts/sandbox_cost.py target/release/bitstep

Runs with and without it take turns, so that a busy machine slows both alike.
"""

import argparse
import contextlib
import ctypes
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

STARTER = Path(__file__).parent.parent / "bots" / "hockey"
TOURNAMENT = "tournament hockey --bots class --seed 1 --jobs 1 --out out"
PR_SET_CHILD_SUBREAPER = 36


def processor_seconds() -> float:
    """The total CPU time of this process's descendants."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return os.times().children_user + os.times().children_system


def rates(program: Path, folder: Path, flags: list[str]) -> tuple[float, float]:
    """Returns frames per second of CPU time, and of wall-clock time."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    processor, clock = processor_seconds(), time.perf_counter()
    command = [str(program), *TOURNAMENT.split(), *flags]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    processor, clock = processor_seconds() - processor, time.perf_counter() - clock
    lines = (folder / "out" / "results.jsonl").read_text().splitlines()
    results = [json.loads(line) for line in lines]
    assert not any(result["faults"] for result in results), results
    frames = sum(result["frames"] for result in results)
    return frames / processor, frames / clock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    # A killed sandbox leaves orphans, whose time counts only if they become our children.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    program = options.program.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for bot in ["ann", "bo"]:
            shutil.copytree(STARTER, folder / "class" / bot)
        pairs = [
            [rates(program, folder, flags) for flags in [[], ["--no-sandbox"]]]
            for _ in range(options.runs)
        ]
    for index, measure in enumerate(["processor time", "the clock"]):
        costs = [1 - inside[index] / outside[index] for inside, outside in pairs]
        spread = f"{min(costs):.1%} to {max(costs):.1%}"
        print(f"By {measure}, the sandbox costs {statistics.median(costs):.1%} ({spread}).")


if __name__ == "__main__":
    main()
