"""Result files against their schema, and `wirebatch check`."""

import json
import os
import shutil
import unittest

import jsonschema
from harness import FIVE_BY_SIX, MISSPELT, PROJECT, WALLED_OFF, CliTest

SCHEMA = json.loads((PROJECT / "schemas" / "result.schema.json").read_text(encoding="utf-8"))
COMPAT = PROJECT / "tests" / "compat"


def validate(path):
    jsonschema.Draft7Validator(SCHEMA).validate(json.loads(path.read_text(encoding="utf-8")))


class SchemaTest(CliTest):
    def test_every_kind_of_result_is_valid_and_has_only_described_keys(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        shutil.copytree(COMPAT / "v1" / "boards", self.folder / "boards")
        self.write("boards/misspelt.yaml", MISSPELT)
        self.write("boards/walled.yaml", WALLED_OFF)
        for paths in ("cells", "corners", "none"):
            self.wirebatch("run", "boards", "--out", paths, "--paths", paths, code=3)
            results = list((self.folder / paths).glob("*.yaml.json"))
            self.assertEqual(len(results), len(list((self.folder / "boards").glob("*.yaml"))))
            for path in results:
                validate(path)
                result = self.json(path)
                self.assertLessEqual(set(result), set(SCHEMA["properties"]))
                for net in result["nets"]:
                    self.assertLessEqual(set(net), set(SCHEMA["definitions"]["net"]["properties"]))

    def test_the_schema_refuses_a_net_without_its_reason(self):
        self.write("a.yaml", WALLED_OFF)
        self.wirebatch("run", "a.yaml", "--out", "out", code=1)
        result = self.json("out/a.yaml.json")
        del result["nets"][0]["reason"]
        self.assertFalse(jsonschema.Draft7Validator(SCHEMA).is_valid(result))


class Released:
    """What a release wrote must load for good."""

    @property
    def boards(self):
        return COMPAT / self.release / "boards"

    @property
    def results(self):
        return COMPAT / self.release / "results"

    def test_results_pass_the_schema_and_the_check(self):
        for path in self.results.glob("*.yaml.json"):
            validate(path)
        checked = self.wirebatch("check", self.boards, self.results, code=self.code).stdout
        self.assertIn(f"{self.count - self.in_error} boards checked, 0 faults", checked)

    def test_results_serve_as_a_baseline(self):
        same = self.wirebatch("diff", self.results, self.results).stdout
        self.assertIn(f"{self.count} of {self.count} boards unchanged", same)
        # Routing may change between releases, so cost is not judged.
        judged = ("--baseline", self.results, "--tolerance", 100)
        self.wirebatch("run", self.boards, "--out", "out", *judged, code=self.code)
        self.assertEqual(self.json("out/crossing.yaml.json")["status"], "unrouted")
        self.assertEqual(self.json("out/crossing.yaml.json")["verdict"], "pass")
        self.wirebatch("check", self.boards, "out", code=self.code)

    def test_a_folder_merges_unless_a_file_is_cut_short(self):
        shutil.copytree(self.results, self.folder / "old")
        self.assertNotEqual(self.wirebatch("merge", "old", "--out", "merged", code=None).returncode, 2)
        self.assertEqual(self.files("merged"), self.files("old"))
        self.write("old/pcb.yaml.ses", self.text("old/pcb.yaml.ses")[:-2])
        self.assertIn("pcb.yaml.ses", self.wirebatch("merge", "old", "--out", "merged", code=2).stderr)


class Release10(Released, CliTest):
    release, count, in_error, code = "v1", 5, 0, 0


class Release11(Released, CliTest):
    release, count, in_error, code = "v1.1", 10, 1, 3


class CheckTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("boards/sub/a.yaml", FIVE_BY_SIX)
        self.write("boards/b.yaml", WALLED_OFF)
        self.route()

    def route(self, *options, code=1):
        self.wirebatch("run", "boards", "--out", "out", *options, code=code)

    def check(self, *options, code=1):
        done = self.wirebatch("check", "boards", "out", *options, code=code)
        return done.stdout + done.stderr

    def edit(self, name, old, new):
        self.assertIn(old, self.text(name))
        self.write(name, self.text(name).replace(old, new, 1))

    def test_true_results_pass_whatever_their_verdict(self):
        self.write("out/notes.json", "[]")
        self.assertEqual(self.check("-j", 8, code=0), "2 boards checked, 0 faults\n")
        self.route("--paths", "corners")
        self.check(code=0)

    def test_one_board_is_checked_by_its_file(self):
        self.assertIn("1 board checked", self.wirebatch("check", "boards/sub/a.yaml", "out").stdout)

    def test_all_faults_are_listed(self):
        self.edit("boards/sub/a.yaml", "[1, 6]", "[4, 3]")
        self.edit("out/b.yaml.json", '"connected": 0', '"connected": 1')
        self.edit("out/b.yaml.json", '"status": "unreachable"', '"status": "routed"')
        self.edit("out/summary.csv", "routed,7", "routed,6")
        faults = self.check()
        self.assertRegex(faults, r"boards/sub/a.yaml: net 'wire': .*\[4, 3\]")
        self.assertIn("summary.csv has length '6', but the result has '7'", faults)
        self.assertIn("connected '1', but its nets give '0'", faults)
        self.assertIn("status 'routed', but its nets give 'unreachable'", faults)

    def test_a_missing_or_cut_result_is_a_fault(self):
        (self.folder / "out/b.yaml.json").unlink()
        self.write("out/sub/a.yaml.json", self.text("out/sub/a.yaml.json")[:200])
        self.write("boards/later.yaml", FIVE_BY_SIX)
        faults = self.check()
        self.assertIn("b.yaml: its result is missing", faults)
        self.assertIn("later.yaml: its result is missing", faults)
        self.assertIn("a.yaml: its result cannot be read", faults)

    def test_a_board_that_is_gone_is_a_fault(self):
        (self.folder / "boards/b.yaml").unlink()
        self.assertIn("the board's file is gone", self.check())

    def test_a_pass_that_misses_an_expectation_is_a_fault(self):
        self.write("boards/sub/a.yaml", FIVE_BY_SIX + "expect: {length: 6}\n")
        self.assertIn("the verdict is pass, though the board has length 7", self.check())

    def test_results_of_an_earlier_run_are_checked_too(self):
        self.wirebatch("run", "boards/b.yaml", "--out", "out", code=1)
        self.assertIn("2 boards checked", self.check(code=0))

    def test_a_shard_lacks_no_result_of_another(self):
        for shard in range(1, 4):
            shutil.rmtree(self.folder / "out")
            self.route("--shard", f"{shard}/3", code=None)
            self.check(code=0)

    def test_another_tools_results_need_no_tables(self):
        for name in ("run.json", "summary.csv", "boards.csv"):
            (self.folder / "out" / name).unlink()
        self.assertIn("2 boards checked", self.check(code=0))

    def test_file_names_that_are_not_utf8(self):
        self.write(os.fsdecode(b"boards/caf\xe9.yaml"), FIVE_BY_SIX)
        self.write(os.fsdecode(b"boards/caf\xe8.yaml"), WALLED_OFF)
        self.route()
        self.assertIn("4 boards checked", self.check(code=0))
        self.assertIn("4 of 4 boards unchanged", self.wirebatch("diff", "out", "out").stdout)

    def test_a_board_in_error_exits_3(self):
        self.write("boards/c.yaml", MISSPELT)
        self.route(code=3)
        self.assertIn("boards/c.yaml:3:1: error", self.check(code=3))

    def test_what_cannot_be_checked_exits_2(self):
        self.assertIn("--root", self.wirebatch("check", "boards/sub", "out", code=2).stderr)
        self.wirebatch("check", "boards", "nowhere", code=2)
        self.wirebatch("check", "boards", "boards", code=2)
        self.route("--paths", "none")
        self.assertIn("--paths", self.check(code=2))

    def test_a_pcb_is_checked_from_its_session(self):
        shutil.rmtree(self.folder / "boards")
        self.write("boards/p.dsn", (COMPAT / "v1" / "boards" / "pcb.dsn").read_bytes())
        self.route("--include", "*.dsn", code=0)
        self.check(code=0)
        self.check("--edge-clearance", 4.9)
        (self.folder / "out/p.dsn.ses").unlink()
        self.assertIn("p.dsn.ses", self.check())


if __name__ == "__main__":
    unittest.main()
