"""Runs that meet other runs: resuming, signals, reused folders, shards and merging."""

import shutil
import signal
import time
from pathlib import Path

from harness import FIVE_BY_SIX, MISSPELT, PROJECT, WALLED_OFF, CliTest, crowded_board, open_board

RUN = ["run", "boards", "--out", "out"]


def cpu_ticks(process):
    return int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11])


class Resume(CliTest):
    def resume(self, *options, code=0):
        """Returns how many results were reused, having seen that the files are those of a fresh run."""
        self.wirebatch(*RUN, "--resume", *options, code=code)
        shutil.rmtree(self.folder / "fresh", ignore_errors=True)
        self.wirebatch("run", "boards", "--out", "fresh", *options, code=code)
        self.assertEqual(self.files("out"), self.files("fresh"))
        return self.json("out/run.json")["reused"]

    def test_it_goes_by_content(self):
        board = self.write("boards/a.yaml", FIVE_BY_SIX)
        self.write("boards/b.yaml", "map_file: b.txt\n")
        self.write("boards/b.txt", "S..E\n....\n")
        self.assertEqual(self.resume(), 0)
        stored = (self.folder / "out/a.yaml.json").stat().st_mtime_ns
        board.touch()
        self.assertEqual(self.resume("-j", "3", "--time-limit", "100"), 2)
        self.assertEqual((self.folder / "out/a.yaml.json").stat().st_mtime_ns, stored)
        self.write("boards/b.txt", "S#.E\n....\n")
        self.assertEqual(self.resume(), 1)

    def test_an_option_that_shapes_the_result_routes_again(self):
        self.write("boards/a.yaml", FIVE_BY_SIX)
        for option in [["--paths", "none"], ["--seed", "2"], ["--effort", "2"], ["--svg"]]:
            self.resume()
            self.assertEqual([self.resume(*option), self.resume(*option)], [0, 1], option)

    def test_errors_and_damaged_results_are_not_reused(self):
        self.write("boards/bad.yaml", MISSPELT)
        for name in "abcd":
            self.write(f"boards/{name}.yaml", FIVE_BY_SIX)
        self.resume(code=3)
        self.write("out/a.yaml.json", self.text("out/a.yaml.json")[:-9])
        self.write("out/b.yaml.json", self.text("out/c.yaml.json"))
        self.write("out/d.yaml.json", self.text("out/d.yaml.json").replace("[4,2]", "\0" * 5))
        self.assertEqual(self.resume(code=3), 1)

    def test_verdicts_are_judged_afresh(self):
        nets = """[{name: '"paths": [1]}', pins: [[1, 1], [1, 2]]}, {pins: [[1, 4], [1, 3]]}]"""
        self.write("boards/a.yaml", f"map: ['..#.']\nnets: {nets}\n")
        self.wirebatch("run", "boards", "--out", "base", code=1)
        self.resume(code=1)
        self.assertEqual(self.resume("--baseline", "base", code=0), 1)
        self.assertEqual(self.resume(code=1), 1)

    def test_a_result_that_the_clock_stopped_is_not_reused(self):
        self.write("boards/a.yaml", crowded_board())
        for _ in range(2):
            self.wirebatch(*RUN, "--resume", "--effort", "1e5", "--time-limit", "0.05", code=1)
        self.assertEqual(self.json("out/run.json")["reused"], 0)

    def start_stuck_run(self):
        """Returns once a.yaml is done and b.yaml, which would take for ever, is under way."""
        self.write("boards/a.yaml", FIVE_BY_SIX)
        self.write("boards/b.yaml", crowded_board())
        self.write("boards/c.yaml", FIVE_BY_SIX)
        (self.folder / "out/a.yaml.json").unlink(missing_ok=True)
        process = self.start(*RUN, "-j", "1", "--effort", "1e5")
        while process.poll() is None and not (self.folder / "out/a.yaml.json").exists():
            time.sleep(0.01)
        busy = cpu_ticks(process) + 15
        while process.poll() is None and cpu_ticks(process) < busy:
            time.sleep(0.01)
        return process

    def assert_refused_as_unfinished(self):
        self.assertFalse(self.json("out/run.json")["finished"])
        self.assertIn("unfinished", self.wirebatch("diff", "out", "out", code=2).stderr)
        self.assertIn("unfinished", self.wirebatch("merge", "out", "--out", "merged", code=2).stderr)

    def test_a_signal_leaves_partial_tables_and_the_best_result_so_far(self):
        for number in [signal.SIGINT, signal.SIGTERM]:
            process = self.start_stuck_run()
            process.send_signal(number)
            self.assertIn("--resume", process.communicate(timeout=60)[1])
            self.assertEqual(process.returncode, 128 + number)
            started = [row["board"] for row in self.csv("out/boards.partial.csv")]
            self.assertEqual(started, ["a.yaml", "b.yaml"])
            self.assertIn("interrupted", {row["reason"] for row in self.csv("out/summary.partial.csv")})
            self.assertGreater(self.json("out/b.yaml.json")["connected"], 0)
            self.assertFalse((self.folder / "out/summary.csv").exists())
            self.assert_refused_as_unfinished()
            self.write("boards/b.yaml", FIVE_BY_SIX)
            self.assertGreaterEqual(self.resume("--effort", "1e5"), 1)

    def test_a_second_run_is_refused_and_a_killed_one_can_be_resumed(self):
        process = self.start_stuck_run()
        self.assertIn("another run", self.wirebatch(*RUN, code=2).stderr)
        process.kill()
        process.wait()
        self.assert_refused_as_unfinished()
        self.write("out/.wirebatch-1-1.tmp", "{")
        self.write("out/.wirebatch-99.tmp/.wirebatch-1-2.tmp", "{")
        self.write("boards/b.yaml", FIVE_BY_SIX)
        self.assertEqual(self.resume("--effort", "1e5"), 1)
        self.assertEqual(list(self.folder.glob("out/.*")), [])


