"""Group pursuit, in either seat: look one move ahead. Print notes to sys.stderr."""

import json
import sys

# Complex numbers make handy points: x is `real`, y is `imag`, and times -1j turns right.
WAYS = {"north": 1j, "east": 1, "south": -1j, "west": -1}
seat = json.loads(input())["seat"]
print(json.dumps({"name": "Starter"}), flush=True)

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "frame":
        continue
    evader = complex(*message["state"]["evader"]["position"])
    cars = [(complex(*it["position"]), WAYS[it["heading"]]) for it in message["state"]["cars"]]
    is_right_nearer = [abs(at - 2j * way - evader) < abs(at + 2 * way - evader) for at, way in cars]
    turns = ["right" if it else "straight" for it in is_right_nearer]
    step = max(WAYS, key=lambda it: min(abs(evader + WAYS[it] - at) for at, _ in cars))
    move = {"cars": turns} if seat == 0 else {"step": step}
    print(json.dumps({"frame": message["frame"], "input": move}), flush=True)
