"""Working out how a table is laid out, from its first lines."""

import collections
import csv
import dataclasses
import itertools
import re

from .cells import GROUPED, is_blank, is_number
from .headings import read_heading
from .units import spelling_of

LINES_EXAMINED = 600
MOST_COLUMNS = 200
# In order of preference, where two read the file equally well
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

Row = list[str]


@dataclasses.dataclass(frozen=True)
class Layout:
    """Where the numbers are, and what they are called. Lines count from 1."""

    separator: str
    decimal: str
    width: int
    first_line: int
    header_line: int  # 0 if there is none
    headings: list[str]


def find_layout(
    lines: list[str], separator: str | None, decimal: str | None, header: int | None
) -> Layout | None:
    """The layout, or nothing if these lines hold no table. An argument settles that choice."""
    readings = {mark: _split(lines, mark) for mark in ([separator] if separator else SEPARATORS)}
    separator = max(readings, key=lambda mark: _merit(readings[mark]))
    rows = readings[separator]
    numeric = [{i for i, cell in enumerate(row) if is_number(cell)} for row in rows]
    counts = collections.Counter(i for own in numeric if len(own) > 1 for i in own)
    columns = {i for i, count in counts.items() if count >= 0.3 * max(counts.values())}
    first = _first_data_row(rows, numeric, columns, skip=header or 0)
    if first is None:
        return None
    used = max(columns) + 1
    labels = [read_heading(row[0]) for row in rows[first:] if row and 0 not in columns]
    if any(label.says("length|time|period|^l$") for label in labels) and len(columns) > 2:
        raise ValueError("its headings run down the side; give each quantity a column, not a row")
    header_line, headings = _header(lines[:first], separator, columns, header)
    if header_line:  # a first row with a faulty cell is still a row
        first = next(i for i in range(header_line, first + 1) if numeric[i] & columns)
    width = max(map(len, rows[first:]))
    if width > MOST_COLUMNS:
        raise ValueError(
            f"it has {width:,} columns, and the limit is {MOST_COLUMNS}; "
            "give each quantity a column, not a row"
        )
    body = [cell.strip() for row in rows[first:] for cell in row if is_number(cell)]
    named = sum(map(bool, rows[first - 1])) if first and not numeric[first - 1] else 0
    if separator == "," and 1 < named < used and all(re.fullmatch(r"-?\d+", c) for c in body):
        raise ValueError(
            f"line {first + 1} has {used} numbers under {named} headings, so commas seem both to "
            "separate the columns and to mark the decimals; save it with semicolons or tabs"
        )
    headings = (headings + [""] * width)[:width]
    decimal = decimal or _decimal_mark(body, separator)
    return Layout(separator, decimal, width, first + 1, header_line, headings)


def _split(lines: list[str], separator: str) -> list[Row]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    options = {"delimiter": separator, "skipinitialspace": True}
    # One line at a time, so that a stray quotation mark in a title swallows nothing
    return [next(csv.reader([line[:20_000]], **options), []) for line in lines]  # type: ignore[arg-type]


