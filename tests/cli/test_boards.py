"""Boards as files: the samples, the manual's examples, what libraries write, limits, and convert."""

import json
import os
import re
import resource
import unittest

import jsonschema
import yaml

from harness import FIVE_BY_SIX, MISSPELT, PROJECT, SANITIZED, CliTest

SCHEMA = json.loads((PROJECT / "schemas" / "board.schema.json").read_text(encoding="utf-8"))
SAMPLES = sorted((PROJECT / "samples").rglob("*.yaml"))


def manual_boards():
    for page in [*PROJECT.glob("README.md"), *sorted((PROJECT / "docs").glob("*.md"))]:
        blocks = re.findall(r"^```yaml\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
        for number, block in enumerate(blocks, 1):
            yield f"{page.stem}-{number}.yaml", block


class ExamplesTest(CliTest):
    def test_the_samples_pass(self):
        self.wirebatch("run", PROJECT / "samples", "--out", "out")
        self.assertEqual(len(self.csv("out/boards.csv")), len(SAMPLES))

    def test_the_boards_in_the_manual_pass(self):
        boards = dict(manual_boards())
        for name, text in boards.items():
            self.write(f"boards/{name}", text)
        self.wirebatch("run", "boards", "--out", "out")
        self.assertEqual(len(self.csv("out/boards.csv")), len(boards))

    def test_the_schema_takes_the_examples(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        samples = [(path.name, path.read_text(encoding="utf-8")) for path in SAMPLES]
        for name, text in [*manual_boards(), *samples]:
            with self.subTest(name):
                jsonschema.validate(yaml.safe_load(text), SCHEMA)

    def test_the_schema_refuses_mistakes(self):
        for text in [MISSPELT, "start: [0, 1]", "map: S?E", "nets: [pins: []]", "{rows: 1, pcb_file: a}"]:
            with self.subTest(text):
                self.assertFalse(jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(text)))


class FilesTest(CliTest):
    def test_whatever_a_library_writes_gives_the_same_result(self):
        pins = [[1, 1], [3, 1]]
        names = ["null", "时钟 😀", "a\u00a0b: 'c', \"d\" " * 9, "007"]
        board = {
            "map": ". " * 59 + ".\n" + "# " * 59 + ".\n" + ". " * 59 + ".\n",
            "mode": "independent",
            "nets": [{"name": name, "pins": pins} for name in names],
        }
        styles = [{}, {"default_flow_style": True}, {"canonical": True}, {"allow_unicode": True, "width": 30}]
        styles += [{"default_style": style} for style in "\"'|>"]
        texts = [yaml.dump(board, **style) for style in styles]
        texts += [json.dumps(board), json.dumps(board, indent="\t")]
        for number, text in enumerate(texts):
            self.write(f"boards/{number}.yaml", text)
        self.wirebatch("run", "boards", "--out", "out")
        for number, text in enumerate(texts):
            lengths = {net["name"]: net["length"] for net in self.json(f"out/{number}.yaml.json")["nets"]}
            self.assertEqual(lengths, dict.fromkeys(names, 120), text)

    def test_an_error_shows_its_line_and_a_caret(self):
        self.write("a.yaml", FIVE_BY_SIX.replace("[4, 6]", "[6, 4]"))
        message, line, caret = self.wirebatch("validate", "a.yaml", code=3).stderr.splitlines()[:3]
        self.assertRegex(message, r"^a\.yaml:5:6: .*row, col")
        self.assertEqual(line[caret.index("^"):], "[6, 4]")

    def test_a_map_file_must_be_a_regular_file(self):
        os.mkfifo(self.folder / "pipe")
        self.write("a.yaml", "map_file: pipe\n")
        done = self.wirebatch("validate", "a.yaml", code=3)
        self.assertRegex(done.stderr, r"a\.yaml:1:11: .*'pipe'.*regular")

    @unittest.skipIf(SANITIZED, "AddressSanitizer needs more address space")
    def test_boards_past_a_limit_are_refused_in_little_memory(self):
        laughs = "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
        past = {
            "1073741824": "rows: 2000000\ncols: 2000000\n",
            "64": FIVE_BY_SIX + "layers: 1000000000\n",
            "1000000": "rows: 1\ncols: 2\nnets:\n" + "- pins: [[1, 1], [1, 2]]\n" * 1_000_001,
            "nesting": "obstacles: " + "[" * 20_000_000,
            "alias": "x-0: &a0 [1, 1]\n" + laughs + "obstacles: *a12\n",
            "512 MiB": "",
        }
        for limit, text in past.items():
            self.write(f"boards/{limit}.yaml", text)
        os.truncate(self.folder / "boards/512 MiB.yaml", (512 << 20) + 1)
        self.write("boards/fine.yaml", FIVE_BY_SIX)

        def limit_memory():
            resource.setrlimit(resource.RLIMIT_AS, (2_000_000 << 10,) * 2)

        self.wirebatch("run", "boards", "--out", "out", "-j", 2, code=3, preexec_fn=limit_memory)
        self.assertEqual(self.json("out/fine.yaml.json")["length"], 7)
        for limit in past:
            message = self.json(f"out/{limit}.yaml.json")["error"]["message"]
            self.assertIn(limit, message)
            self.assertIn("limit", message)


class ConvertTest(CliTest):
    def routed(self, board):
        self.write("elsewhere/a.yaml", board)
        self.wirebatch("run", "elsewhere", "--out", "out")
        return [net["length"] for net in self.json("out/a.yaml.json")["nets"]]

    def test_classic_input_from_a_file_or_standard_input(self):
        text = "5 6\n1 6\n2 3\n3 4\n3 5\n5 1\n0 0\n2 1\n4 6\n"
        board = self.wirebatch("convert", "--from", "classic", "-", stdin=text).stdout
        self.write("a.txt", text)
        self.assertEqual(self.wirebatch("convert", "--from", "classic", "a.txt").stdout, board)
        self.assertEqual(self.routed(board), [7])

    def test_a_scenario_finds_its_map_beside_it(self):
        self.write("in/a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
        self.write("in/a.scen", "version 1\n0 maps/a.map 3 2 0 0 2 0 4\n0 maps/a.map 3 2 0 0 2 1 3\n")
        board = self.wirebatch("convert", "--from", "movingai", "in/a.scen").stdout
        self.assertEqual(self.routed(board), [4, 3])

    def test_faults_have_a_place_and_print_no_board(self):
        self.write("a.scen", "version 1\n0\ta.map\t3\t2\t0\t0\t2\t0\t4\n")
        done = self.wirebatch("convert", "--from", "movingai", "a.scen", code=3)
        self.assertRegex(done.stderr, r"a\.scen:2:3: .*'a\.map'.*no such file")
        self.assertEqual(done.stdout, "")
        self.wirebatch("convert", "a.scen", code=2)
