"""show, --svg and report."""

import base64
import json
import os
import pty
import re
import shutil
import zlib
from xml.etree import ElementTree

from harness import FIVE_BY_SIX, MISSPELT, WALLED_OFF, CliTest

MARKUP_NAME = '</script><b a="1">&时钟'
NAMED = json.dumps({"rows": 3, "cols": 9, "nets": [{"name": MARKUP_NAME, "pins": [[2, 1], [2, 9]]}]})
PCB = """\
(pcb small (resolution um 10) (unit um)
  (structure (layer top (type signal)) (layer bottom (type signal))
    (boundary (rect pcb 0 0 10000 5000)) (rule (width 250) (clearance 200)))
  (placement (component part (place R1 2000 2500 front 0) (place R2 8000 2500 front 0)))
  (library (image part (pin round 1 0 0)) (padstack round (shape (circle top 1000))))
  (network (net a (pins R1-1 R2-1))))
"""
FIVE_BY_SIX_SHOWN = """\
wire: length 7, 1 bend
  path: [2,1] [3,1] [4,1] [4,2] [4,3] [4,4] [4,5] [4,6]

    1  2  3  4  5  6
 1  ·  ·  ·  ·  · ▒▒▒
 2  S  · ▒▒▒ ·  ·  ·
 3  │  ·  · ▒▒▒▒▒▒ ·
 4  └──────────────E
 5 ▒▒▒ ·  ·  ·  ·  ·

S start   E end   ▒ obstacle
"""


class Show(CliTest):
    def test_prints_length_path_and_picture(self):
        self.write("board.yaml", FIVE_BY_SIX)
        self.assertEqual(self.wirebatch("show", "board.yaml").stdout, FIVE_BY_SIX_SHOWN)

    def test_does_the_classic_programs_job(self):
        classic = "5 6\n1 6\n2 3\n3 4\n3 5\n5 1\n0 0\n2 1\n4 6\n"
        board = self.wirebatch("convert", "--from", "classic", "-", stdin=classic).stdout
        self.assertEqual(self.wirebatch("show", "-", stdin=board).stdout, FIVE_BY_SIX_SHOWN)

    def test_a_terminal_gets_colour_unless_told_not_to(self):
        for no_colour in ["", "1"]:
            screen, program_side = pty.openpty()
            self.addCleanup(os.close, screen)
            self.addCleanup(os.close, program_side)
            env = {"TERM": "xterm", "NO_COLOR": no_colour}
            self.wirebatch("show", "-", stdin=WALLED_OFF, stdout=program_side, env=env, code=1)
            self.assertEqual(b"\x1b[" in os.read(screen, 4096), not no_colour)

    def test_a_failed_net_says_what_to_clear(self):
        shown = self.wirebatch("show", "-", stdin=WALLED_OFF, code=1).stdout
        for part in ["unreachable (walled_off)", "clear: [1,2]", "S ▒×▒ E"]:
            self.assertIn(part, shown)

    def test_the_exit_code_is_the_verdict(self):
        self.wirebatch("show", "-", stdin=WALLED_OFF + "expect: {status: unreachable}\n")
        missed = self.wirebatch("show", "-", stdin=FIVE_BY_SIX + "expect: {max_length: 6}\n", code=1)
        self.assertIn("<stdin>:6:", missed.stderr)
        self.assertIn("<stdin>:3:1", self.wirebatch("show", "-", stdin=MISSPELT, code=3).stderr)
        self.assertIn("absent.yaml", self.wirebatch("show", "absent.yaml", code=2).stderr)
        self.assertIn("folder", self.wirebatch("show", ".", code=2).stderr)

    def test_a_large_board_or_a_pcb_gets_figures_and_advice(self):
        large = self.wirebatch("show", "-", stdin="{rows: 900, cols: 900, start: [1, 1], end: [1, 3]}").stdout
        for part in ["length 2", "[1,1] [1,2] [1,3]", "too large", "--svg"]:
            self.assertIn(part, large)
        self.write("small.dsn", PCB)
        shown = self.wirebatch("show", "small.dsn").stdout
        self.assertRegex(shown, r"(?s)length \d\.\d{3} mm.*run small.dsn .*--svg")

    def test_routing_options_reach_the_router(self):
        stopped = self.wirebatch("show", "-", "--time-limit", "1e-9", stdin=FIVE_BY_SIX, code=1)
        self.assertIn("time_limit", stopped.stdout)
        self.write("small.dsn", PCB)
        self.wirebatch("show", "small.dsn", "--edge-clearance", "3", "--effort", "0.5", "--seed", "2", code=1)


