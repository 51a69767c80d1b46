"""Many hosts of rooms, for a server of the test's own. It takes orders, one a line:

open N    opens so many rooms, and prints how often each answer came
send      has each host send itself the longest message, and prints how many came back
begin     has each host send all but the last byte of such a message

Each host claims an address of its own, which a server must not believe.
"""

import base64
import collections
import hashlib
import json
import os
import resource
import socket
import ssl
import struct
import sys
import threading
import time
from urllib.parse import urlsplit

LONGEST = 256 << 10
TEXT, BINARY = 0x81, 0x82

server = urlsplit(sys.argv[1])
tls = ssl.create_default_context() if server.scheme == "https" else None


def frame(kind, payload):
    """With a mask of zeros, which changes nothing."""
    return struct.pack("!BBQI", kind, 0xFF, len(payload), 0) + payload


class Host:
    def __init__(self, number):
        secret = os.urandom(16).hex()
        digest = hashlib.sha256(secret.encode()).digest()
        code = base64.b32hexencode(digest[:15]).decode().lower()
        self.member = digest[:8]
        self.lock = threading.Lock()
        self.socket = socket.create_connection((server.hostname, server.port or 443), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=server.hostname)
        self.file = self.socket.makefile("rb")
        self.socket.sendall(
            f"GET /r/{code}/socket HTTP/1.1\r\nHost: {server.netloc}\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
            f"X-Forwarded-For: 10.99.{number // 256}.{number % 256}\r\n\r\n".encode()
        )
        status = self.file.readline()
        assert b" 101 " in status, status
        while self.file.readline().strip():
            pass
        self.socket.sendall(frame(TEXT, json.dumps({"protocol": 1, "secret": secret}).encode()))
        self.answer = json.loads(self.read()[1]).get("refused", "welcome")

    def read(self):
        kind, length = self.file.read(2)
        if length >= 126:
            length = int.from_bytes(self.file.read(2 if length == 126 else 8), "big")
        return kind, self.file.read(length)

    def longest_comes_back(self):
        message = self.member.ljust(LONGEST, b"x")
        with self.lock:
            self.socket.sendall(frame(BINARY, message))
            while (received := self.read())[0] != BINARY:
                pass
        return received[1] == message


def keep_in_touch():
    """For ten minutes, which no test lasts."""
    for _ in range(120):
        time.sleep(5)
        for host in hosts.copy():
            with host.lock:
                if host in hosts:
                    host.socket.sendall(frame(TEXT, b'"ping"'))


most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
hosts, unfinished = [], []
threading.Thread(target=keep_in_touch, daemon=True).start()
for line in sys.stdin:
    result = collections.Counter()
    match line.split():
        case ["open", count]:
            for number in range(int(count)):
                host = Host(number)
                result[host.answer] += 1
                if host.answer == "welcome":
                    hosts.append(host)
        case ["send"]:
            result["back"] = sum(host.longest_comes_back() for host in hosts)
        case ["begin"]:
            while hosts:
                host = hosts.pop()
                unfinished.append(host)
                with host.lock:
                    host.socket.sendall(frame(BINARY, bytes(LONGEST))[:-1])
                result["begun"] += 1
    print(json.dumps(result), flush=True)
