"""Imports of growing size, each while a bot is answering from the same store."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.common import write_archive
from benchmarks.traffic import megabytes, send, serving
from tests.running import BEAR_TEST

RATE = 5


def measure(folder: Path, rows: int) -> None:
    db, archive = folder / f"{rows}.db", write_archive(folder / f"{rows}.csv", rows)
    with serving(db) as bot:
        start, memory = time.monotonic(), [0.0]
        importing = subprocess.Popen([BEAR_TEST, "import", archive, "--db", db])

        def still_importing(_: float) -> bool:
            with suppress(psutil.Error):
                memory.append(megabytes(importing.pid))
            return importing.poll() is None

        timings = send(bot.slack, RATE, still_importing)
        seconds = time.monotonic() - start
        print(
            f"{rows:,} rows: {seconds:.0f} s, {max(memory):.0f} MB. Meanwhile {timings}", flush=True
        )


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        for size in (25_000, 50_000, 100_000):
            measure(Path(name), size)
