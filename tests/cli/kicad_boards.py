"""Small boards with one rule each, in KiCad 6's format so that any later KiCad can judge them."""

import json
from dataclasses import dataclass, field

NETS = ["", "SIG", "AUX", "GND"]
STRAIGHT = '(segment (start 5 10) (end 25 10) (width 0.2) (layer "F.Cu") (net 1))'


def part(reference, x, y, *items):
    label = f'(fp_text reference "{reference}" (at 0 0) (layer "F.Fab") (effects (font (size 1 1))))'
    return f'(footprint "part" (layer "F.Cu") (at {x} {y}) {label}\n    {" ".join(items)})'


def pad(net, size="1 1", settings="", side="F"):
    layers = f'(layers "{side}.Cu" "{side}.Mask")'
    return f'(pad "1" smd rect (at 0 0) (size {size}) {layers} (net {NETS.index(net)} "{net}") {settings})'


def area(left, top, right, bottom, settings):
    corners = f"(xy {left} {top}) (xy {right} {top}) (xy {right} {bottom}) (xy {left} {bottom})"
    return f"(zone {settings} (polygon (pts {corners})))"


def rule_area(bars, name=""):
    kinds = " ".join(
        f"({kind} {'not_allowed' if kind in bars else 'allowed'})" for kind in ("tracks", "vias")
    )
    settings = f'(net 0) (net_name "") (layers F&B.Cu) (name "{name}") (keepout {kinds} (pads allowed))'
    return area(13, 7, 17, 13, settings)


@dataclass
class Board:
    """30 by 20 mm. The net SIG has pads on top at (5, 10) and (25, 10)."""

    items: list = field(default_factory=list)
    rules: str = ""
    classes: list = field(default_factory=list)

    def text(self, *more):
        nets = " ".join(f'(net {number} "{name}")' for number, name in enumerate(NETS))
        items = [part("J1", 5, 10, pad("SIG")), part("J2", 25, 10, pad("SIG")), *self.items, *more]
        return (
            "(kicad_pcb (version 20211014) (generator pcbnew)\n"
            '  (layers (0 "F.Cu" signal) (31 "B.Cu" signal) (38 "B.Mask" user) (39 "F.Mask" user)\n'
            '    (44 "Edge.Cuts" user) (45 "Margin" user) (49 "F.Fab" user))\n'
            f"  (setup (pad_to_mask_clearance 0))\n  {nets}\n"
            '  (gr_rect (start 0 0) (end 30 20) (layer "Edge.Cuts") (width 0.1) (fill none))\n'
            + "".join(f"  {item}\n" for item in items)
            + ")\n"
        )

    def project(self):
        default = {
            "name": "Default",
            "clearance": 0.2,
            "track_width": 0.2,
            "via_diameter": 0.6,
            "via_drill": 0.3,
        }
        limits = {"min_track_width": 0.15, "min_copper_edge_clearance": 0.5, "min_hole_clearance": 0.25}
        return json.dumps(
            {
                "meta": {"version": 1},
                "board": {"design_settings": {"meta": {"version": 2}, "rules": limits}},
                "net_settings": {"meta": {"version": 2}, "classes": [default, *self.classes]},
            }
        )

    def write(self, test, stem, *more):
        test.write(f"{stem}.kicad_pcb", self.text(*more))
        test.write(f"{stem}.kicad_pro", self.project())
        if self.rules:
            test.write(f"{stem}.kicad_dru", f"(version 1)\n{self.rules}\n")


BESIDE = part("J3", 15, 11.2, pad("AUX"))
SLOT = '(pad "" np_thru_hole oval (at 0 0) (size 1 6) (drill oval 1 6) (layers *.Cu *.Mask))'
ARC = '(arc (start 12 14) (mid 15 9) (end 18 14) (width 0.3) (layer "F.Cu") (net 2))'

# On each, the track STRAIGHT breaks the rule.
ONE_RULE = {
    "class": Board([BESIDE], classes=[{"name": "Mains", "clearance": 1.5, "nets": ["AUX"]}]),
    "pad-clearance": Board([part("J3", 15, 11.2, pad("AUX", settings="(clearance 1.5)"))]),
    "slot": Board([part("H1", 15, 10, SLOT)]),
    "cut-out": Board(['(gr_circle (center 15 11) (end 17 11) (layer "Edge.Cuts") (width 0.1) (fill none))']),
    "arc": Board([part("J3", 12, 14, pad("AUX")), part("J4", 18, 14, pad("AUX")), ARC]),
    "text": Board(
        ['(gr_text "Rev B" (at 15 10 60) (layer "F.Cu") (effects (font (size 2 2) (thickness 0.3))))']
    ),
    "keep-out": Board([rule_area(["tracks", "vias"])]),
    "rule-clearance": Board(
        [BESIDE], "(rule far (condition \"A.NetName == 'AUX'\") (constraint clearance (min 2mm)))"
    ),
    "rule-width": Board(
        [], "(rule wide (condition \"A.NetName == 'S*'\") (constraint track_width (min 20mil)))"
    ),
    "rule-area": Board(
        [rule_area([], "antenna")],
        "(rule quiet (condition \"A.insideArea('antenna')\") (constraint disallow track via))",
    ),
}
