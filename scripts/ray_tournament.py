"""Runs a tournament's shards on a Ray cluster, and merges them into the table of a local run.

    python ray_tournament.py --shards 40 --out results -- hockey --bots class --games 100

The words after -- go to `bitstep tournament` on the workers.
"""

import argparse
import hashlib
import io
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import ray

RETRIES = 5
# Any JSON parser keeps this many bits of a number.
SEED_BITS = 53


def play_shard(program: str, words: list[str], shard: str) -> bytes:
    """Plays one shard on a worker, and returns its folder as a zip."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "tournament", *words, "--shard", shard, "--jobs", "1", "--out", folder]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise RuntimeError(f"shard {shard} ended with {done.returncode}: {done.stderr.strip()}")
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in Path(folder).rglob("*"):
                archive.write(path, path.relative_to(folder))
        return packed.getvalue()


def with_shared_seed(words: list[str], folder: Path) -> list[str]:
    """Replaces a random seed with a fixed one: that of a shard in `folder`, or a new one."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--seed")
    given, others = parser.parse_known_args(words)
    has_bots = any(word.partition("=")[0] == "--bots" for word in others)
    is_random = has_bots if given.seed is None else given.seed.strip().lower() == "random"
    if not is_random:
        return words
    plan = next(folder.glob("*/tournament.json"), None)
    seed = json.loads(plan.read_bytes())["setup"]["seed"] if plan else secrets.randbits(SEED_BITS)
    return [*others, "--seed", str(seed)]


def play_all(options: argparse.Namespace, folder: Path) -> list[Path]:
    """Plays the missing shards, and returns every shard's folder. Ray retries if a worker dies."""
    task = ray.remote(num_cpus=1, max_retries=RETRIES)(play_shard)
    folders = [folder / str(index) for index in range(1, options.shards + 1)]
    words = with_shared_seed(options.words, folder)
    pending = {
        task.remote(options.program, words, f"{it.name}/{options.shards}"): it
        for it in folders
        if not it.exists()
    }
    while pending:
        (ready,), _ = ray.wait(list(pending))
        with zipfile.ZipFile(io.BytesIO(ray.get(ready))) as archive:
            archive.extractall(folder / "unpacking")
        (folder / "unpacking").rename(pending.pop(ready))
        print(f"{len(folders) - len(pending)} of {len(folders)} shards", file=sys.stderr)
    return folders


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--shards", type=int, required=True, help="several for each core")
    parser.add_argument("--out", required=True, type=Path, help="a new folder for the results")
    parser.add_argument("--address", default="auto", help="the cluster, as ray.init takes it")
    parser.add_argument("--program", default="bitstep", help="its path, here and on the workers")
    parser.add_argument("--send", help="a folder to copy to the workers, who then run in it")
    parser.add_argument("--json", action="store_true", help="print the table as JSON")
    parser.add_argument("words", nargs="+", help="for `bitstep tournament`")
    options = parser.parse_args()
    if not 1 <= options.shards <= 10_000:
        parser.error("--shards must be 1 to 10000")
    if (options.out / "tournament.json").exists():
        parser.error(f"{options.out} already holds a tournament; give a new folder")
    return options


def main() -> int:
    options = read_options()
    # Nothing contacts a third party unless the user asks for it.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    # Ray prints its own messages, such as a worker's death, to standard output.
    table = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        environment = {"working_dir": options.send} if options.send else None
        ray.init(options.address, runtime_env=environment, log_to_driver=False)
        # Finished shards are kept until the merge, so that the same command can resume from them.
        run = hashlib.sha256(repr((options.shards, options.words)).encode()).hexdigest()[:12]
        folder = options.out / f"shards-{run}"
        shutil.rmtree(folder / "unpacking", ignore_errors=True)
        flags = ["--out", options.out, *(["--json"] if options.json else [])]
        shards = play_all(options, folder)
        merge = [options.program, "tournament", "merge", *shards, *flags]
        status = subprocess.call(merge, stdout=table)
        if status == 0:
            shutil.rmtree(folder)
        return status
    except (OSError, ValueError, ray.exceptions.RayError) as error:
        print(f"error: {getattr(error, 'cause', error)}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
