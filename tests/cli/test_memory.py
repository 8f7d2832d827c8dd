"""The memory that a board is said to need, against the peak that it takes."""

import re
import subprocess
import unittest

from harness import FIVE_BY_SIX, SANITIZED, WIREBATCH, CliTest, crowded_board

MIB = 1 << 20
UNITS = {"bytes": 1, "KiB": 1 << 10, "MiB": MIB, "GiB": 1 << 30}


def corner_to_corner(rows, cols, more=""):
    return f"rows: {rows}\ncols: {cols}\nstart: [1, 1]\nend: [{rows}, {cols}]\n{more}"


def short_nets(count):
    pins = ([[net % 200 + 1, net % 170 + 1], [net % 200 + 9, net % 170 + 30]] for net in range(count))
    return "rows: 300\ncols: 300\nmode: independent\nnets:\n" + "".join(f"- pins: {two}\n" for two in pins)


@unittest.skipIf(SANITIZED, "the sanitizers take memory of their own")
class Memory(CliTest):
    def route(self, board, limit, paths="corners"):
        """The board's error, if any, and the peak of the process in bytes."""
        self.write("a.yaml", board)
        options = ["--jobs", "1", "--paths", paths, "--memory-limit", str(int(limit))]
        # A child's peak starts at its parent's size, so the small program `time` is put between.
        command = ["/usr/bin/time", "--format", "%M", WIREBATCH, "run", "a.yaml", "--out", "out", *options]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        row = self.csv("out/boards.csv")[0]
        return row["message"] if row["status"] == "error" else "", 1024 * int(done.stderr.split()[-1])

    def setUp(self):
        super().setUp()
        self.idle = self.route(FIVE_BY_SIX, 1 << 30)[1]

    def estimate(self, board, paths):
        """The least limit at which the board is not refused beforehand. Its need is learnt in steps."""
        limit = MIB
        while needs := re.search(r"needs ([\d.]+) (\w+) of", self.route(board, limit, paths)[0]):
            limit = 1.01 * float(needs[1]) * UNITS[needs[2]]
        return limit

    def test_the_estimate_is_within_twice_the_peak(self):
        for name, board, paths in [
            ("a tree", "rows: 8000\ncols: 8000\nnets: [pins: [[1, 1], [8000, 8000], [1, 8000]]]", "cells"),
            ("one wire", corner_to_corner(6000, 6000), "cells"),
            ("bends", corner_to_corner(3000, 3000, "layers: 2\ncosts: {bend: 1}"), "cells"),
            ("a long wire", corner_to_corner(1, 1_000_000), "cells"),
            ("competing nets", crowded_board(side=3000, nets=2), "corners"),
            ("many nets", short_nets(30_000), "corners"),
        ]:
            with self.subTest(name):
                estimate = self.estimate(board, paths)
                error, peak = self.route(board, 2 * estimate, paths)
                self.assertEqual(error, "")
                self.assertLess(peak - self.idle, 2 * estimate)
                self.assertLess(estimate, 2 * (peak - self.idle))

    def test_a_search_that_outgrows_the_limit_is_stopped_near_it(self):
        board = corner_to_corner(4000, 4000, "costs: {bend: 1}\n")
        board += "obstacles: [{from: [2000, 2], to: [2000, 4000]}, {from: [3000, 1], to: [3000, 3999]}, "
        board += "{from: [3500, 2], to: [3500, 4000]}]\n"
        error, peak = self.route(board, 64 * MIB)
        self.assertRegex(error, "ran out of memory.* 64 MiB")
        self.assertLess(peak - self.idle, 128 * MIB)

    def test_a_wire_whose_text_cannot_fit_is_refused_before_it_is_routed(self):
        # Routed, it would be unreachable and have no text.
        board = corner_to_corner(1, 1 << 27, "obstacles: [[1, 2]]\n")
        self.assertIn("--paths corners", self.route(board, 1 << 30, "cells")[0])
