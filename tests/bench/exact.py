"""Benchmarks of proofs, and of keeping wires."""

import json
import tempfile
from argparse import Namespace
from pathlib import Path

import generate
from measure import Table, boards, boards_in, read_csv, run_wirebatch


def proofs(options: Namespace) -> None:
    """what is routed and what is proved on each grid board of a folder"""
    table = Table("Proofs, one thread", "CPU s", "peak MB", "open", "optimal", "conflict")
    for board in boards_in(options.folder):
        with tempfile.TemporaryDirectory() as out:
            run = run_wirebatch(options.folder, board, out=Path(out))
            result = json.loads(Path(out, board + ".json").read_text(encoding="utf-8"))
        left_open = result["connections"] - result["connected"]
        proved = result.get("optimal", "-"), len(result.get("conflict", [])) or "-"
        table.row(board, f"{run.cpu:.2f}", f"{run.peak_bytes / 1e6:.0f}", left_open, *proved)


def keep(options: Namespace) -> None:
    """one new obstacle among 3,000 nets, with and without --keep"""
    table = Table("One new obstacle on a wire", "CPU s", "nets moved")
    with boards(None, generate.short_nets) as root, tempfile.TemporaryDirectory() as old:
        run_wirebatch(root, out=Path(old))
        before = json.loads(Path(old, "short-nets.yaml.json").read_text(encoding="utf-8"))["nets"]
        path = max((net["paths"][0] for net in before), key=len)
        with (root / "short-nets.yaml").open("a") as board:
            board.write(f"obstacles: [{path[len(path) // 2]}]\n")
        ways: dict[str, list[str]] = {"afresh": [], "--keep": ["--keep", old]}
        for name, extra in ways.items():
            with tempfile.TemporaryDirectory() as new:
                runs = [run_wirebatch(root, "", 1, extra, out=Path(new)) for _ in range(options.repeats)]
                after = read_csv(Path(new, "summary.csv"))
            moved = sum(net["wire_hash"] != row["wire_hash"] for net, row in zip(before, after))
            table.row(name, f"{min(run.cpu for run in runs):.2f}", moved)
