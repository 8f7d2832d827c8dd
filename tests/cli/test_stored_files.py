"""Stored files that were cut short, edited or mixed up, and writes that fail."""

import json
import resource
import shutil

from harness import FIVE_BY_SIX, PROJECT, CliTest, open_board

RUN = ["run", "boards", "--svg", "--effort", "0.1"]
RELEASED = PROJECT / "tests/compat/v1"


def without_second_net(text):
    lines = text.splitlines(keepends=True)
    del lines[[number for number, line in enumerate(lines) if '"wire_hash"' in line][1]]
    return "".join(lines)


class StoredFiles(CliTest):
    def setUp(self):
        super().setUp()
        self.write("boards/grid.yaml", open_board(1, 9, 3))
        self.write("boards/sub/pcb.yaml", (RELEASED / "boards/pcb.yaml").read_text())
        self.design = self.write("boards/sub/pcb.dsn", (RELEASED / "boards/pcb.dsn").read_text())
        self.wirebatch(*RUN, "--out", "out")
        self.whole = self.files("out")

    def test_a_result_lists_its_side_files(self):
        listed = self.json("out/sub/pcb.yaml.json")["files"]
        self.assertEqual([file["name"] for file in listed], ["pcb.yaml.ses", "pcb.yaml.svg"])

    def test_damage_is_refused_by_merge_and_mended_by_resume(self):
        for name, damage in [
            ("sub/pcb.yaml.ses", lambda text: text[:-40]),
            ("sub/pcb.yaml.ses", lambda text: text.replace("\n", "\n ", 1)),
            ("grid.yaml.svg", lambda text: text[:300] + "</svg>\n"),
            ("grid.yaml.json", without_second_net),
            ("grid.yaml.json", lambda text: text.replace("]]]}", "],[1,1]]]}", 1)),
            ("grid.yaml.json", lambda text: text.rpartition(",\n")[0] + "}\n"),
        ]:
            self.write("out/" + name, damage(self.text("out/" + name)))
            refusal = self.wirebatch("merge", "out", "--out", "merged", code=2).stderr
            self.assertIn(f"out/{name} is missing or damaged", refusal)
            self.wirebatch(*RUN, "--out", "out", "--resume")
            self.assertEqual(self.json("out/run.json")["reused"], 1)
            self.assertEqual(self.files("out"), self.whole)

    def test_merge_refuses_the_whole_result_of_another_run(self):
        self.write("boards/grid.yaml", FIVE_BY_SIX)
        self.wirebatch(*RUN, "--out", "other")
        for name in ["grid.yaml.json", "grid.yaml.svg"]:
            shutil.copy(self.folder / "other" / name, self.folder / "out")
        self.assertIn("grid.yaml.json", self.wirebatch("merge", "out", "--out", "merged", code=2).stderr)

    def test_check_judges_a_session_by_its_copper_and_a_picture_by_its_digest(self):
        self.write("out/sub/pcb.yaml.ses", self.text("out/sub/pcb.yaml.ses") + "\n")
        (self.folder / "out/sub/pcb.yaml.svg").unlink()
        self.wirebatch("check", "boards", "out")
        self.write("out/grid.yaml.svg", self.text("out/grid.yaml.svg")[:-40])
        self.assertIn("grid.yaml.svg has changed", self.wirebatch("check", "boards", "out", code=1).stdout)

    def test_a_failed_write_keeps_the_old_files_together(self):
        self.design.write_text(self.design.read_text().replace("(width 250)", "(width 260)"))
        self.wirebatch(*RUN, "--out", "new")
        changed = dict(self.files("new/sub").items() - self.files("out/sub").items())
        self.assertEqual(len(changed), 3)
        for size in map(len, changed.values()):
            limits = (size - 1, size - 1)
            limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limits)}
            self.wirebatch(*RUN, "--out", "out", code=2, **limited)
            left = self.files("out")
            self.assertEqual(left, {name: self.whole[name] for name in left})
            self.assertEqual(set(self.whole) - set(left) - {"summary.csv", "boards.csv"}, set())

    def test_a_listed_file_goes_with_its_board_unless_it_is_another_file(self):
        result = self.json("out/grid.yaml.json")
        picture = result["files"][0]
        names = ["grid.rules", "grid.edited", "notes.txt", "grid.yaml/../../outside"]
        result["files"] = [{**picture, "name": name} for name in names]
        self.write("out/grid.yaml.json", json.dumps(result, indent=1))
        for name in ["out/grid.rules", "out/notes.txt", "outside"]:
            self.write(name, self.whole["grid.yaml.svg"])
        self.write("out/grid.edited", "mine")
        (self.folder / "out/grid.yaml").mkdir()
        (self.folder / "boards/grid.yaml").unlink()
        self.wirebatch(*RUN, "--out", "out")
        self.assertEqual(set(self.files("out")) - set(self.whole), {"grid.edited", "notes.txt"})
        self.assertTrue((self.folder / "outside").exists())

    def test_resuming_without_pictures_gives_the_results_of_such_a_run(self):
        plain = [option for option in RUN if option != "--svg"]
        self.wirebatch(*plain, "--out", "out", "--resume")
        self.assertEqual(self.json("out/run.json")["reused"], 2)
        self.wirebatch(*plain, "--out", "fresh")
        self.assertLessEqual(self.files("fresh").items(), self.files("out").items())

    def test_an_unusable_junit_path_is_found_before_any_board_is_routed(self):
        self.write("file", "mine")
        (self.folder / "link").symlink_to("nowhere/junit.xml")
        for path in ["file/junit.xml", "boards", "folder/", "link", "new", "n" * 300]:
            for command in [RUN, ["merge", "out"]]:
                done = self.wirebatch(*command, "--out", "new", "--junit", path, code=2)
                self.assertIn("cannot write " + path, done.stderr)
                self.assertFalse((self.folder / "new").exists())
