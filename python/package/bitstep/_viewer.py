"""A replay in the program's own viewer, for notebooks."""

import html
import shutil
import subprocess
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory


def show_replay(path: str | PathLike[str], program: str | PathLike[str] = "bitstep") -> "Viewer":
    """A replay file's viewer. A notebook shows it if it is a cell's last value."""
    return Viewer(Path(path).read_bytes(), program)


class Viewer:
    """A page of about 2 MB that holds a replay and plays it, with no server."""

    def __init__(self, replay: bytes, program: str | PathLike[str]) -> None:
        found = shutil.which(str(program))
        if found is None:
            raise FileNotFoundError(
                f"there is no program {program}; install it, or give program= its path, "
                "which in a checkout is run.sh"
            )
        with TemporaryDirectory() as folder:
            file, page = Path(folder, "episode.bsr"), Path(folder, "episode.html")
            file.write_bytes(replay)
            command = [found, "replay", "page", str(file), "--out", str(page)]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
            if done.returncode != 0:
                raise RuntimeError(f"{program} made no viewer: {done.stderr.strip()}")
            self._page = page.read_text(encoding="utf-8")

    def _repr_html_(self) -> str:
        looks = 'title="Replay" width="100%" height="560" style="border: 0" allow="fullscreen"'
        return f'<iframe {looks} srcdoc="{html.escape(self._page)}"></iframe>'
