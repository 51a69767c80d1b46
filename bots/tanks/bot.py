"""Tanks: turn the gun to the nearest enemy, and fire. Print notes to sys.stderr."""

import json
import math
import sys

seat = json.loads(input())["seat"]
print(json.dumps({"name": "Starter", "pick": ["medium"]}), flush=True)

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "frame":
        continue
    tanks, moves = message["state"]["tanks"], []
    enemies = [it["position"] for it in tanks if it["seat"] != seat and it["crew"] and it["hull"]]
    for tank in (it for it in tanks if it["seat"] == seat):
        x, y = tank["position"]
        far_x, far_y = min(enemies, key=lambda it: math.dist(it, (x, y)), default=(0, 0))
        turn = math.atan2(far_y - y, far_x - x) - tank["angle"] - tank["turret_angle"]
        turn = math.remainder(turn, math.tau)  # The shorter way round, in radians.
        fire = "premium_preferred" if abs(turn) < 0.02 else "none"
        moves.append({"left": 0, "right": 0, "turret": turn, "fire": fire})
    print(json.dumps({"frame": message["frame"], "input": {"tanks": moves}}), flush=True)
