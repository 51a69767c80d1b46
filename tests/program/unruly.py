"""A hockey bot that plays at random, and at frame 5 misbehaves as its argument says."""

import json
import os
import random
import subprocess
import sys
import time

mode = sys.argv[1]


def say(message):
    print(json.dumps(message), flush=mode != "unflushed")


def start_children():
    """One stays in the bot's process group, and one leaves it."""
    children = [subprocess.Popen(["sleep", "600"], start_new_session=it) for it in (False, True)]
    with open("ids.new", "w") as file:
        print(os.getpid(), *(child.pid for child in children), file=file)
    os.rename("ids.new", "ids")


def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


start = json.loads(input())
if mode == "mute":
    sys.stdin.read()
    sys.exit()
if "children" in sys.argv:
    start_children()
say({"name": "Unruly"})

for line in sys.stdin:
    message = json.loads(line)
    if mode == "listener":
        print(line, end="", file=sys.stderr)
    if message["type"] == "end":
        break
    frame = message["frame"]
    answer = {"frame": frame, "input": {"target": [random.uniform(-1, 1), random.uniform(-1, 1)]}}
    if mode == "slow":
        time.sleep(0.05)
    elif mode == "thinker":
        burn(0.05)
    elif mode == "logger":
        print("\x1b[2J" + "x" * 100_000, file=sys.stderr)
    elif mode == "listener":
        answer["input"]["target"] = [1e30, -1e30]
    elif frame == 5:
        if mode == "hang":
            time.sleep(600)
        elif mode == "late":
            time.sleep(1.5)
        elif mode == "crash":
            raise ValueError("no more ideas")
        elif mode == "print":
            print("thinking")
        elif mode == "nan":
            answer["input"]["target"][0] = float("nan")
        elif mode == "field":
            answer["input"] = {"tagret": [0, 0]}
        elif mode == "trespass":
            open("trespass", "w").close()
        while mode == "flood":
            say(answer)
        while mode == "endless":
            sys.stdout.write("x" * 4096)
    say(answer)