class Svg(CliTest):
    def test_each_readable_board_gets_the_same_picture_every_time(self):
        boards = {"sub/a.yaml": NAMED, "b.yaml": WALLED_OFF, "c.yaml": MISSPELT, "d.dsn": PCB}
        for name, board in boards.items():
            self.write(f"boards/{name}", board)
        for jobs in "18":
            self.wirebatch("run", "boards", "--include", "*", "--out", jobs, "--svg", "-j", jobs, code=3)
        self.assertEqual(self.files("1"), self.files("8"))
        pictures = {name: svg for name, svg in self.files("1").items() if name.endswith(".svg")}
        self.assertEqual(sorted(pictures), ["b.yaml.svg", "d.dsn.svg", "sub/a.yaml.svg"])
        self.assertIn(MARKUP_NAME, ElementTree.fromstring(pictures["sub/a.yaml.svg"]).itertext())


class Report(CliTest):
    def setUp(self):
        super().setUp()
        self.write("boards/a.yaml", FIVE_BY_SIX)
        self.write("boards/named.yaml", NAMED)

    def read(self, folder):
        """The report's rows, and its boards' pages by id."""
        html = self.text(f"{folder}/index.html")
        rows = json.loads(re.search(r'id="index">(.*?)</script>', html)[1])["boards"]
        packs = (zlib.decompress(base64.b64decode(pack)) for pack in re.findall(r'"pack-\d+">(.*?)<', html))
        return rows, {page["id"]: page for pack in packs for page in json.loads(pack)}

    def test_is_one_file_with_failures_first(self):
        self.write("boards/y.yaml", WALLED_OFF)
        self.write("boards/z.yaml", MISSPELT)
        self.wirebatch("run", "boards", "--out", "out", "--report", code=3)
        rows, pages = self.read("out")
        self.assertEqual([row["id"] for row in rows], ["z.yaml", "y.yaml", "a.yaml", "named.yaml"])
        self.assertIn("line 3", pages["z.yaml"]["messages"][0]["text"])
        self.assertEqual(pages["a.yaml"]["nets"][0]["length"], 7)
        html = self.text("out/index.html")
        self.assertNotRegex(html, r"<(script|link)[^>]* (src|href)=\"(?!data:)")
        self.assertEqual(self.wirebatch("report", "boards", "out", "-j", "8").stdout, "out/index.html\n")
        self.assertEqual(self.text("out/index.html"), html)

    def test_names_stay_text(self):
        self.write("boards/<b>.yaml", NAMED.replace('"rows"', '"obstacles": [[2, 1]], "rows"'))
        self.wirebatch("run", "boards", "--out", "out", "--report", code=1)
        self.assertNotRegex(self.text("out/index.html"), "<b[ >]")
        page = self.read("out")[1]["<b>.yaml"]
        self.assertEqual(page["nets"][0]["name"], MARKUP_NAME)
        picture = ElementTree.fromstring(f"<svg>{page['picture']['markup']}</svg>")
        self.assertIn(MARKUP_NAME, picture.itertext())

    def test_a_file_name_that_is_not_utf8_has_its_picture(self):
        self.write("boards/caf\udce9.yaml", FIVE_BY_SIX)
        self.wirebatch("run", "boards", "--out", "out", "--report")
        self.assertIn("picture", self.read("out")[1]["caf%E9.yaml"])

    def test_a_baseline_gives_changes_and_the_old_wire(self):
        self.wirebatch("run", "boards", "--out", "old")
        self.write("boards/a.yaml", FIVE_BY_SIX.replace("[5, 1]", "[4, 3]"))
        (self.folder / "boards/named.yaml").unlink()
        self.wirebatch("run", "boards", "--out", "new")
        self.wirebatch("report", "boards", "new", "--baseline", "old")
        rows, pages = self.read("new")
        self.assertEqual([row["change"]["kind"] for row in rows], ["missing_board", "higher_cost"])
        self.assertIn('d="M0 1v2h5"', pages["a.yaml"]["baselinePicture"]["markup"])
        self.assertNotIn('d="M0 1v2h5"', pages["a.yaml"]["picture"]["markup"])

        (self.folder / "old/a.yaml.json").unlink()
        self.wirebatch("report", "boards", "new", "--baseline", "old", "--tolerance", "50")
        rows, pages = self.read("new")
        self.assertEqual(rows[1]["change"]["kind"], "tolerated_cost")
        self.assertNotIn("baselinePicture", pages["a.yaml"])

    def test_a_run_that_replaces_its_baseline_still_shows_what_changed(self):
        self.wirebatch("run", "boards", "--out", "out")
        self.write("boards/a.yaml", FIVE_BY_SIX.replace("[5, 1]", "[4, 3]"))
        self.wirebatch("run", "boards", "--out", "out", "--baseline", "out", "--report", code=1)
        rows, pages = self.read("out")
        self.assertEqual(rows[0]["change"]["kind"], "higher_cost")
        self.assertNotIn("baselinePicture", pages["a.yaml"])

    def test_results_without_paths_still_have_pictures(self):
        self.wirebatch("run", "boards", "--out", "out", "--paths", "none", "--report")
        page = self.read("out")[1]["a.yaml"]
        self.assertIn("<circle", page["picture"]["markup"])
        self.assertIn("--paths none", page["notes"][0]["text"])

    def test_a_pcb_is_found_from_its_result(self):
        self.write("boards/small.dsn", PCB)
        self.wirebatch("run", "boards/small.dsn", "--out", "out")
        for boards in ["boards", "boards/small.dsn"]:
            self.wirebatch("report", boards, "out")
            self.assertIn('<path data-net="0"', self.read("out")[1]["small.dsn"]["picture"]["markup"])

    def test_a_board_that_has_changed_keeps_its_figures_and_gets_a_warning(self):
        self.wirebatch("run", "boards", "--out", "out")
        self.write("boards/a.yaml", WALLED_OFF)
        self.assertRegex(self.wirebatch("report", "boards", "out").stderr, "a.yaml has no picture.*changed")
        page = self.read("out")[1]["a.yaml"]
        self.assertNotIn("picture", page)
        self.assertEqual(page["nets"][0]["length"], 7)

    def test_a_later_run_removes_the_report_but_not_a_page_of_the_users(self):
        self.write("one/a.yaml", FIVE_BY_SIX)
        self.wirebatch("run", "one", "--out", "later", "--report")
        self.wirebatch("run", "one", "--out", "later")
        self.assertFalse((self.folder / "later/index.html").exists())
        self.write("later/index.html", "mine")
        self.wirebatch("run", "one", "--out", "later")
        self.assertEqual(self.text("later/index.html"), "mine")

    def test_resume_writes_a_picture_or_session_again_that_was_cut_short(self):
        self.write("one/a.dsn", PCB)
        command = ("run", "one/a.dsn", "--out", "later", "--svg", "--resume")
        self.wirebatch(*command)
        whole = self.files("later")
        for name in ("a.dsn.ses", "a.dsn.svg"):
            self.write(f"later/{name}", whole[name][:-20])
            self.wirebatch(*command)
            self.assertEqual(self.files("later"), whole)

    def test_wrong_folders_are_refused(self):
        self.wirebatch("run", "boards", "--out", "out")
        shutil.copytree(self.folder / "boards", self.folder / "other/sub")
        self.wirebatch("run", "other", "--out", "strange")
        self.assertIn("absent", self.wirebatch("report", "boards", "absent", code=2).stderr)
        self.assertIn("--root", self.wirebatch("report", "other", "out", code=2).stderr)
        refused = self.wirebatch("report", "boards", "out", "--baseline", "strange", code=2)
        self.assertIn("--root", refused.stderr)
        self.assertFalse((self.folder / "out/index.html").exists())
