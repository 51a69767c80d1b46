"""A client of the CodeTanks 2012 protocol, which logs what it is sent as JSON Lines.

Its first argument is how it behaves; then come the host, the port and the token.
"""

import json
import socket
import struct
import sys
import time

mode, host, port, token = sys.argv[1:]
wire = socket.create_connection((host, int(port)))
stream = wire.makefile("rb")
if mode == "split":
    wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def send(*fields):
    for field in fields:
        for part in [bytes([it]) for it in field] if mode == "split" else [field]:
            wire.sendall(part)
            time.sleep(0.0005 if mode == "split" else 0)


def read(kind):
    if kind == "s":
        return stream.read(read("i")).decode()
    if isinstance(kind, list):
        return [read(kind[0]) for _ in range(read("i"))]
    if isinstance(kind, dict):
        assert read("B") == 1
        return {name: read(it) for names, it in kind.items() for name in names.split()}
    return struct.unpack("<" + kind, stream.read(struct.calcsize(kind)))[0]


TANK = {
    "id": "q",
    "player_name": "s",
    "teammate_index": "i",
    "x y speed_x speed_y angle angular_speed turret_relative_angle": "d",
    "crew_health hull_durability reloading_time remaining_reloading_time premium_shell_count": "i",
    "teammate": "?",
    "type": "b",
}
SHELL = {
    "id": "q",
    "player_name": "s",
    "width height x y speed_x speed_y angle angular_speed": "d",
    "type": "b",
}
WORLD = {
    "tick": "i",
    "width height": "d",
    "players": [{"name": "s", "score": "i", "strategy_crashed": "?"}],
    "obstacles": [{"id": "q", "width height x y": "d"}],
    "tanks": [TANK],
    "shells": [SHELL],
    "bonuses": [{"id": "q", "width height x y": "d", "type": "b"}],
}


def move(left, right, turn, fire):
    return [b"\x01", *(struct.pack("<d", it) for it in (left, right, turn)), struct.pack("b", fire)]


greeting = [b"\x02", struct.pack("<i", len(token)), token.encode()]
if mode == "impostor":
    greeting[2] = b"f" * len(token)
if mode == "merged":
    send(b"".join(greeting) + b"\x04\x03\x00\x00\x00\x00\x01\x02")
else:
    send(*greeting)
assert read("b") == 3
size = read("i")
if mode == "shy":
    sys.exit(3)
if mode != "merged":
    send(b"\x04", struct.pack("<i", size), bytes([0, 1, 2][:size]))

while read("b") == 5:
    context = read({"own": [TANK], "world": WORLD})
    if mode == "log":
        with open("seen.jsonl", "a") as file:
            print(json.dumps(context), file=file)
    moves = [move(1, -1, 0, -1), move(float("nan"), 7, -1e20, 3), [b"\x00"]][:size]
    answer = [b"\x06", struct.pack("<i", size), *(field for it in moves for field in it)]
    if size == 1:
        figure = "06 01000000 01 000000000000f03f 000000000000f0bf 0000000000000000 ff"
        answer = [bytes.fromhex(figure)]
    if context["world"]["tick"] == 5:
        if mode == "rubbish":
            answer = [b"hello"]
        elif mode == "count":
            answer[1] = struct.pack("<i", 2**31 - 1)
        elif mode == "enum":
            answer[6] = b"\x09"
        elif mode == "stop":
            send(*answer[:3])
            time.sleep(600)
        elif mode == "close":
            wire.shutdown(socket.SHUT_RDWR)
            time.sleep(600)
    send(*answer)
print("game over")