class ReusedFolder(CliTest):
    def setUp(self):
        super().setUp()
        for name in ["a", "sub/b"]:
            self.write(f"boards/{name}.yaml", FIVE_BY_SIX)
        self.wirebatch(*RUN, "--svg")

    def kept(self):
        return set(self.files("out")) - {"summary.csv", "boards.csv"}

    def test_the_files_of_a_board_that_is_gone_are_removed(self):
        (self.folder / "boards/sub/b.yaml").unlink()
        self.wirebatch(*RUN)
        self.assertEqual(self.kept(), {"a.yaml.json", "a.yaml.svg"})

    def test_a_board_by_name_destroys_no_other_result(self):
        before = self.kept()
        (self.folder / "boards/sub/b.yaml").unlink()
        self.wirebatch("run", "boards/a.yaml", "--out", "out")
        self.assertEqual(self.kept(), before)
        self.assertEqual([row["board"] for row in self.csv("out/boards.csv")], ["a.yaml"])
        self.wirebatch(*RUN)
        self.assertNotIn("sub/b.yaml.json", self.kept())

    def test_results_of_other_roots_shards_and_filters_stay(self):
        self.wirebatch("run", "boards/sub", "--out", "out")
        before = self.kept()
        for options in [[], [], ["--exclude", "sub"], ["--shard", "1/9"]]:
            self.wirebatch(*RUN, *options)
            self.assertEqual(self.kept(), before)

    def test_other_files_are_never_removed(self):
        theirs = ["notes.json", "sub/b.yaml.json", "sub/b.yaml.svg", "sub/b.yaml.ses"]
        for name in theirs:
            self.write("out/" + name, "{}")
        self.write("out/copy.yaml.json", self.text("out/a.yaml.json"))
        (self.folder / "boards/sub/b.yaml").unlink()
        self.wirebatch(*RUN)
        self.assertEqual(self.kept(), {"a.yaml.json", "a.yaml.svg", "copy.yaml.json", *theirs})

    def test_a_picture_does_not_outlive_its_result(self):
        self.write("boards/a.yaml", WALLED_OFF)
        self.wirebatch(*RUN, code=1)
        self.assertEqual(self.kept(), {"a.yaml.json", "sub/b.yaml.json", "sub/b.yaml.svg"})

    def test_a_result_that_was_edited_is_written_again(self):
        before = self.files("out")
        self.write("out/a.yaml.json", self.text("out/a.yaml.json").replace("7", "8"))
        self.wirebatch(*RUN, "--svg")
        self.assertEqual(self.files("out"), before)

    def test_a_damaged_record_does_not_stop_a_run(self):
        self.write("out/run.json", "[")
        self.wirebatch(*RUN)
        self.assertTrue(self.json("out/run.json")["finished"])


