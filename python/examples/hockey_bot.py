"""Plays what train_hockey.py has learnt: --seat "cmd:python3 hockey_bot.py policy.npz"."""

import sys

import bitstep
import numpy as np
from numpy.typing import NDArray

FRAMES_PER_STEP = 4


def main() -> None:
    # Plain NumPy starts in a moment, where PyTorch takes seconds for each match.
    arrays = list(np.load(sys.argv[1]).values())
    *hidden, (last_weights, last_bias) = zip(arrays[::2], arrays[1::2], strict=True)

    def policy(values: NDArray[np.float32]) -> NDArray[np.float32]:
        for weights, bias in hidden:
            values = np.tanh(weights @ values + bias)
        action: NDArray[np.float32] = last_weights @ values + last_bias
        return action

    bitstep.run_bot(policy, "hockey", name="PPO", frames_per_step=FRAMES_PER_STEP)


if __name__ == "__main__":
    main()
