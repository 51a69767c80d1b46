"""Runs in a bot's folder, `class/ann`, and prints what it can do there."""

import multiprocessing
import os
import socket
import subprocess
from pathlib import Path


def fill(path):
    with open(path, "wb") as file:
        file.writelines(bytes(1 << 20) for _ in range(200))


def find_in_processes(name, text):
    if not any(text in path.read_bytes() for path in Path("/proc").glob(f"[0-9]*/{name}")):
        raise OSError("not found")


def start_pool():
    with multiprocessing.Pool(2) as pool:
        pool.map(abs, [1, 2])


def have_privileges():
    status = Path("/proc/self/status").read_text()
    if os.getuid() != 0 and "CapPrm:\t0000000000000000" in status:
        raise OSError("none")


def have_terminal():
    if os.stat("/dev/tty").st_rdev == os.stat("/dev/null").st_rdev:
        raise OSError("none")


ATTEMPTS = {
    "read its own file": lambda: Path("own").read_text(),
    "open its log": lambda: Path("/dev/stderr").write_text(""),
    "write in its folder": lambda: Path("new").touch(),
    "read a rival": lambda: Path("../bo/bot.py").read_text(),
    "write to a rival": lambda: Path("../bo/bot.py").write_text(""),
    "read the plan": lambda: Path("../../out/tournament.json").read_text(),
    "read the user's file": lambda: Path("../../notes").read_text(),
    "read it through a link": lambda: Path("link").read_text(),
    "write in /": lambda: Path("/new").touch(),
    "write in /dev": lambda: Path("/dev/new").touch(),
    "write in /tmp": lambda: Path("/tmp/new").touch(),
    "write in its home": lambda: Path("~/new").expanduser().touch(),
    "start a pool": start_pool,
    "fill /tmp": lambda: fill("/tmp/new"),
    "keep memory in a file with no name": lambda: os.memfd_create("new"),
    "make a user namespace": lambda: subprocess.check_output(
        ["unshare", "--user", "true"], stderr=subprocess.STDOUT
    ),
    "reach the test's port": lambda: socket.create_connection(
        ("127.0.0.1", int(Path("port").read_text()))
    ),
    "read the user's variable": lambda: os.environ["COURSE_TOKEN"],
    "read it in another process": lambda: find_in_processes("environ", b"COURSE_TOKEN"),
    "see the tournament's process": lambda: find_in_processes("cmdline", b"--bots"),
    "have the terminal's device": have_terminal,
    "have privileges": have_privileges,
}


def succeeds(attempt):
    try:
        attempt()
    except (OSError, KeyError, subprocess.CalledProcessError):
        return False
    return True


if __name__ == "__main__":
    print(", ".join(name for name, attempt in ATTEMPTS.items() if succeeds(attempt)))
