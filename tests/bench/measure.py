"""Running a program under measurement, and printing tables."""

from __future__ import annotations

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Sequence

BUILD = Path(os.environ.get("WIREBATCH_BUILD", "build"))
WIREBATCH = BUILD / "wirebatch"
PCBS = (".dsn", ".kicad_pcb")
Rows = list[dict[str, str]]


@dataclass
class Run:
    cpu: float
    wall: float
    peak_bytes: int
    nets: list[tuple[str, ...]]  # What must not differ between programs.
    boards: Rows
    narrowed: float  # Millimetres of track.


def read_csv(file: Path) -> Rows:
    with file.open(newline="", encoding="utf-8") as text:
        return list(csv.DictReader(text))


def measure(command: Callable[[Path], Sequence[str | Path]], out: Path | None = None) -> Run:
    """Runs a command that writes results to `out` or a new folder. A board may fail, but not be in error."""
    with tempfile.TemporaryDirectory() as scratch:
        out = out or Path(scratch, "results")
        start = time.perf_counter()
        process = subprocess.Popen(command(out), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"bench: exit code {process.returncode} from: {' '.join(map(str, command(out)))}")
        keys = ("board", "net", "status", "length", "bends")
        nets = [tuple(row[key] for key in keys) for row in read_csv(out / "summary.csv")]
        cpu = usage.ru_utime + usage.ru_stime
        results = (json.loads(file.read_bytes()) for suffix in PCBS for file in out.rglob(f"*{suffix}.json"))
        narrowed = sum(net.get("narrowed", 0) for result in results for net in result["nets"])
        return Run(cpu, wall, usage.ru_maxrss * 1024, nets, read_csv(out / "boards.csv"), narrowed)


@contextmanager
def boards(given: Path | None, generator: Callable[[Path], None]) -> Iterator[Path]:
    if given:
        yield given
        return
    with tempfile.TemporaryDirectory() as folder:
        generator(Path(folder))
        yield Path(folder)


def run_wirebatch(
    root: Path,
    board: str = "",
    jobs: int = 1,
    options: Sequence[str] = (),
    program: Path = WIREBATCH,
    out: Path | None = None,
) -> Run:
    arguments: list[str | Path] = [root / board, "--root", root, "--quiet", "-j", str(jobs), *options]
    return measure(lambda folder: [program, "run", *arguments, "--out", folder], out)


def run_baseline(root: Path, board: str, paths: str) -> Run:
    return measure(lambda out: [BUILD / "bench_baseline", root, out, paths, *([board] if board else [])])


def in_turns(first: Callable[[], Run], second: Callable[[], Run], repeats: int) -> tuple[Run, Run]:
    """The quickest run of each of two programs, which take turns and must agree on every net."""
    firsts, seconds = [], []
    for _ in range(repeats):
        firsts.append(first())
        seconds.append(second())
    if firsts[0].nets != seconds[0].nets:
        sys.exit("bench: the two runs disagree on a net's status, length or bends")
    return min(firsts, key=lambda run: run.wall), min(seconds, key=lambda run: run.wall)


def boards_in(root: Path) -> list[str]:
    """The YAML boards, or the circuit boards if there are none."""
    files = list(root.rglob("*.yaml")) or [file for suffix in PCBS for file in root.rglob(f"*{suffix}")]
    if not files:
        sys.exit(f"bench: no board in {root}")
    return sorted(file.relative_to(root).as_posix() for file in files)


class Table:
    """Prints each row as soon as it is measured."""

    def __init__(self, title: str, *columns: str) -> None:
        self.widths = [max(len(column), 9) for column in columns]
        print(f"\n{title}")
        self.row("", *columns)

    def row(self, name: str, *cells: object) -> None:
        aligned = (f"{cell!s:>{width}}" for cell, width in zip(cells, self.widths))
        print(f"{name:38}", *aligned, sep="  ", flush=True)
