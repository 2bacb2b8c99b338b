"""Each lesson's time and peak memory, against the limits that a lesson must keep."""

import subprocess
import tempfile
import time
from functools import partial

import nbformat
from nbclient import NotebookClient

from ..notebooks.lessons import LESSONS
from .measuring import Result, peak_megabytes

MOST_SECONDS = 30  # and twice that from lesson 08 on
MOST_MEGABYTES = 500


def time_and_memory():
    for path in LESSONS:
        with tempfile.TemporaryDirectory() as folder:
            client = NotebookClient(
                nbformat.read(path, 4), resources={"metadata": {"path": folder}}
            )
            started = time.perf_counter()
            megabytes = peak_megabytes(partial(client.execute, stderr=subprocess.DEVNULL))
            seconds = time.perf_counter() - started
        for what, value, limit, unit in [
            ("time", seconds, MOST_SECONDS * (1 + (path.stem >= "08")), "s"),
            ("memory", megabytes, MOST_MEGABYTES, "MB"),
        ]:
            name = f"{path.stem} {what} / {limit} {unit}"
            yield Result(name, value / limit, f"{value:.3g} {unit}", most=1)
