"""Air hockey and doubles: get behind the puck, and hit it at the goal. Notes go to sys.stderr."""

import json
import sys

start = json.loads(input())
seat = start["seat"]
home = -1 if seat % 2 == 0 else 1  # The sign of y at our own goal.
print(json.dumps({"name": "Starter"}), flush=True)

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "frame":
        continue
    # Complex numbers make handy vectors: x is `real` and y is `imag`, in metres.
    puck = complex(*message["state"]["puck"]["position"])
    mallet = complex(*message["state"]["mallets"][seat]["position"])
    aim = complex(0.4 * (message["frame"] // 200 % 5 - 2), -home) - puck  # Some are bank shots.
    behind = puck - 0.12 * aim / abs(aim)
    if puck.imag * home < 0:
        target = complex(puck.real / 4, 0.85 * home)
    else:
        target = puck if abs(mallet - behind) < 0.07 else behind
    answer = {"frame": message["frame"], "input": {"target": [target.real, target.imag]}}
    print(json.dumps(answer), flush=True)
