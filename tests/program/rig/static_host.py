"""Serves the current folder on 127.0.0.1:8000, as itch.io serves a game's zip.

Its zipserver looks at each file's first bytes, and marks one that starts like gzip with
`Content-Encoding: gzip`, whatever its name. It marks a name that ends in `.br` as Brotli.
"""

from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

GZIP_START = b"\x1f\x8b\x08"


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        file = Path(self.translate_path(self.path))
        if file.is_file() and file.read_bytes().startswith(GZIP_START):
            self.send_header("Content-Encoding", "gzip")
        elif file.is_file() and file.suffix == ".br":
            self.send_header("Content-Encoding", "br")
        super().end_headers()


server = ThreadingHTTPServer(("127.0.0.1", 8000), Handler)
print("listening", flush=True)
server.serve_forever()
