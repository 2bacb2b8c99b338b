"""The `pendulum-lab` command."""

import argparse
import dataclasses
import importlib.metadata
import io
import math
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from .course import WORKING_FOLDER
from .course.reference import REFERENCE_PENDULUM, REFERENCE_RUN, REFERENCE_SAMPLES
from .models import Pendulum
from .quantities import DURATION, START, quantities_of
from .solver import simulate
from .view.encoder import FORMATS, EncoderError


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    split = words.index("--") if "--" in words else len(words)
    words, jupyter_flags = words[:split] or ["open"], words[split + 1 :]
    parser = _parser()
    options = parser.parse_args(words, argparse.Namespace(jupyter_flags=jupyter_flags))
    if jupyter_flags and options.command != "open":
        parser.error("flags after -- are for JupyterLab, and go only with open")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has no θ
            stream.reconfigure(errors="replace")
    try:
        options.run(options)
    except (ValueError, EncoderError) as error:
        print(f"pendulum-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("pendulum-lab: interrupted", file=sys.stderr)
        return 130
    return 0


# Each command imports what it needs: the notebook libraries alone take seconds to load.
def _copy(options: argparse.Namespace) -> None:
    from .course.workspace import copy_course

    print(copy_course(options.dir))


def _open(options: argparse.Namespace) -> None:
    from .course.launch import open_jupyterlab
    from .course.workspace import copy_course

    report = copy_course(options.dir)
    print(f"{report}\nStarting JupyterLab. To stop it, press Ctrl+C here twice.", flush=True)
    open_jupyterlab(report.folder, options.jupyter_flags)


def _simulate(options: argparse.Namespace) -> None:
    from .course.export import export

    model = Pendulum(**{name: getattr(options, name) for name in quantities_of(Pendulum)})
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always")
        run = {name: getattr(options, name) for name in REFERENCE_RUN}
        motion = simulate(model, **run, samples=options.samples)
    for doubt in doubts:
        advice = re.sub(r"np\.radians\((.*)\)", r"\1deg", str(doubt.message))
        print(f"pendulum-lab: warning: {advice}", file=sys.stderr)
    print("\n".join(export(motion, options.out, options.video)))


def _measure(options: argparse.Namespace) -> None:
    from .course.measuring import measure

    flags = {name: value for name, value in vars(options).items() if value is not None}
    del flags["run"], flags["jupyter_flags"]
    report, doubts = measure(**flags)
    print(report)
    for doubt in doubts:
        print(f"pendulum-lab: warning: {doubt}", file=sys.stderr)


def _links(options: argparse.Namespace) -> None:
    from .course.links import binder_links

    for lesson, link in binder_links(options.repository, options.ref).items():
        print(f"{lesson}  {link}")


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.allow_abbrev = False  # or a new flag could break an old command
        # Else "--angle -30deg" would be read as two flags.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pendulum-lab",
        description="A Jupyter course on the pendulum. With no command, it opens the course.",
    )
    version = importlib.metadata.version("pendulum-lab")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, run: Callable[..., None], summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        return added

    opening = command("open", _open, "copy the lessons to a folder and open them in JupyterLab")
    opening.add_argument(
        "dir", metavar="DIR", nargs="?", default=WORKING_FOLDER, help="default: %(default)s"
    )
    opening.epilog = "Flags after -- go to JupyterLab: pendulum-lab open -- --no-browser"
    command("copy", _copy, "copy the lessons to a folder").add_argument("dir", metavar="DIR")
    _add_simulate_flags(command("simulate", _simulate, "write a motion's CSV, plot and video"))
    _add_fit_flags(command("fit", _measure, "the period, decay and friction of a recorded swing"))
    _add_gravity_flags(command("gravity", _measure, "g from a table of lengths and times"))
    links = command("links", _links, "print a Binder link for each lesson")
    links.add_argument("repository", nargs="?", help="its address; default: the git remote")
    links.add_argument("--ref", default="HEAD", help="branch, tag or commit; default: HEAD")
    return parser


def _add_simulate_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", required=True, help="the folder to write in")
    parser.add_argument("--video", choices=list(FORMATS), type=str.lower, default="mp4")
    defaults = dataclasses.asdict(REFERENCE_PENDULUM) | REFERENCE_RUN
    for name, quantity in {**quantities_of(Pendulum), **START, "duration": DURATION}.items():
        takes_degrees = name in START
        unit = quantity.unit + (", or as 30deg" if takes_degrees else "")
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=_angle if takes_degrees else _number,
            default=defaults[name],
            metavar="X",
            help=f"in {unit}; default: %(default)g",
        )
    parser.add_argument(
        "--samples",
        type=_number,
        default=REFERENCE_SAMPLES,
        metavar="N",
        help="default: %(default)d",
    )


def _add_fit_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--length", type=_number, metavar="L", help="in m, pivot to centre of bob; gives g")
    add("--length-uncertainty", type=_number, metavar="U", help="in m")
    add("--column", metavar="C", help="the swing's heading, or number from 1")
    add("--unit", help="the swing's: rad, deg, rad/s, deg/s, m, cm, mm or unknown")
    add("--twice", action=argparse.BooleanOptionalAction, help="it has two cycles to a swing")
    add("--time", metavar="C", help="the time's heading, or number from 1")
    add("--time-unit", metavar="UNIT", help="s, ms, us, ns or min")
    add("--rate", type=_number, metavar="R", help="frames a second, if the time counts frames")
    add("--start", type=_number, metavar="T", help="ignore what is before this time, in s")
    add("--end", type=_number, metavar="T", help="ignore what is after this time, in s")
    _add_file_flags(parser)


def _add_gravity_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--compound", action="store_true", help="lengths are from pivot to centre of mass")
    add("--mass", type=_number, metavar="M", help="in kg; with --compound, gives the inertia")
    add("--swings", type=_number, metavar="N", help="periods in each time; 0.5 for half periods")
    add("--unit", help="of the lengths: m, cm, mm or in")
    add("--columns", metavar="1,3", help="the length, then the times: headings, or numbers from 1")
    add("--uncertainties", metavar="2,4", help="the columns of theirs, to weight the fit")
    add("--amplitude", type=_angle, metavar="A", help="to correct for: 10deg, or in rad")
    _add_file_flags(parser)


def _add_file_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, text, xls or xlsx")
    parser.add_argument("--json", action="store_true", help="print JSON, in SI units")
    parser.add_argument("--plot", metavar="PATH", help="save a plot: a new .png, .pdf or .svg")
    add = parser.add_argument_group("if the file's layout is misread").add_argument
    add("--sheet", help="a workbook's sheet, by name or number from 1")
    add("--header", type=_number, metavar="N", help="the line of the headings; 0 for none")
    add("--separator", metavar="S", help="such as ';', tab or space")
    add("--decimal", metavar="D", help="'.' or ','")
    add("--encoding", metavar="E", help="such as cp1251")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a number such as 0.5; got {text!r}") from None


def _angle(text: str) -> float:
    number, unit = re.fullmatch(r"(?is)(.*?)\s*(?:(deg|°|rad)(?:/s)?)?", text).groups()  # type: ignore[union-attr]
    try:
        value = float(number)
    except ValueError:
        message = f"must be like 30deg, 0.5rad or 0.5; got {text!r}"
        raise argparse.ArgumentTypeError(message) from None
    return value if unit is None or unit.lower() == "rad" else math.radians(value)
