"""Prints how many hockey steps a second Python gets, and with --memory whether memory stays flat."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

import bitstep
import numpy as np

ENVS = 1024
SECONDS = 1.0
RUNS = 5
# The actions are drawn beforehand, so that only stepping is timed.
BATCHES_OF_ACTIONS = 256

Step = Callable[[], object]


def hockey(opponent: str | None, threads: int, copy: bool = False) -> Step:
    env = bitstep.vector_env("hockey", ENVS, opponent, threads=threads, copy=copy)
    env.reset(seed=1)
    env.action_space.seed(1)
    actions = cycle([env.action_space.sample() for _ in range(BATCHES_OF_ACTIONS)])
    return lambda: env.step(next(actions))


def puffer_pong() -> Step:
    from pufferlib.ocean.pong.pong import Pong

    env = Pong(num_envs=ENVS, frameskip=1)
    env.reset()
    actions = cycle(np.random.default_rng(1).integers(0, 3, (BATCHES_OF_ACTIONS, ENVS)))
    return lambda: env.step(next(actions))


def vmas_push() -> Step:
    """Two discs and a goal, with PyTorch on one thread."""
    import torch
    import vmas

    torch.set_num_threads(1)
    env = vmas.make_env("simple_push", num_envs=ENVS, device="cpu", seed=1)
    env.reset()
    actions = cycle([env.get_random_actions() for _ in range(BATCHES_OF_ACTIONS)])
    return lambda: env.step(next(actions))


def steps_a_second(step: Step) -> float:
    calls = 0
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        step()
        calls += 1
    return calls * ENVS / elapsed


def report(label: str, make_step: Callable[[], Step]) -> None:
    step = make_step()
    # A warm-up, which also staggers the matches.
    for _ in range(600):
        step()
    rates = [steps_a_second(step) / 1e6 for _ in range(RUNS)]
    spread = f"{min(rates):.2f} to {max(rates):.2f}"
    print(f"{label:<40} {statistics.median(rates):6.2f} million steps a second ({spread})")


def report_cost_of_copies() -> None:
    """Measures CPU time, alternating the two envs so that a busy machine slows both alike."""
    steps = [hockey("idle", threads=1, copy=copy) for copy in [True, False]]
    seconds = [0.0, 0.0]
    for _ in range(200):
        for index, step in enumerate(steps):
            start = time.process_time()
            for _ in range(25):
                step()
            seconds[index] += time.process_time() - start
    print(f"Against idle, copies cost {1 - seconds[1] / seconds[0]:.1%} of the steps a second.")


def resident_megabytes() -> float:
    """Linux only."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def watch_memory(minutes: float) -> None:
    step = hockey("ai", threads=1)
    steps = 0
    for tenth in range(1, 11):
        until = time.perf_counter() + minutes * 6
        while time.perf_counter() < until:
            step()
            steps += ENVS
        print(f"{minutes * tenth / 10:5.1f} min {steps:15,} steps {resident_megabytes():7.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=float, metavar="MINUTES")
    minutes = parser.parse_args().memory
    if minutes is not None:
        watch_memory(minutes)
        return
    for opponent in ["idle", None, "ai", "ai:easy"]:
        for threads in [1, 2]:
            label = f"hockey, opponent={opponent}, threads={threads}"
            report(label, partial(hockey, opponent, threads))
    report_cost_of_copies()
    for package, label, make_step in [
        ("pufferlib", "PufferLib's pong", puffer_pong),
        ("vmas", "VMAS's simple_push", vmas_push),
    ]:
        if find_spec(package):
            report(label, make_step)
        else:
            print(f"Install {package} to see {label} beside these.")


if __name__ == "__main__":
    main()