class Shards(CliTest):
    def setUp(self):
        super().setUp()
        for seed in range(9):
            self.write(f"boards/{seed % 2}/{seed}%41.yaml", open_board(seed, 9, 3))

    def run_shards(self, *options, count=3):
        for shard in range(1, count + 1):
            where = ["--shard", f"{shard}/{count}", "--out", f"part{shard}"]
            self.wirebatch("run", "boards", *where, *options, code=None)
        return [f"part{shard}" for shard in range(count, 0, -1)]

    def assert_merged_as_one(self, *options, code):
        self.wirebatch(*RUN, "--junit", "one.xml", *options, code=code)
        parts = self.run_shards(*options)
        self.wirebatch("merge", *parts, "--out", "merged", "--junit", "merged.xml", code=code)
        self.assertEqual(self.files("merged"), self.files("out"))
        self.assertEqual(self.text("merged.xml"), self.text("one.xml"))

    def test_the_split_never_changes(self):
        for shard, numbers in [("1/3", "0463"), ("2/3", "215"), ("3/3", "87")]:
            ids = self.wirebatch("run", "boards", "--list", "--shard", shard).stdout.split()
            self.assertEqual("".join(board[2] for board in ids), numbers)

    def test_merging_gives_the_bytes_and_the_exit_code_of_one_run(self):
        self.assert_merged_as_one("--svg", code=0)
        self.write("boards/walled.yaml", WALLED_OFF)
        self.assert_merged_as_one("--paths", "none", code=1)
        self.assert_merged_as_one("--fail-on", "error", code=0)
        self.write("boards/bad.yaml", MISSPELT)
        self.write("boards/" + "n" * 250 + ".yaml", FIVE_BY_SIX)
        self.write("boards/caf\udce9.yaml", FIVE_BY_SIX)
        self.assert_merged_as_one(code=3)

    def test_merging_keeps_the_outcome_of_a_baseline(self):
        self.wirebatch("run", "boards", "--out", "base")
        self.assert_merged_as_one("--baseline", "base", code=0)
        (self.folder / "boards/0/0%41.yaml").unlink()
        self.assert_merged_as_one("--baseline", "base", code=1)
        self.wirebatch("diff", "base", "merged", code=1)

    def test_an_empty_shard_passes(self):
        for shard in (1, 2):
            self.wirebatch("run", "boards/0/0%41.yaml", "--out", f"part{shard}", "--shard", f"{shard}/2")
        self.wirebatch("merge", "part1", "part2", "--out", "merged")
        self.assertEqual(len(self.csv("merged/boards.csv")), 1)

    def test_wrong_shards_are_refused(self):
        def refusal(*parts):
            return self.wirebatch("merge", *parts, "--out", "merged", code=2).stderr

        self.run_shards()
        self.assertIn("2/3 is missing", refusal("part1", "part3"))
        self.assertIn("1/3 is given twice", refusal("part1", "part2", "part3", "part1"))
        for options, said in [
            ("3/4", "number of shards"),
            ("3/3 --seed 2", "--seed (1 and 2)"),
            ("3/3 --fail-on never", "--fail-on"),
            ("3/3 --exclude 4*", "set of boards"),
            ("3/3 --baseline part3", "--baseline"),
        ]:
            self.wirebatch("run", "boards", "--out", "other", "--shard", *options.split())
            self.assertIn(said, refusal("part1", "part2", "other"))
        self.assertFalse((self.folder / "merged").exists())
        self.wirebatch("merge", "part1", "part2", "part3", "--out", "part1", code=2)
        next((self.folder / "part2").rglob("*.yaml.json")).write_text("{")
        self.assertIn("missing or damaged", refusal("part1", "part2", "part3"))


class Pcbs(CliTest):
    def setUp(self):
        super().setUp()
        design = (PROJECT / "samples/pcb/chaser.dsn").read_text()
        self.write("boards/a.DSN", design)
        self.write("boards/b.yaml", "pcb_file: b.specctra\nexpect: {max_length: 1}\n")
        self.write("boards/b.specctra", design)

    def route(self, *options, out="out", code=1):
        filters = ["--include", "*.dsn", "--include", "*.yaml"]
        self.wirebatch("run", "boards", *filters, "--effort", "0.1", "--out", out, *options, code=code)
        return self.json(out + "/run.json")["reused"]

    def test_resuming_and_merging_give_the_sessions_of_one_run(self):
        self.route("--svg")
        files = self.files("out")
        self.assertLessEqual({"a.DSN.ses", "a.DSN.svg", "b.yaml.ses"}, set(files))
        self.assertEqual([row["verdict"] for row in self.csv("out/boards.csv")], ["pass", "fail"])
        (self.folder / "out/a.DSN.ses").unlink()
        self.assertEqual(self.route("--svg", "--resume"), 1)
        self.assertEqual(self.files("out"), files)
        for shard in (1, 2):
            self.route("--svg", "--shard", f"{shard}/2", out=f"part{shard}", code=None)
        self.wirebatch("merge", "part1", "part2", "--out", "merged", code=1)
        self.assertEqual(self.files("merged"), files)

    def test_no_session_outlives_its_result(self):
        self.route()
        (self.folder / "boards/a.DSN").unlink()
        self.write("boards/b.specctra", "(pcb")
        self.route("--resume", code=3)
        self.assertEqual(set(self.files("out")), {"b.yaml.json", "summary.csv", "boards.csv"})

    def test_the_edge_clearance_is_a_rule_and_an_input(self):
        self.route()
        self.assertEqual(self.route("--resume", "--edge-clearance", "100"), 0)
        self.assertEqual(self.json("out/a.DSN.json")["connected"], 0)
