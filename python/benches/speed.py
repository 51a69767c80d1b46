"""Prints how many steps a second Python gets, and with --memory whether memory stays flat."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import Any

import bitstep
import numpy as np

ENVS = 1024
SECONDS = 0.4
RUNS = 5
WARM_UP_RUNS = 2
# The actions are drawn beforehand, so that only stepping is timed.
BATCHES_OF_ACTIONS = 256

# Plays on, and returns how many steps that was.
Step = Callable[[], int]


def vector(
    game: str, opponent: str | None, threads: int = 1, copy: bool = False, envs: int = ENVS
) -> Step:
    env = bitstep.vector_env(game, envs, opponent, threads=threads)
    # An attribute, since a release without that argument never copies.
    env.copy = copy
    env.reset(seed=1)
    env.action_space.seed(1)
    return repeated(env.step, [env.action_space.sample() for _ in range(BATCHES_OF_ACTIONS)], envs)


def repeated(step: Callable[[Any], object], actions: Iterable[Any], envs: int) -> Step:
    endless = cycle(actions)

    def play() -> int:
        step(next(endless))
        return envs

    return play


def single() -> Step:
    env = bitstep.gym_env("hockey", "idle")
    env.reset(seed=1)
    actions = [env.action_space.sample() for _ in range(BATCHES_OF_ACTIONS)]
    return repeated(lambda action: env.step(action)[2] and env.reset(), actions, 1)


def parallel() -> Step:
    env = bitstep.parallel_env("hockey")
    env.reset(seed=1)
    spaces = env.action_spaces.items()
    actions = [{it: space.sample() for it, space in spaces} for _ in range(BATCHES_OF_ACTIONS)]
    return repeated(lambda action: env.step(action)[2]["seat_0"] and env.reset(), actions, 1)


def read_replay(game: str) -> Step:
    """A step is a frame of the file."""
    env = bitstep.gym_env(game, frames_per_step=600)
    env.reset(seed=1)
    env.step(np.zeros_like(env.action_space.sample()))
    folder = tempfile.TemporaryDirectory()
    env.save_replay(Path(folder.name, "match.bsr"))
    return lambda: len(bitstep.read_replay(Path(folder.name, "match.bsr"))["frame"])


def puffer_pong() -> Step:
    from pufferlib.ocean.pong.pong import Pong

    env = Pong(num_envs=ENVS, frameskip=1)
    env.reset()
    actions = np.random.default_rng(1).integers(0, 3, (BATCHES_OF_ACTIONS, ENVS))
    return repeated(env.step, actions, ENVS)


def vmas_push() -> Step:
    """Two discs and a goal, with PyTorch on one thread."""
    import torch
    import vmas

    torch.set_num_threads(1)
    env = vmas.make_env("simple_push", num_envs=ENVS, device="cpu", seed=1)
    env.reset()
    return repeated(env.step, [env.get_random_actions() for _ in range(BATCHES_OF_ACTIONS)], ENVS)


CASES: dict[str, Callable[[], Step]] = {
    **{
        f"hockey, {opponent}, threads={threads}": partial(vector, "hockey", opponent, threads)
        for opponent in ["idle", None, "ai", "ai:easy"]
        for threads in [1, 2]
    },
    "hockey, idle, with copies": partial(vector, "hockey", "idle", copy=True),
    **{
        f"{game}, {opponent}, 64 envs": partial(vector, game, opponent, envs=64)
        for game in ["saucers", "tanks", "pursuit"]
        for opponent in ["idle", "ai"]
    },
    "gym_env": single,
    "parallel_env": parallel,
    **{f"read_replay, {game}": partial(read_replay, game) for game in ["hockey", "tanks"]},
    **({"PufferLib's pong": puffer_pong} if find_spec("pufferlib") else {}),
    **({"VMAS's simple_push": vmas_push} if find_spec("vmas") else {}),
}


def steps_a_second(step: Step) -> float:
    steps = 0
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        steps += step()
    return steps / elapsed


def serve() -> None:
    """Times each case that is named on standard input."""
    steps: dict[str, Step] = {}
    for label in map(str.strip, sys.stdin):
        if label not in steps:
            steps = {label: CASES[label]()}
            # A warm-up, which also staggers the matches.
            for _ in range(WARM_UP_RUNS):
                steps_a_second(steps[label])
        print(steps_a_second(steps[label]), flush=True)


def compare(pythons: list[str], words: str) -> None:
    """The Pythons take turns, so that a busy machine slows all alike."""
    pipe = subprocess.PIPE
    start = partial(subprocess.Popen, stdin=pipe, stdout=pipe, text=True, bufsize=1)
    workers = [start([python, __file__, "--serve"]) for python in pythons]

    def time_once(worker: "subprocess.Popen[Any]", label: str) -> float:
        assert worker.stdin and worker.stdout
        print(label, file=worker.stdin)
        return float(worker.stdout.readline())

    print(f"Thousands of steps a second in {', '.join(pythons)}:")
    for label in (label for label in CASES if words in label):
        runs = [[time_once(worker, label) for worker in workers] for _ in range(RUNS)]
        rates = [statistics.median(column) for column in zip(*runs, strict=True)]
        ratios = "".join(f"{rates[0] / rate:7.2f} times" for rate in rates[1:])
        print(f"{label:<32}{''.join(f'{rate / 1e3:10,.1f}' for rate in rates)}{ratios}", flush=True)


def resident_megabytes() -> float:
    """Linux only."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def watch_memory(minutes: float) -> None:
    step = vector("hockey", "ai")
    steps = 0
    for tenth in range(1, 11):
        until = time.perf_counter() + minutes * 6
        while time.perf_counter() < until:
            steps += step()
        print(f"{minutes * tenth / 10:5.1f} min {steps:15,} steps {resident_megabytes():7.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=float, metavar="MINUTES")
    parser.add_argument(
        "--beside",
        action="append",
        default=[],
        metavar="PYTHON",
        help="also time the package that this Python has",
    )
    parser.add_argument("--only", default="", metavar="WORDS", help="the cases with these words")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        serve()
    elif arguments.memory is not None:
        watch_memory(arguments.memory)
    else:
        compare([sys.executable, *arguments.beside], arguments.only)


if __name__ == "__main__":
    main()
