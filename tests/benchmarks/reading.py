"""The command `fit` on a long recording, from the start of Python to the report."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl

import pendulum_lab as pl

from .measuring import Result, peak_megabytes

ROWS, RATE = 1_000_000, 500


def million_rows():
    motion = pl.simulate(
        pl.Pendulum(damping=0.002), 0.5, duration=2 * ROWS / RATE, samples=2 * ROWS
    )
    rate = motion.angular_velocity
    noise = np.random.default_rng(0).normal(0, 0.01, (3, rate.size))
    table = np.column_stack([motion.time, noise[0], noise[1], rate + noise[2], abs(rate)])
    header = ["Time (s)", *(f"{name} (rad/s)" for name in ("x", "y", "z", "Absolute"))]
    with tempfile.TemporaryDirectory() as folder:
        seconds = {}
        for rows in (ROWS // 10, ROWS, 2 * ROWS):
            path = Path(folder, f"{rows}.csv")
            np.savetxt(path, table[:rows], "%.9E", ",", header=",".join(header), comments="")
            seconds[rows], megabytes = _fit(path)
            if rows == ROWS:
                yield from _within_limits("CSV", seconds[rows], megabytes)
        detail = "; ".join(f"{rows:,} rows {took:.1f} s" for rows, took in seconds.items())
        yield Result(
            "fit, twice the rows, time", seconds[2 * ROWS] / seconds[ROWS], detail, most=2.2
        )

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [header[::3], *table[:ROWS, ::3].tolist()]:
            sheet.append(row)
        book.save(Path(folder, "long.xlsx"))
        yield from _within_limits("xlsx", *_fit(Path(folder, "long.xlsx")))


def _within_limits(kind, seconds, megabytes):
    yield Result(
        f"fit, a million rows of {kind}, time / 10 s", seconds / 10, f"{seconds:.1f} s", most=1
    )
    yield Result("the same, memory / 1 GB", megabytes / 1000, f"{megabytes:.0f} MB", most=1)


def _fit(path):
    def job():
        command = [Path(sys.executable).with_name("pendulum-lab"), "fit", path, "--json"]
        result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        assert abs(result["small_period"]["value"] - pl.period(pl.Pendulum(), 0)) < 1e-3

    started = time.perf_counter()
    megabytes = peak_megabytes(job)
    return time.perf_counter() - started, megabytes
