"""Stands in for trycloudflare.com and localhost.run, and for a resolver that caches failures.

Usage: tunnel_service.py ADDRESS NAME_DELAY. It reads orders from standard input, one a line:

    rename       gives each ssh tunnel a new name; connections by the old one go on
    rename cut   the same, and closes those connections
    outage N     closes all visitors' connections, and shows error pages for N seconds
    hang up      closes the tunnels
    forget       deletes the tunnels: visitors get error pages, and cloudflared may not connect again
    stall        lets nothing more through the tunnels, and closes nothing
"""

import asyncio
import itertools
import socket
import ssl
import sys
import time

ADDRESS, NAME_DELAY = sys.argv[1], float(sys.argv[2])

numbers = itertools.count(1)
tunnels = {}  # By name: the connection to the tunnel's program.
published_at = {}
failed_names = set()  # The real resolver keeps these for 1,800 s.
awaited = {}  # By visit: the future of the program's connection for it.
visitors = set()
forgotten_names = set()
stalled_programs = set()
outage_ends = 0.0


class Resolver(asyncio.DatagramProtocol):
    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, sender):
        labels, place = [], 12
        while query[place]:
            labels.append(query[place + 1 : place + 1 + query[place]].decode().lower())
            place += 1 + query[place]
        name, question = ".".join(labels), query[12 : place + 5]
        is_published = published_at.get(name, float("inf")) <= time.monotonic()
        if not name.endswith(".lhr.life") and not is_published:
            failed_names.add(name)
        answer = b""
        if name not in failed_names and question[-4:-2] == b"\0\1":
            answer = b"\xc0\x0c\0\1\0\1\0\0\0\x3c\0\4" + socket.inet_aton(ADDRESS)
        flags = b"\x81\x83" if name in failed_names else b"\x81\x80"
        counts = bytes([0, 1, 0, len(answer) > 0, 0, 0, 0, 0])
        self.transport.sendto(query[:2] + flags + counts + question + answer, sender)


class Echo(Resolver):
    """Lets the stand-in for cloudflared see whether QUIC would get through."""

    def datagram_received(self, data, sender):
        self.transport.sendto(data, sender)


def give_ssh_name(program):
    name = f"{next(numbers):014x}.lhr.life"
    tunnels[name] = program
    program.write(f"name {name}\n".encode())


async def serve_program(reader, writer):
    kind, _, value = (await reader.readline()).decode().strip().partition(" ")
    if kind == "visit":
        awaited.pop(value).set_result((reader, writer))
        return
    if value in forgotten_names:
        writer.write(b"unknown\n")
    elif kind == "cloudflared":
        tunnels[value] = writer
        published_at.setdefault(value, time.monotonic() + NAME_DELAY)
        writer.write(b"registered\n")
    else:
        give_ssh_name(writer)
    await reader.read()
    for name in [name for name in tunnels if tunnels[name] is writer]:
        del tunnels[name]


async def copy(reader, writer, program):
    try:
        while data := await reader.read(65536):
            if program not in stalled_programs:
                writer.write(data)
                await writer.drain()
    except OSError:
        pass
    if program not in stalled_programs:
        writer.close()


async def serve_visitor(reader, writer):
    try:
        lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    except (OSError, asyncio.IncompleteReadError):
        return
    headers = {key.lower(): value for key, value in (line.split(": ", 1) for line in lines[1:])}
    program = tunnels.get(headers["host"])
    if program is None or time.monotonic() < outage_ends:
        status = "503 Service Unavailable" if headers["host"].endswith(".life") else "530 "
        page = "<h1>no tunnel here :(</h1>"
        writer.write(f"HTTP/1.1 {status}\r\nContent-Length: {len(page)}\r\n\r\n{page}".encode())
        writer.close()
        return
    if program in stalled_programs:
        await copy(reader, writer, program)
        return
    visit = str(next(numbers))
    awaited[visit] = asyncio.Future()
    program.write(f"visit {visit}\n".encode())
    from_origin, to_origin = await awaited[visit]
    headers["x-forwarded-proto"] = "https"
    if "upgrade" not in headers:
        headers["connection"] = "close"
    head = [lines[0], *(f"{key}: {value}" for key, value in headers.items()), "", ""]
    to_origin.write("\r\n".join(head).encode())
    visitors.add(writer)
    await asyncio.gather(copy(reader, to_origin, program), copy(from_origin, writer, program))
    visitors.discard(writer)


def obey(order):
    global outage_ends
    if order[0] == "rename":
        for name in [name for name in tunnels if name.endswith(".lhr.life")]:
            give_ssh_name(tunnels.pop(name))
    if order[0] == "outage":
        outage_ends = time.monotonic() + float(order[1])
    if order[0] == "hang":
        for program in tunnels.values():
            program.close()
    if order[0] == "forget":
        forgotten_names.update(tunnels)
        for name, program in tunnels.items():
            if name.endswith(".trycloudflare.com"):
                program.close()
        tunnels.clear()
    if order[0] == "stall":
        stalled_programs.update(tunnels.values())
    if order not in (["rename"], ["stall"]):
        for visitor in list(visitors):
            visitor.transport.abort()


async def main():
    loop = asyncio.get_running_loop()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("certificate.pem", "key.pem")
    await loop.create_datagram_endpoint(Resolver, (ADDRESS, 53))
    await loop.create_datagram_endpoint(Echo, (ADDRESS, 7844))
    await asyncio.start_server(serve_program, ADDRESS, 7844)
    await asyncio.start_server(serve_program, ADDRESS, 22)
    await asyncio.start_server(serve_visitor, ADDRESS, 443, ssl=tls)
    while order := await asyncio.to_thread(sys.stdin.readline):
        obey(order.split())


asyncio.run(main())
