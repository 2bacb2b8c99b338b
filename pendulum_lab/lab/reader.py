"""Choosing the column of a file that carries the swing, and saying why."""

import dataclasses
from typing import Any

import numpy as np

from ..quantities import Quantity
from .arc import angle_on_arc
from .clock import Clock, read_clock, time_columns
from .recording import SIGNAL_UNITS, Recording
from .report import raise_doubts
from .sources import Source, name_of
from .swings import FEWEST_PASSES, FEWEST_SAMPLES, Swings
from .tables import Column, Table, read_tables, unread_notes
from .units import unit_option

# The most direct measure of the angle comes first. "" is a heading that says nothing.
PREFERENCE = ["angle", "angular velocity", "position", "velocity", "", "acceleration", "one-sided"]
MOST_TRIED = 24  # columns


@dataclasses.dataclass(frozen=True)
class _Candidate:
    table: Table
    clock: Clock
    column: Column
    quantity: str
    recording: Recording
    unit_note: str

    @property
    def swings(self) -> Swings:
        assert self.recording._swings
        return self.recording._swings


def read_recording(
    path: Source,
    *,
    column: str | int | None = None,
    unit: str | None = None,
    twice: bool | None = None,
    time: str | int | None = None,
    time_unit: str | None = None,
    rate: float | None = None,
    **layout: Any,
) -> Recording:
    """The swing in a CSV, text, xls or xlsx file. Printing the result says what was chosen.

    Each option overrides one choice. `column` and `time` are headings, or numbers from 1, and
    `unit` and `time_unit` their units; `rate` turns a count of frames into seconds. `twice` says
    whether the column goes through two cycles in each swing. `layout` may hold `sheet`, `header`
    (a line number, or 0 for none), `separator`, `decimal` and `encoding`.
    """
    unit = None if unit is None else unit_option("unit", unit, *SIGNAL_UNITS)
    time_unit = None if time_unit is None else unit_option("time_unit", time_unit, "s")
    rate = None if rate is None else Quantity(sign="positive").single("rate", rate)
    candidates: list[_Candidate] = []
    wanted, complaints = None, []
    for table in read_tables(path, **layout):
        try:
            named = None if column is None else table.column("column", column)
            candidates += _candidates(table, named, unit, time, time_unit, rate)
            wanted = wanted or named
        except ValueError as error:  # another sheet may do
            complaints.append(error)
    if not candidates:
        raise complaints[0]
    swinging = [candidate for candidate in candidates if candidate.recording._swings]
    allowed = [c for c in swinging if wanted in (None, c.column)]
    if not allowed:
        raise ValueError(
            no_oscillation(str(wanted) if wanted else f"any column of {name_of(path)}")
        )
    chosen = _best([c for c in allowed if not _slower_sibling(c, swinging)] or allowed)
    recording = _described(chosen, swinging, twice, may_pair=column is None and unit is None)
    raise_doubts(recording.doubts)
    return recording


def no_oscillation(place: str) -> str:
    """The refusal for a record in which nothing swings."""
    return (
        f"found no oscillation in {place}; it takes {FEWEST_PASSES // 2} full swings or more, "
        f"well above the noise, with more than {FEWEST_SAMPLES} samples to each"
    )


def _candidates(
    table: Table,
    wanted: Column | None,
    unit: str | None,
    time: str | int | None,
    time_unit: str | None,
    rate: float | None,
) -> list[_Candidate]:
    times = time_columns(table) if time is None else [table.column("time", time)]
    if not times:
        raise ValueError("found no column of rising times; name one with the option time")
    if wanted in times:
        raise ValueError(f"{wanted}, is the time; name another, or set the option time")
    # Where the time is headed X, a heading Y is a graph's axis and not a height.
    is_graph = times[0].heading.words == ("x",)
    clocks: dict[Column, Clock] = {}
    found = []
    for column in sorted(table.columns, key=lambda column: column is not wanted):
        quantity = "" if is_graph and not column.heading.unit else column.heading.quantity
        if column in times or (quantity not in PREFERENCE and column is not wanted):
            continue
        # Runs that stand side by side each have their own time, to their left.
        own = [times[0], *(other for other in times if other.number < column.number)][-1]
        if own not in clocks:
            clocks[own] = read_clock(own, time_unit, rate)
        rows = np.isfinite(clocks[own].seconds + column.values)
        if rows.sum() < 2:
            continue
        values = column.values[rows]
        given = unit if wanted in (None, column) else None
        spelling, unit_note = (
            (given, f"in {given}") if given else _unit_of(column, quantity, values)
        )
        recording = Recording(
            clocks[own].seconds[rows],
            values,
            spelling,
            column=column.heading.text or f"column {column.number}",
        )
        if (
            recording.unit == "rad"
            and np.abs(np.diff(recording.signal)).max(initial=0) > 1.7 * np.pi
        ):
            unwrapped = np.unwrap(recording.signal, discont=1.7 * np.pi)  # as from 359° to 1°
            recording = dataclasses.replace(recording, signal=unwrapped)
        quantity = quantity if quantity in PREFERENCE else ""
        found.append(_Candidate(table, clocks[own], column, quantity, recording, unit_note))
    if not found:
        raise ValueError(f"found only a time, {times[0]}; name the swing with the option column")
    return sorted(found, key=lambda c: (c.column is not wanted, PREFERENCE.index(c.quantity)))[
        :MOST_TRIED
    ]


