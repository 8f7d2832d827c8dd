"""Small KiCad boards with pairs and length rules. Each can be routed so that KiCad finds no fault."""

from dataclasses import dataclass

from kicad_boards import Board, area, part

STRICT_PAIR = """(rule pair (condition "A.inDiffPair('USB*')")
  (constraint diff_pair_gap (min 0.2mm) (opt 0.22mm) (max 0.26mm))
  (constraint diff_pair_uncoupled (max 8mm)) (constraint skew (max 0.1mm)))"""


def rule(nets, constraint):
    return f"(rule limit (condition \"A.NetName == '{nets}'\") (constraint {constraint}))"


def keep_out(left, top, right, bottom, layers="F&B.Cu"):
    barred = "(keepout (tracks not_allowed) (vias not_allowed) (pads allowed))"
    return area(left, top, right, bottom, f'(net 0) (net_name "") (layers {layers}) {barred}')


@dataclass
class SignalBoard(Board):
    """30 by 20 mm. `pads` has, for each net, its pads as (x, y) or (x, y, side)."""

    pads: dict = None
    size: str = "0.8 0.3"

    def text(self, *more):
        plain = Board().text()
        nets = " ".join(f'(net {number} "{name}")' for number, name in enumerate(["", *self.pads]))
        items = [*self.items, *more]
        for number, (name, pads) in enumerate(self.pads.items(), 1):
            for x, y, side, *_ in ((*place, "F") for place in pads):
                copper = f'(layers "{side}.Cu") (net {number} "{name}")'
                pad = f'(pad "1" smd rect (at 0 0) (size {self.size}) {copper})'
                items.append(part(f"P{len(items)}", x, y, pad))
        outline = next(line for line in plain.splitlines() if "gr_rect" in line)
        head = f"{plain.partition('(net 0')[0]}{nets}\n{outline}\n"
        return head + "".join(f"  {item}\n" for item in items) + ")\n"


def usb(p_end, n_end, **more):
    return {"USB_P": [(3, 9.7), p_end], "USB_N": [(3, 10.3), n_end], **more}


STRAIGHT_PAIR = usb((27, 9.7), (27, 10.3))
SWAPPED = {"USB_P": [(1, 9.7), (29, 10.3)], "USB_N": [(1, 10.3), (29, 9.7)]}
BUS = {f"D{bit}": [(2, 3 + bit * 0.7), (28 - 1.2 * bit, 9 + bit * 1.1)] for bit in range(8)}
WALLED_IN = {"CLK": [(3, 10), (27, 10)], "A": [(3, 9.5), (27, 9.5)], "B": [(3, 10.5), (27, 10.5)]}
CROSSED = {"CLK": [(1, 10), (29, 10)], **{f"X{x}": [(x, 0.8), (x, 19.2)] for x in (8, 15, 22)}}

SIGNAL_BOARDS = {
    "pair-round-a-corner": SignalBoard(
        [keep_out(12, 0, 16, 13)], STRICT_PAIR, pads=usb((27, 3.73), (27, 4.33))
    ),
    "pair-changes-layer": SignalBoard([], STRICT_PAIR, pads=usb((27, 14.7, "B"), (27, 15.3, "B"))),
    "pair-under-a-wall": SignalBoard([keep_out(14, 0, 16, 20, "F.Cu")], STRICT_PAIR, pads=STRAIGHT_PAIR),
    "pair-swapped": SignalBoard([], STRICT_PAIR, pads=SWAPPED),
    "pair-swapped-in-the-open": SignalBoard([], STRICT_PAIR, pads=usb((27, 10.3), (27, 9.7))),
    "pair-lengthened": SignalBoard(
        [], STRICT_PAIR + rule("USB*", "length (min 40mm) (max 40.5mm)"), pads=STRAIGHT_PAIR
    ),
    "bus-among-obstacles": SignalBoard(
        [keep_out(8, 5, 10, 8), keep_out(13, 10, 15, 14), keep_out(18, 4, 21, 8)],
        rule("D*", "skew (max 0.1mm)"),
        pads=BUS,
    ),
    "walled-in": SignalBoard([], rule("CLK", "length (min 40mm) (max 40.2mm)"), pads=WALLED_IN),
    "no-vias": SignalBoard([], rule("CLK", "via_count (max 0)"), pads=CROSSED),
    "short": SignalBoard([], rule("CLK", "length (max 28.5mm)"), pads=CROSSED),
}
