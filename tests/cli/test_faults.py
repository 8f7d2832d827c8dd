"""Trouble with files, the disk, pipes and memory."""

import os
import resource
import tempfile
import unittest

from harness import FIVE_BY_SIX, SANITIZED, WALLED_OFF, CliTest, open_board

RUN = ["run", "boards", "--out", "out"]


def limit(what, value):
    return lambda: resource.setrlimit(what, (value, value))


def square(side, more=""):
    return f"rows: {side}\ncols: {side}\nstart: [1, 1]\nend: [1, 9]\n{more}"


class Faults(CliTest):
    def setUp(self):
        super().setUp()
        self.write("boards/good.yaml", FIVE_BY_SIX)

    def errors(self, *options, **more):
        """The message of each board in error, having seen that the good one was routed."""
        self.wirebatch(*RUN, *options, code=3, **more)
        self.assertEqual(self.json("out/good.yaml.json")["verdict"], "pass")
        rows = self.csv("out/boards.csv")
        return {row["board"]: row["message"] for row in rows if row["status"] == "error"}

    def test_what_is_not_a_readable_file_is_that_boards_error(self):
        (self.folder / "boards/dangling.yaml").symlink_to("gone")
        os.mkfifo(self.folder / "boards/pipe.yaml")
        self.write("boards/piped-map.yaml", "map_file: pipe.yaml\n")
        self.write("boards/lost-pcb.yaml", "\npcb_file: gone.dsn\n")
        os.truncate(self.write("boards/vast.yaml", ""), 513 << 20)
        errors = self.errors("-j", "2")
        self.assertIn("link that leads to no file", errors["dangling.yaml"])
        self.assertIn("not a regular file", errors["pipe.yaml"])
        self.assertIn("not a regular file", errors["piped-map.yaml"])
        self.assertIn("gone.dsn", errors["lost-pcb.yaml"])
        self.assertIn("512 MiB", errors["vast.yaml"])
        self.assertEqual(self.json("out/lost-pcb.yaml.json")["error"]["line"], 2)

    def test_an_error_inside_a_pcb_file_gives_both_places(self):
        self.write("boards/a.yaml", "pcb_file: a.dsn\n")
        self.write("boards/a.dsn", "(pcb a\n  (resolution furlong 10))\n")
        self.assertRegex(self.wirebatch(*RUN, code=3).stderr, r"boards/a.yaml:1:11: error: .*a.dsn', line 2")

    def test_a_name_with_no_room_for_its_result(self):
        fits, too_long = "f" * 245 + ".yaml", "t" * 246 + ".yaml"
        for name in [fits, too_long]:
            self.write("boards/" + name, FIVE_BY_SIX)
        self.assertEqual(list(self.errors()), [too_long])
        self.assertEqual(self.json(f"out/{fits}.json")["length"], 7)

    def test_a_board_may_not_overwrite_the_record(self):
        self.write("run", FIVE_BY_SIX)
        self.assertIn("run.json", self.wirebatch("run", "run", "--out", "out", code=2).stderr)

    def test_odd_names_reach_the_terminal_spelled_out(self):
        self.write("boards/red\x1b[31m\n.yaml", WALLED_OFF)
        self.write("boards/caf\udce9.yaml", "[")
        for done in [self.wirebatch(*RUN, code=3), self.wirebatch("run", "boards", "--list")]:
            self.assertIn("red\\x1b[31m\\n.yaml", done.stdout)
            self.assertNotIn("\x1b", done.stdout + done.stderr)
        self.assertEqual(self.json("out/red\x1b[31m\n.yaml.json")["board"], "red\x1b[31m\n.yaml")
        self.assertTrue(self.json("out/run.json")["finished"])

    def test_an_output_folder_that_cannot_be_made(self):
        self.write("file", "mine")
        for out in ["file", "file/out"]:
            self.assertIn("cannot write " + out, self.wirebatch("run", "boards", "--out", out, code=2).stderr)
        self.assertEqual(self.text("file"), "mine")
        self.assertIn("cannot write file/j.xml", self.wirebatch(*RUN, "--junit", "file/j.xml", code=2).stderr)

    def test_a_write_that_fails_leaves_no_part_of_a_file(self):
        self.wirebatch(*RUN)
        self.write("boards/long.yaml", open_board(1, 100, 100))
        done = self.wirebatch(*RUN, "-j", "1", code=2, preexec_fn=limit(resource.RLIMIT_FSIZE, 4096))
        self.assertIn("cannot write out/long.yaml.json", done.stderr)
        self.assertEqual(set(self.files("out")), {"good.yaml.json"})
        self.assertEqual(list(self.folder.glob("out/.*")), [])
        self.assertFalse(self.json("out/run.json")["finished"])

    @unittest.skipUnless(os.access("/dev/shm", os.W_OK), "needs a second file system")
    def test_a_results_subfolder_on_another_file_system(self):
        self.write("boards/sub/a.yaml", FIVE_BY_SIX)
        (self.folder / "out").mkdir()
        with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
            (self.folder / "out/sub").symlink_to(elsewhere)
            self.wirebatch(*RUN)
            self.assertEqual(os.listdir(elsewhere), ["a.yaml.json"])
        self.assertEqual(list(self.folder.glob("out/.*")), [])

    def test_a_closed_pipe_loses_no_result(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        self.assertIn("standard output", self.wirebatch(*RUN, code=2, stdout=writing).stderr)
        self.assertTrue(self.json("out/run.json")["finished"])

    def test_closed_streams_lose_no_result(self):
        self.wirebatch(*RUN, code=2, preexec_fn=lambda: os.closerange(0, 3))
        self.assertEqual(self.csv("out/boards.csv")[0]["verdict"], "pass")

    def test_a_board_that_can_never_fit_is_refused_with_both_figures(self):
        self.write("boards/large.yaml", square(20000))
        self.assertRegex(self.errors("--memory-limit", "16M")["large.yaml"], r"needs [\d.]+ MiB.* 16 MiB")

    def test_the_text_of_long_wires_counts_toward_the_memory_limit(self):
        nets = "  - pins: [[1, 1], [1, 9000]]\n" * 200
        self.write("boards/long.yaml", f"rows: 1\ncols: 9000\nmode: independent\nnets:\n{nets}")
        self.assertIn("long.yaml", self.errors("--memory-limit", "12M"))
        self.wirebatch(*RUN, "--memory-limit", "12M", "--paths", "corners")

    def test_boards_take_turns_under_a_memory_limit(self):
        for number in range(6):
            self.write(f"boards/{number}.yaml", square(4000))
        self.wirebatch("run", "boards", "--out", "roomy")
        for megabytes in (2**power for power in range(2, 12)):
            if self.wirebatch(*RUN, "-j", "8", "--memory-limit", f"{megabytes}M", code=None).returncode == 0:
                break
        self.assertEqual(self.files("out"), self.files("roomy"))

    @unittest.skipIf(SANITIZED, "AddressSanitizer needs an unlimited address space")
    def test_the_memory_limit_and_the_jobs_follow_ulimit(self):
        self.write("boards/large.yaml", square(20000, "layers: 2\ncosts: {bend: 1}\n"))
        errors = self.errors("-j", "1000", preexec_fn=limit(resource.RLIMIT_AS, 1000 << 20))
        self.assertIn("the limit is 800 MiB", errors["large.yaml"])
        self.assertEqual(self.json("out/run.json")["jobs"], 3)