def _unit_of(column: Column, quantity: str, values: Any) -> tuple[str, str]:
    """The unit, and how to say so. An angle's can be told from its size."""
    if column.heading.unit and column.heading.si_unit in SIGNAL_UNITS:
        return column.heading.unit, f"in {column.heading.unit}"
    reach = np.ptp(np.quantile(values, [0.02, 0.98])) / 2
    limits: dict[str, dict[str, float]] = {
        "angle": {"rad": np.pi, "deg": 180},
        "angular velocity": {"rad/s": 20, "deg/s": 1200},
    }
    for unit, most in limits.get(quantity, {}).items():
        if reach <= most:
            return unit, f"in {unit} (assumed from its size)"
    return "unknown", "with no unit"


def _slower_sibling(candidate: _Candidate, swinging: list[_Candidate]) -> _Candidate | None:
    """Another column that swings half as fast over the same stretch of the same run."""
    own = candidate.swings
    for other in swinging:
        passes = other.swings.passes
        shared = passes[(passes >= own.passes[0]) & (passes <= own.passes[-1])]
        if other.clock is candidate.clock and shared.size >= 3:
            cycles = np.ptp(np.interp(shared[[0, -1]], own.passes, range(own.passes.size)))
            if abs(cycles / (shared.size - 1) - 2) < 0.1:
                return other
    return None


def _best(candidates: list[_Candidate]) -> _Candidate:
    """Of the most direct kind, the first that is not faint beside the others."""
    kind = min(PREFERENCE.index(candidate.quantity) for candidate in candidates)
    alike = [candidate for candidate in candidates if candidate.quantity == PREFERENCE[kind]]
    if alike[0].quantity:  # three axes of one sensor, or several runs
        sizes = [candidate.swings.amplitudes.max() for candidate in alike]
        strongest = alike[int(np.argmax(sizes))]
        first = alike[0]
        is_same_run = first.clock is strongest.clock or first.table is not strongest.table
        return strongest if is_same_run else first
    clarity = [
        c.swings.amplitudes.max() / (c.swings.noise + 1e-2 * c.swings.amplitudes.max())
        for c in alike
    ]
    return next(c for c, own in zip(alike, clarity, strict=True) if own > max(clarity) / 3)


def _described(
    chosen: _Candidate, swinging: list[_Candidate], twice: bool | None, may_pair: bool
) -> Recording:
    recording, column = chosen.recording, chosen.column
    notes = [chosen.table.description, *chosen.clock.notes, f"Swing: {column}, {chosen.unit_note}."]
    doubts = list(chosen.clock.doubts)
    faster = [other for other in swinging if _slower_sibling(other, [chosen])]
    slower = _slower_sibling(chosen, swinging)
    if may_pair and chosen.quantity == "position":
        recording, pairing = _as_angle(chosen)
        notes += pairing
    if faster:
        notes.append(f"Not used, as twice as fast: {'; '.join(str(c.column) for c in faster)}.")
    if others := [c for c in swinging if c is not chosen and not any(c is f for f in faster)]:
        names = [f"{c.column}{' on another sheet' * (c.table is not chosen.table)}" for c in others]
        notes.append(f"Also swinging, but not used: {'; '.join(names[:6])}.")
    if twice is None and (slower or chosen.quantity == "one-sided"):
        twice = True
        reason = (
            f"swings twice as fast as {slower.column}"
            if slower
            else "does not change sign with the side"
        )
        doubts.append(
            f"The swing, {column}, {reason}, so two of its cycles are counted as one period."
        )
    elif (
        twice is None
        and not faster
        and recording.unit != "rad"
        and (
            chosen.quantity == "acceleration"
            or (chosen.quantity == "position" and column.heading.says("y|z"))
        )
    ):
        doubts.append(
            f"If {column}, is vertical or along the string, it has two cycles to a swing, and the "
            "true period is double. Say whether it has with the option twice."
        )
    notes += unread_notes([chosen.clock.column, column])
    return dataclasses.replace(
        recording, twice=bool(twice), notes=tuple(notes), doubts=tuple(doubts)
    )


def _as_angle(chosen: _Candidate) -> tuple[Recording, list[str]]:
    """With the other coordinate beside it, a position may give the angle itself."""
    for other in chosen.table.columns:
        heading, own = other.heading, chosen.column
        if (
            abs(other.number - own.number) == 1
            and heading.quantity == "position"
            and heading.unit == own.heading.unit
        ):
            time = chosen.clock.seconds
            rows = np.isfinite(time + own.values + other.values)
            is_free = (time >= chosen.swings.time[0]) & (time <= chosen.swings.time[-1])
            if arc := angle_on_arc(own.values[rows], other.values[rows], is_free[rows]):
                angle = Recording(time[rows], arc[0], "rad", column=chosen.recording.column)
                radius = f"{arc[1]:.3g} {heading.unit}".strip()
                if angle._swings:
                    return angle, [
                        f"The angle comes from this and {other}, on a circle of radius {radius}."
                    ]
    return chosen.recording, []
