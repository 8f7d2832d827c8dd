"""--keep: a small edit gives a small change."""

import json

from harness import FIVE_BY_SIX, CliTest, crowded_board

BOARD = "layers: 2\n" + crowded_board(side=24, nets=20)
BOARD += "  - {name: tree, pins: [[1, 1], [24, 24], [1, 24], [24, 2]]}\n"


class KeepTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("boards/a.yaml", BOARD)
        self.route("old", "--seed", 7)
        self.old = self.wires("old")

    def route(self, out, *options, code=0):
        return self.wirebatch("run", "boards", "--out", out, "--effort", 0.1, *options, code=code)

    def wires(self, out):
        return {net["name"]: net["paths"] for net in self.json(f"{out}/a.yaml.json")["nets"]}

    def moved(self, out):
        self.wirebatch("check", "boards", out)
        return {name for name, paths in self.wires(out).items() if paths != self.old.get(name)}

    def block_a_wire(self):
        path = max(self.old["net1"], key=len)
        self.write("boards/a.yaml", BOARD + f"obstacles: [{path[len(path) // 2]}]\n")

    def test_an_unchanged_board_changes_no_wire_even_with_another_seed(self):
        self.route("fresh")
        self.assertGreater(len(self.moved("fresh")), 5)
        self.route("new", "--keep", "old", "--baseline", "old")
        self.assertEqual(self.moved("new"), set())
        self.assertEqual(self.json("new/run.json")["keep"], "old")
        self.route("same", "--keep", "old", "--seed", 7)
        self.assertEqual(self.files("same"), self.files("old"))

    def test_an_obstacle_moves_only_the_wire_on_it_from_cells_or_corners(self):
        self.route("corners", "--seed", 7, "--paths", "corners")
        self.block_a_wire()
        self.route("new", "--keep", "old")
        self.assertEqual(self.moved("new"), {"net1"})
        self.route("other", "--keep", "corners")
        self.assertEqual(self.files("other"), self.files("new"))

    def test_wires_follow_their_pins_when_nets_are_renumbered_and_the_board_grows(self):
        grown = BOARD.replace("rows: 24", "rows: 26")
        grown = grown.replace("nets:\n", "nets:\n  - pins: [[26, 1], [26, 9]]\n")
        self.write("boards/a.yaml", grown)
        self.route("new", "--keep", "old")
        self.assertEqual(list(self.wires("new").values())[1:], list(self.old.values()))

    def test_a_wire_gives_way_only_to_a_connection_that_needs_its_room(self):
        two = 'map: [".....", ".....", "##.##", ".....", "....."]\nnets:\n'
        two += "  - {name: a, pins: [[2, 1], [2, 5]]}\n  - {name: b, pins: [[5, 1], [5, 5]]}\n"
        self.write("boards/a.yaml", two)
        self.route("old")
        self.old = self.wires("old")
        self.write("boards/a.yaml", two + "  - {name: c, pins: [[2, 3], [4, 3]]}\n")
        self.route("new", "--keep", "old")
        self.assertEqual(self.moved("new"), {"a", "c"})

    def test_a_lone_net_is_routed_afresh(self):
        self.write("boards/a.yaml", FIVE_BY_SIX.replace("[5, 1]]", "[4, 4]]"))
        self.route("old")
        self.write("boards/a.yaml", FIVE_BY_SIX)
        self.route("new", "--keep", "old")
        self.assertEqual(self.json("new/a.yaml.json")["length"], 7)

    def test_a_result_of_no_use_gets_a_warning_and_a_fresh_route(self):
        self.route("fresh")
        text = self.text("old/a.yaml.json")
        jumping, strange = json.loads(text), json.loads(text)
        jumping["nets"][0]["paths"][0][1] = [99, 99, 1]
        strange["nets"] = [{**strange["nets"][0], "paths": [[[2, 2, 1], [2, 3, 1]]], "name": "x"}]
        for content, cause in (
            (text[:300], "a.yaml.json"),
            (text.replace('"a.yaml"', '"b.yaml"'), "the result of 'b.yaml'"),
            (text.replace('"cells"', '"none"'), "--paths none"),
            (json.dumps(jumping), "leaves the board or jumps"),
            (json.dumps(strange), "none of its wires"),
        ):
            self.write("old/a.yaml.json", content)
            self.assertRegex(self.route("new", "--keep", "old").stderr, f"routed afresh.*{cause}")
            self.assertEqual(self.files("new"), self.files("fresh"))

    def test_a_missing_folder_is_a_warning_and_a_file_is_an_error(self):
        self.assertIn("there is no folder nowhere", self.route("new", "--keep", "nowhere").stderr)
        self.assertNotIn("warning", self.route("first", "--keep", "first/").stderr)
        self.assertIn("--keep takes a folder", self.route("new", "--keep", "boards/a.yaml", code=2).stderr)

    def test_the_output_folder_can_be_kept_and_resumed(self):
        self.block_a_wire()
        self.route("old", "--keep", "old", "--resume")
        self.assertEqual(self.moved("old"), {"net1"})
        kept = self.files("old")
        self.route("old", "--keep", "old", "--resume")
        self.assertEqual((self.json("old/run.json")["reused"], self.files("old")), (1, kept))
        self.route("old", "--resume")
        self.route("fresh")
        self.assertEqual(self.files("old"), self.files("fresh"))

    def test_resuming_notices_other_wires_to_keep(self):
        self.route("other", "--seed", 8)
        for keep, reused in (("other", 0), ("other", 1), ("old", 0)):
            self.route("new", "--keep", keep, "--resume")
            self.assertEqual(self.json("new/run.json")["reused"], reused)
        self.assertEqual(self.moved("new"), set())

    def test_shards_merge_into_the_same_bytes_and_must_all_keep(self):
        self.block_a_wire()
        self.write("boards/b.yaml", FIVE_BY_SIX)
        self.route("whole", "--keep", "old")
        for shard in (1, 2):
            self.route(f"shard{shard}", "--keep", "old", "--shard", f"{shard}/2")
        self.wirebatch("merge", "shard1", "shard2", "--out", "merged")
        self.assertEqual(self.files("merged"), self.files("whole"))
        self.route("shard2", "--shard", "2/2")
        self.assertIn("--keep", self.wirebatch("merge", "shard1", "shard2", "--out", "merged", code=2).stderr)

    def test_a_time_limit_loses_no_kept_wire(self):
        self.route("new", "--keep", "old", "--time-limit", 1e-9, code=None)
        self.assertEqual(self.moved("new"), set())
