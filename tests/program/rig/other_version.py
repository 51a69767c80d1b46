"""Passes a room server's pages and files on as those of another version.

Usage: other_version.py PORT SERVER VERSION DELAY. The new version is VERSION backwards. Half of
each page comes after DELAY seconds, with the headers, and the rest 4 s later.
"""

import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

PORT, SERVER, VERSION, DELAY = sys.argv[1:]
OTHER = VERSION[::-1]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = urlopen(SERVER + self.path.replace(OTHER, VERSION))
        body = answer.read().replace(VERSION.encode(), OTHER.encode())
        is_page = "html" in answer.headers["content-type"]
        time.sleep(float(DELAY) if is_page else 0)
        self.send_response(200)
        self.send_header("content-type", answer.headers["content-type"])
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        time.sleep(4 if is_page else 0)
        self.wfile.write(body[len(body) // 2 :])


ThreadingHTTPServer(("127.0.0.1", int(PORT)), Handler).serve_forever()
