"""Plays a bot's side of a recorded exchange, and fails at a message that has lost anything."""

import json
import sys


def holds(now, then):
    if isinstance(then, dict):
        return all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


with open(sys.argv[1], encoding="utf-8") as exchange:
    for line in exchange:
        if line.startswith("<"):
            print(line[2:], end="", flush=True)
        elif not holds(json.loads(input()), json.loads(line[2:])):
            sys.exit(f"it was not sent {line}")
