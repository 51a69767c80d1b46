"""A bot whose action changes with every bit of its observation."""

import json
import sys
import zlib

import bitstep
import numpy as np


def policy_for(space):
    def policy(observation):
        assert observation.dtype == np.float32
        print("This must not break the protocol.")
        space.seed(zlib.crc32(observation.tobytes()))
        return space.sample()

    return policy


if __name__ == "__main__":
    game, stride, config = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
    space = bitstep.gym_env(game, config=config).action_space
    bitstep.run_bot(policy_for(space), game, name="Hash", frames_per_step=stride)
