#!/usr/bin/env python3
"""Stands in for `cloudflared` or for `ssh`, by the name that it is run under.

It talks to tunnel_service.py at the address in STAND_IN_SERVICE. As the real ones do, it ends on Ctrl-C.
"""

import asyncio
import os
import re
import secrets
import signal
import socket
import sys
import time
from pathlib import Path

SERVICE = os.environ["STAND_IN_SERVICE"]


def flag(name, default=None):
    return sys.argv[sys.argv.index(name) + 1] if name in sys.argv else default


def log(level, text):
    print(f"{time.strftime('%FT%TZ')} {level} {text}", file=sys.stderr, flush=True)


async def copy(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    except OSError:
        pass
    writer.close()


async def carry_visit(visit, port, origin):
    from_service, to_service = await asyncio.open_connection(SERVICE, port)
    to_service.write(f"visit {visit}\n".encode())
    if origin is None:
        to_service.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
        to_service.close()
        return
    from_origin, to_origin = await asyncio.open_connection(*origin.rsplit(":", 1))
    await asyncio.gather(copy(from_service, to_origin), copy(from_origin, to_service))


async def serve(reader, port, origin):
    visits = []
    while line := await reader.readline():
        kind, value = line.decode().split()
        if kind == "visit":
            visits.append(asyncio.create_task(carry_visit(value, port, origin)))
        else:
            print(f"{value} tunneled with tls termination, https://{value}\r")
            print("Open your tunnel address on your mobile with this QR:\r")
            print("\x1b[7m  \x1b[0m  \x1b[7m    \x1b[0m\r\n" * 20, flush=True)


def has_quic():
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.settimeout(2)
        udp.sendto(b"hello", (SERVICE, 7844))
        return udp.recv(16)


async def cloudflared():
    config = flag("--config", str(Path.home() / ".cloudflared/config.yml"))
    has_rules = Path(config).is_file() and "ingress:" in Path(config).read_text()
    name = f"{secrets.token_hex(4)}-quick-words.trycloudflare.com"
    log("INF", "Thank you for trying Cloudflare Tunnel (https://www.cloudflare.com/website-terms/)")
    log("INF", f"|  https://{name}  |")
    log("INF", f"Settings: map[ha-connections:1 url:{flag('--url')}]")
    log("WRN", 'ICMP proxy feature is disabled error="cannot create ICMPv4 proxy"')
    origin = None if has_rules else flag("--url").removeprefix("http://")
    # cloudflared never gives up, even on a tunnel that has been deleted.
    while True:
        await asyncio.sleep(1)
        try:
            await connect_to_cloudflare(name, origin)
        except (OSError, TimeoutError):
            cause = f"DialContext error: dial tcp {SERVICE}:7844: i/o timeout"
            log("ERR", f'Unable to establish connection with Cloudflare edge error="{cause}"')
        log("INF", "Retrying connection in up to 2s connIndex=0 event=0")


async def connect_to_cloudflare(name, origin):
    if flag("--protocol", "quic") == "quic":
        has_quic()
    reader, writer = await asyncio.wait_for(asyncio.open_connection(SERVICE, 7844), 2)
    writer.write(f"cloudflared {name}\n".encode())
    if await reader.readline() == b"registered\n":
        log("INF", "Registered tunnel connection connIndex=0 event=0")
        await serve(reader, 7844, origin)
    else:
        cause = "Unauthorized: Tunnel not found"
        log("ERR", f'Register tunnel error from server side error="{cause}" connIndex=0 event=0')
    writer.close()


async def ssh():
    Path("ssh-arguments").write_text(" ".join(sys.argv[1:]))
    limit = re.search(r"ConnectTimeout=(\d+)", " ".join(sys.argv))
    try:
        connecting = asyncio.open_connection(SERVICE, 22)
        reader, writer = await asyncio.wait_for(connecting, int(limit[1]) if limit else 130)
    except (OSError, TimeoutError):
        sys.exit("ssh: connect to host localhost.run port 22: Connection timed out")
    print("To set up and manage custom domains go to https://admin.localhost.run/", flush=True)
    writer.write(b"ssh\n")
    await serve(reader, 22, flag("-R").removeprefix("80:"))
    sys.exit("Connection to localhost.run closed by remote host.")


signal.signal(signal.SIGINT, signal.SIG_DFL)
asyncio.run(cloudflared() if Path(sys.argv[0]).name == "cloudflared" else ssh())
