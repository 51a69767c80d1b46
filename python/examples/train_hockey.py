"""Trains a hockey player with Stable-Baselines3's PPO, and rates it in a tournament."""

import argparse
import shlex
import shutil
import subprocess
import sys
import time
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
import torch
from bitstep.sb3 import VecEnv
from hockey_bot import FRAMES_PER_STEP
from matplotlib.figure import Figure
from numpy.typing import NDArray
from stable_baselines3 import PPO
from tqdm import tqdm

OPPONENT = "ai:easy"
ENVS = 512
STEPS_PER_ROLLOUT = 64
LEARNING_RATE = 1e-3
# The learning curve is the mean over this many of the latest goals.
GOALS_IN_MEAN = 2000


class Matches(VecEnv):
    """Counts the goals, and ends an episode at each: nothing before a goal bears on the next."""

    def __init__(self) -> None:
        super().__init__("hockey", ENVS, OPPONENT, threads=2, frames_per_step=FRAMES_PER_STEP)
        self.goals: deque[bool] = deque(maxlen=GOALS_IN_MEAN)

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        observations, rewards, terminated, infos = super().step_wait()
        self.goals.extend(rewards[rewards != 0] > 0)
        return observations, rewards, terminated | (rewards != 0), infos


def train(minutes: float) -> tuple[PPO, list[tuple[float, float]]]:
    """Returns the model, and its share of the goals by minute of training."""
    matches = Matches()
    start = time.monotonic()

    def minutes_gone() -> float:
        return min((time.monotonic() - start) / 60, minutes)

    model = PPO(
        "MlpPolicy",
        matches,
        learning_rate=lambda _: LEARNING_RATE * (1 - minutes_gone() / minutes),
        n_steps=STEPS_PER_ROLLOUT,
        batch_size=4096,
        n_epochs=4,
        gamma=0.98,
        gae_lambda=0.9,
        policy_kwargs={"net_arch": [64, 64], "log_std_init": -1.0},
        seed=1,
        device="cpu",
    )
    curve = []
    with tqdm(total=round(minutes * 60), bar_format="{l_bar}{bar}| {remaining}{postfix}") as bar:
        while minutes_gone() < minutes:
            model.learn(ENVS * STEPS_PER_ROLLOUT, reset_num_timesteps=False, log_interval=None)
            share = sum(matches.goals) / max(len(matches.goals), 1)
            curve.append((minutes_gone(), share))
            bar.set_postfix_str(f"{model.num_timesteps:,} steps, {share:.0%} of goals", False)
            bar.update(round(minutes_gone() * 60) - bar.n)
    return model, curve


def save_policy(model: PPO, path: Path) -> None:
    """Writes each layer's weights and then its bias."""
    layers = torch.nn.Sequential(model.policy.mlp_extractor.policy_net, model.policy.action_net)
    np.savez(path, *(values.detach().numpy() for values in layers.parameters()))


def save_curve(curve: list[tuple[float, float]], path: Path) -> None:
    figure = Figure(figsize=(6, 3), layout="constrained")
    axes = figure.subplots()
    axes.plot([minute for minute, _ in curve], [100 * share for _, share in curve])
    axes.set(xlabel="minutes of training", ylabel=f"% of goals against {OPPONENT}", ylim=(0, 100))
    axes.grid()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--out", type=Path, default=Path("trained"), help="a new folder")
    parser.add_argument("--bitstep", default="bitstep", help="the program, for the tournament")
    arguments = parser.parse_args()
    if not arguments.minutes > 0:
        parser.error("--minutes must be over 0")
    if shutil.which(arguments.bitstep) is None:
        parser.error(
            f"there is no program {arguments.bitstep}; in a checkout, give --bitstep ./run.sh"
        )
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists; give another --out")
    arguments.out.mkdir(parents=True)

    model, curve = train(arguments.minutes)
    policy = arguments.out / "policy.npz"
    save_policy(model, policy)
    save_curve(curve, arguments.out / "curve.png")

    words = [sys.executable, str(Path(__file__).with_name("hockey_bot.py")), str(policy)]
    # On Windows a bot is started by cmd.exe, which takes only double quotes. Paths contain none.
    bot = " ".join(f'"{word}"' for word in words) if sys.platform == "win32" else shlex.join(words)
    seats = ["--seat", f"cmd:{bot}", "--seat", OPPONENT]
    folder = str(arguments.out / "tournament")
    tournament = [arguments.bitstep, "tournament", "hockey", *seats, "--games", "100"]
    sys.exit(subprocess.run([*tournament, "--out", folder], check=False).returncode)


if __name__ == "__main__":
    main()
