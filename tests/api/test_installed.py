"""The installed tree: the program, its man page and completion, and the library."""

import gzip
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BUILD = os.environ.get("WIREBATCH_BUILD", PROJECT / "build")
CMAKE = os.environ.get("CMAKE", "cmake")
EXAMPLE = Path(__file__).resolve().parent / "embedding"

COMPLETE = """
source "$1"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_wirebatch "$1" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
echo "${COMPREPLY[@]}"
"""


def run(*command, cwd=None):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} exited {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


class InstalledTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="wirebatch-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        run(CMAKE, "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")
        cls.program = cls.prefix / "bin/wirebatch"

    def options_by_command(self):
        listed = run(self.program, "--help").split("Commands:\n")[1].split("\n\n")[0]
        options = {}
        for command in re.findall(r"^  (\w+)", listed, re.M):
            section = run(self.program, command, "--help").split("Options:\n")[1].split("\n\n")[0]
            options[command] = re.findall(r"^ +(?:-\w, )?(--[\w-]+)", section, re.M)
        self.assertIn("--out", options["run"])
        return options

    def complete(self, *words):
        script = self.prefix / "share/bash-completion/completions/wirebatch"
        return run("bash", "-c", COMPLETE, "bash", script, self.program, *words).split()

    def test_the_program_finds_the_installed_samples_valid_and_routes_a_board(self):
        run(self.program, "validate", self.prefix / "share/wirebatch/samples")
        (self.folder / "a.yaml").write_text('map: ["S.E"]\n')
        run(self.program, "run", "a.yaml", "--out", "results", cwd=self.folder)
        self.assertIn("a.yaml,wire,routed,2,", (self.folder / "results/summary.csv").read_text())

    def test_the_schemas_are_installed(self):
        installed = sorted(os.listdir(self.prefix / "share/wirebatch/schemas"))
        self.assertEqual(installed, sorted(os.listdir(PROJECT / "schemas")))

    def test_the_man_page_lists_every_option_under_its_command(self):
        page = gzip.decompress((self.prefix / "share/man/man1/wirebatch.1.gz").read_bytes()).decode()
        page = page.replace("\\-", "-").replace("\\&", "")
        sections = {section.split()[0]: section for section in page.split('.SS "wirebatch ')[1:]}
        for command, options in self.options_by_command().items():
            self.assertEqual(re.findall(r"^\.TP\n\\fB(?:-\w, )?(--[\w-]+)", sections[command], re.M), options)

    def test_completion_offers_every_command_and_option(self):
        for command, options in self.options_by_command().items():
            self.assertIn(command, self.complete(""))
            self.assertEqual(self.complete(command, "--"), options)

    def test_completion_offers_listed_values_and_leaves_paths_to_bash(self):
        self.assertEqual(self.complete("run", "--paths", "co"), ["corners"])
        self.assertEqual(self.complete("run", "--paths", "=", "n"), ["none"])
        self.assertEqual(self.complete("run", "--out", ""), [])

    def test_completion_offers_the_values_that_the_program_takes(self):
        for command, option, *rest in (
            ("run", "--paths", "a", "--out", "b"),
            ("run", "--fail-on", "a", "--out", "b"),
            ("run", "--format", "a", "--out", "b"),
            ("diff", "--format", "a", "b"),
            ("convert", "--from", "a"),
        ):
            words = [self.program, command, option, "x", *rest]
            done = subprocess.run(words, cwd=self.folder, capture_output=True, encoding="utf-8", check=False)
            taken = re.search(r"takes (.*), not", done.stderr)[1]
            self.assertEqual(self.complete(command, option, ""), re.split(", | or ", taken))

    def test_a_program_builds_against_the_library(self):
        build = self.folder / "embedding"
        run(CMAKE, "-S", EXAMPLE, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run(CMAKE, "--build", build)
        self.assertEqual(run(build / "embedding"), "clk, length 7: 2,1 3,1 4,1 4,2 4,3 4,4 4,5 4,6\n")

    def test_the_manual_shows_that_program(self):
        self.assertIn((EXAMPLE / "main.cpp").read_text(), (PROJECT / "docs/library.md").read_text())
