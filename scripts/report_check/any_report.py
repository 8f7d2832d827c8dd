"""Checks that hold for any report whose longest board has a picture."""

from .reader import ARROW_DOWN, ARROW_LEFT, Reader, expect


def check_table(reader: Reader) -> None:
    def lengths() -> list[tuple[bool, float]]:
        cells = reader.column("#boards", "Length")
        return [(cell.endswith("mm"), float(cell.split()[0].replace(",", ""))) for cell in cells if cell]

    def are_sorted(sign: int) -> bool:
        return lengths() == sorted(lengths(), key=lambda length: (length[0], sign * length[1]))

    verdicts = reader.column("#boards", "Verdict")
    expect("failures come first", lambda: verdicts == sorted(verdicts))
    expect("the chart has bars", lambda: reader.shows("#board-charts .bar"))
    reader.screenshot("overview")
    reader.sort("#boards", "Length")
    expect("a heading sorts, with the units apart", lambda: are_sorted(-1))
    reader.sort("#boards", "Length")
    expect("a second click turns the order round", lambda: are_sorted(1))
    reader.sort("#boards", "Length")

    everything = reader.boards()
    reader.filter_by(everything[0].upper())
    expect("the filter finds a board", lambda: everything[0] in reader.boards())
    reader.press(" no-such-board")
    expect("the filter leaves out the rest", lambda: not reader.boards())
    reader.filter_by("")
    expect("an empty filter brings them back", lambda: reader.boards() == everything)


def check_picture(reader: Reader) -> None:
    reader.screenshot("board")
    whole = reader.view()
    reader.click("#nets tbody tr")
    expect("a net's row highlights it", lambda: reader.shows("#pictures .focused .lit"))

    reader.click("#zoom-in")
    expect("the picture zooms", lambda: reader.view()[2] < whole[2])
    zoomed = reader.view()
    x, y = reader.middle("#pictures svg")
    reader.drag([(x, y), (x + 60, y)])
    expect("the picture pans", lambda: reader.view()[0] < zoomed[0] and reader.shows("#pictures .lit"))
    dragged = reader.view()
    reader.press(ARROW_LEFT + ARROW_DOWN)
    expect("the arrow keys pan", lambda: reader.view()[0] < dragged[0] and reader.view()[1] > dragged[1])
    reader.click("#zoom-net")
    reader.screenshot("zoomed")
    reader.click("#zoom-fit")
    expect("Fit shows it all again", lambda: reader.view() == whole)

    if reader.shows("#legend input"):
        first_layer = '#pictures [data-layer="0"]'
        reader.click("#legend input")
        expect("a switch hides its layer", lambda: reader.style(first_layer, "display") == {"none"})
        reader.click("#legend input")
        expect("and shows it again", lambda: "none" not in reader.style(first_layer, "display"))


def check(reader: Reader) -> None:
    reader.use_screen(1440, 900, "mouse")
    reader.visit()
    load = reader.browser.evaluate("performance.getEntriesByType('navigation')[0]")
    size = reader.report.stat().st_size
    print(f"    {size / 1e6:.2f} MB in {load['domComplete'] - load['responseStart']:.0f} ms")
    check_table(reader)
    reader.open_board(reader.boards()[0])
    check_picture(reader)
