import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Short matches. Tanks get teams, and saucers uneven ones.
CONFIGS = {
    "hockey": {"max_frames": 700},
    "doubles": {"max_frames": 400},
    "saucers": {
        "fuel": 1,
        "saucers": [
            {"team": 0, "position": [5, 3]},
            {"team": 1, "position": [5, -3]},
            {"team": 0, "position": [1, 9]},
        ],
    },
    "tanks": {"format": "3x2", "max_frames": 400},
    "pursuit": {"move_limit": 20},
}


@pytest.fixture(params=CONFIGS)
def game(request):
    return request.param


@pytest.fixture
def config(game):
    return CONFIGS[game]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program(tmp_path):
    """Runs the real program, and returns the last line of its JSON."""
    path = os.environ.get("BITSTEP_PROGRAM", ROOT / "target/debug/bitstep")

    def run(*arguments):
        done = subprocess.run(
            [path, *map(str, arguments), "--json"],
            env=os.environ | {"BITSTEP_HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run
