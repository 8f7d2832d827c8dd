"""A real KiCad fills and checks what wirebatch routed. scripts/check-kicad runs this."""

import re
import subprocess
import sys
from pathlib import Path

from harness import PROJECT, CliTest
from kicad_boards import ONE_RULE, STRAIGHT

# KiCad keeps one project open at a time, so each board gets a process.
FILL_AND_CHECK = """
import sys, pcbnew
board = pcbnew.LoadBoard(sys.argv[1])
pcbnew.ZONE_FILLER(board).Fill(board.Zones())
board.BuildConnectivity()
sys.exit(not pcbnew.WriteDRCReport(board, sys.argv[2], pcbnew.EDA_UNITS_MILLIMETRES, True))
"""
WARNINGS_THAT_COUNT = ("track_dangling", "via_dangling", "hole_near_hole", "hole_to_hole", "holes_co_located")


def faults_of(board):
    """The entries of KiCad's report that are errors, open connections, loose ends or holes too close."""
    report = Path(f"{board}.txt")
    subprocess.run([sys.executable, "-c", FILL_AND_CHECK, board, report], check=True, timeout=300)
    text = report.read_text(encoding="utf-8")
    assert "unconnected pads" in text, text
    entries = re.findall(r"^\[(\w+)\]:(.*(?:\n +.*)*)", text, re.MULTILINE)
    return [kind + rest for kind, rest in entries if "Severity: error" in rest or kind in WARNINGS_THAT_COUNT]


class InKicadTest(CliTest):
    def test_the_routed_sample_is_clean(self):
        self.wirebatch("run", PROJECT / "samples/kicad/controller.kicad_pcb", "--out", "out")
        self.assertEqual(faults_of(self.folder / "out/controller.kicad_pcb"), [])

    def test_each_rule_is_kept_where_a_straight_track_breaks_it(self):
        for name, board in ONE_RULE.items():
            board.write(self, f"boards/{name}")
            board.write(self, f"straight/{name}", STRAIGHT)
        self.wirebatch("run", "boards", "--out", "out")
        for name in ONE_RULE:
            with self.subTest(name):
                self.assertEqual(faults_of(self.folder / f"out/{name}.kicad_pcb"), [])
                self.assertIn("Track [SIG]", "".join(faults_of(self.folder / f"straight/{name}.kicad_pcb")))
