"""What the end-to-end tests share: a scratch folder per test, and ways to run the real binary in it."""

import csv
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
WIREBATCH = str(Path(os.environ.get("WIREBATCH", PROJECT / "build" / "wirebatch")).resolve())
SANITIZED = os.environ.get("WIREBATCH_SANITIZE") == "ON"

# Routed with length 7.
FIVE_BY_SIX = """\
rows: 5
cols: 6
obstacles: [[1, 6], [2, 3], [3, 4], [3, 5], [5, 1]]
start: [2, 1]
end: [4, 6]
"""
# Unreachable.
WALLED_OFF = 'map: ["S#E"]\n'
# In error, at line 3, column 1.
MISSPELT = "rows: 2\ncols: 2\nstrat: [1, 1]\nend: [2, 2]\n"


def crowded_board(seed=1, side=40, nets=60):
    """Nets that compete on one layer. By default they cannot all fit, so more effort takes more time."""
    cells = random.Random(seed).sample(range(side * side), 2 * nets)
    pins = [[cell // side + 1, cell % side + 1] for cell in cells]
    listed = "".join(f"  - pins: {pins[at:at + 2]}\n" for at in range(0, len(pins), 2))
    return f"rows: {side}\ncols: {side}\nnets:\n{listed}"


def open_board(seed, side, nets):
    """Independent nets, all of which route."""
    return "mode: independent\n" + crowded_board(seed, side, nets)


class CliTest(unittest.TestCase):
    """Relative paths, in arguments too, are inside the test's own folder, `self.folder`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="wirebatch-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def wirebatch(self, *arguments, code=0, stdin="", env=None, **options):
        """Runs to the end and checks the exit code, unless `code` is None. Output must be UTF-8."""
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(
            [WIREBATCH, *map(str, arguments)],
            input=stdin,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
            timeout=600,  # Against a hang. Sanitizers make routing many times slower.
            check=False,
            **options,
        )
        if code is not None:
            self.assertEqual(done.returncode, code, f"{arguments}\n{done.stdout}{done.stderr}")
        return done

    def start(self, *arguments):
        """Starts the binary and returns its process, which is killed when the test ends."""
        process = subprocess.Popen(
            [WIREBATCH, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def json(self, name):
        return json.loads(self.text(name))

    def csv(self, name):
        """The rows, as dictionaries."""
        with open(self.folder / name, encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def files(self, name, leave_out=("run.json",)):
        """The bytes of each file under a folder, by relative path."""
        top = self.folder / name
        paths = (path for path in top.rglob("*") if path.is_file() and path.name not in leave_out)
        return {str(path.relative_to(top)): path.read_bytes() for path in paths}
