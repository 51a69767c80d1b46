"""Flying saucers: each holds the speed that goes farthest. Print notes to sys.stderr."""

import json
import math
import sys

start = json.loads(input())
pilot, team = divmod(start["seat"], 2)  # A team's saucers are dealt to its pilots in turn.
c1, c2, c4 = (start["config"][key] for key in ("c1", "c2", "c4"))
best_speed = math.sqrt(c1 / c2)  # Towing one another in the wakes goes much farther.
print(json.dumps({"name": "Starter"}), flush=True)

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "frame":
        continue
    controls = []
    saucers = [saucer for saucer in message["state"]["saucers"] if saucer["team"] == team]
    for saucer in saucers[pilot :: start["seats"] // 2]:
        vx, vy = saucer["velocity"]
        flow = 2 * c1 / c4 + (best_speed - math.hypot(vx, vy))
        controls.append({"flow": flow, "turn": -math.degrees(math.atan2(vy, vx))})
    print(json.dumps({"frame": message["frame"], "input": {"saucers": controls}}), flush=True)