def _merit(rows: list[Row]) -> tuple[int, int]:
    """The rows of numbers found, and then how few cells look as if they were cut wrongly."""
    found = miscut = 0
    for row in rows[: LINES_EXAMINED // 2]:
        cells = [cell for cell in row[:MOST_COLUMNS] if cell]
        others = [cell for cell in cells if not is_number(cell) or re.search(r"\d \d", cell)]
        wrong = sum(bool(re.fullmatch(r"[-+\d.,;|eE\s]*\d[-+\d.,;|eE\s]*", c)) for c in others)
        found += len(cells) - len(others) > 1
        miscut += wrong
    return 2 * found - min(miscut, found), -miscut


def _first_data_row(
    rows: list[Row], numeric: list[set[int]], columns: set[int], skip: int
) -> int | None:
    """The top of the first sizeable block of numbers. Notes above a table may hold a few too."""
    blocks: list[list[int]] = [[]]
    for index in range(skip, len(rows)):
        row, numbers = rows[index], numeric[index] & columns
        words = [i for i in columns - numbers if i < len(row) and not is_blank(row[i])]
        is_comment = bool(row) and row[0].lstrip().startswith(("#", "%", "//"))
        if words and not numbers:
            blocks.append([])
        elif len(numbers) > 1 and not is_comment and (blocks[-1] or min(columns) not in words):
            blocks[-1].append(index)
    longest = max(map(len, blocks))
    return next((block[0] for block in blocks if block and len(block) >= longest / 4), None)


def _header(
    lines: list[str], separator: str, columns: set[int], wanted: int | None
) -> tuple[int, list[str]]:
    """The line of names above the numbers, with a line of units under it joined on."""
    if wanted == 0:
        return 0, []
    units: Row = []
    alone: tuple[int, Row] = 0, []  # a line of units will do, if there are no names
    for number in range(len(lines), (wanted or 1) - 1, -1):
        cells = _heading_cells(lines[number - 1], separator, max(columns) + 1)
        words = [
            cell for i, cell in enumerate(cells) if i in columns and re.search(r"[^\W\d]|°", cell)
        ]
        are_units = len(words) > 0 and sum(map(bool, map(spelling_of, words))) > len(words) / 2
        if are_units and not units and number != wanted:
            units = [f"({cell.strip('()[]')})" if cell else "" for cell in cells]
            alone = number, cells
        elif number == wanted or (wanted is None and _is_header(cells, words, columns)):
            joined = itertools.zip_longest(cells, units, fillvalue="")
            return number, [" ".join(pair).strip() for pair in joined]
    return alone


def _is_header(cells: Row, words: Row, columns: set[int]) -> bool:
    filled = sum(bool(cell) for i, cell in enumerate(cells) if i in columns)
    has_setting = any(re.search(r"[:=]\s*[-\d.]*$|=", cell) for cell in words)
    # Trials may be headed 1, 2, 3; but one word beside one number is a note, not a header.
    trials = sum(bool(re.fullmatch(r"[1-9](\.0)?", cell)) for cell in cells)
    enough = len(words) > 1 or (len(words) == 1 and trials > 1 and filled == trials + 1)
    return enough and filled > len(columns) / 2 and not has_setting


def _heading_cells(line: str, separator: str, width: int) -> Row:
    line = re.sub(r"^\s*(#+|%+|//)(?=[^\t;,|]) *", "", line)
    if separator != " ":
        cells = _split([line], separator)[0]
        if len(cells) > 1:
            return [cell.strip() for cell in cells]
    # Names may hold spaces themselves: take the first way of cutting that gives one to a column.
    line = line.strip()
    for cells in [
        re.split(r"\s*\t\s*|\s{2,}", line),
        re.split(r"\s*[,;]\s*", line),
        re.split(r"(?<=[)\]])\s+", line),
        re.split(r"\s+(?![\s(\[/])", line),
        _split([line], " ")[0],
    ]:
        if len(cells) == width:
            return [cell.strip('"') for cell in cells]
    return []


def _decimal_mark(numbers: list[str], separator: str) -> str:
    last_marks = [(re.findall("[.,]", cell) or [""])[-1] for cell in numbers]
    doubtful = [bool(GROUPED.fullmatch(cell.replace(".", ","))) for cell in numbers]
    sure = [mark for mark, doubt in zip(last_marks, doubtful, strict=True) if mark and not doubt]
    if sure:
        return max(".,", key=sure.count)
    if "," not in last_marks:
        return "."
    if separator == ";" and "." not in last_marks:  # which is why it is not separated by commas
        return ","
    raise ValueError(
        f"{numbers[last_marks.index(',')]!r} may have a decimal comma or a comma for thousands; "
        "settle it with the option decimal, as ',' or '.'"
    )
