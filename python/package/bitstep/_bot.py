"""A policy as a `cmd:` bot."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout

from numpy.typing import ArrayLike

from ._arguments import action_array, request
from ._episodes import Episodes
from ._native import Floats, Game, find_game


def run_bot(
    policy: Callable[[Floats], ArrayLike],
    game: str | Game,
    *,
    name: str | None = None,
    frames_per_step: int = 1,
) -> None:
    """Plays one match over standard input and output, with the observations of the envs.

    `policy` turns an observation into an action, which is held for `frames_per_step` frames.
    What it prints goes to standard error, which is the bot's log.
    """
    rules = find_game(game)
    first_line = sys.stdin.readline()
    if not first_line:
        raise EOFError('a bot is started by Bitstep, as in --seat "cmd:python3 bot.py"')
    start = json.loads(first_line)
    if (start["game"], start["rules"]) != (rules.name, rules.rules):
        raise ValueError(
            f"this bot plays {rules.name} rules {rules.rules}, "
            f"and the match is {start['game']} rules {start['rules']}"
        )
    asked = request(start["config"], "idle", start["seat"], frames_per_step, record=False)
    bot = rules._bot(asked)
    layout = Episodes(rules, asked)
    shape, space = (layout.action_size,), layout.action_space()
    print(json.dumps({} if name is None else {"name": name}), flush=True)

    held_for = range(0)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] != "frame":
            continue
        frame = message["frame"]
        bot.see(json.dumps(message["state"]))
        # In real time frames are skipped, and after a rejoin they step back.
        if frame not in held_for:
            with redirect_stdout(sys.stderr):
                action = action_array("the action", policy(bot.observation()), shape, space)
            held_for = range(frame, frame + frames_per_step)
        print(json.dumps({"frame": frame, "input": json.loads(bot.input(action))}), flush=True)
