// @ts-check
// A board's picture, with zoom, pan, layer switches and a highlighted net. A baseline's picture moves with it.
"use strict";

const zoomStep = 1.6;
const dragThreshold = 4; // Pixels that a pointer may move and still click.

class Viewer {
  /**
   * @param {Picture} picture
   * @param {Picture | undefined} baseline
   * @param {(mark: number | undefined) => void} choose Called with the net that was clicked, if any.
   */
  constructor(picture, baseline, choose) {
    this.picture = picture;
    this.choose = choose;
    this.view = this.whole();
    const pictures = baseline ? [baseline, picture] : [picture];
    this.svgs = pictures.map((shown) => svgElement(shown.markup, `0 0 ${picture.width} ${picture.height}`));
    const captions = baseline ? ["The baseline's wires", "This run"] : [""];
    byId("pictures").replaceChildren(
      ...this.svgs.map((svg, index) => element("figure", {}, svg, element("figcaption", {}, captions[index])))
    );
    for (const svg of this.svgs) this.listen(svg);
    byId("legend").replaceChildren(...picture.legend.map((key) => this.legendKey(key)));
    byId("zoom-in").onclick = () => this.zoom(zoomStep);
    byId("zoom-out").onclick = () => this.zoom(1 / zoomStep);
    byId("zoom-fit").onclick = () => this.look(this.whole());
    byId("zoom-net").onclick = () => this.zoomToNet();
    this.highlight(undefined);
  }

  whole() {
    return new DOMRect(0, 0, this.picture.width, this.picture.height);
  }

  /** @param {string} selector */
  findAll(selector) {
    const found = this.svgs.flatMap((svg) => Array.from(svg.querySelectorAll(selector)));
    return /** @type {SVGGraphicsElement[]} */ (found);
  }

  /** @param {LegendKey} key A layer's key is its switch. */
  legendKey(key) {
    const label = element("label", {}, svgElement(key.symbol, "0 0 20 12"), key.label);
    if (key.layer === undefined) return label;
    const box = element("input", { type: "checkbox", checked: true });
    box.onchange = () => {
      for (const part of this.findAll(`[data-layer="${key.layer}"]`)) part.classList.toggle("off", !box.checked);
    };
    label.prepend(box);
    return label;
  }

  /** @param {number | undefined} mark */
  highlight(mark) {
    for (const trace of this.findAll(".trace")) trace.remove();
    for (const part of this.findAll(".lit")) part.classList.remove("lit");
    for (const part of this.findAll(`[data-net="${mark}"]`)) part.classList.add("lit");
    for (const wire of this.findAll("path.lit")) {
      const trace = /** @type {Element} */ (wire.cloneNode());
      trace.classList.add("trace");
      if (wire.parentNode) wire.parentNode.append(trace);
    }
    for (const svg of this.svgs) svg.classList.toggle("focused", mark !== undefined);
    byId("zoom-net").toggleAttribute("disabled", this.findAll(".lit").length === 0);
  }

  /** @param {DOMRect} view In the picture's own pixels. */
  look(view) {
    this.view = view;
    for (const svg of this.svgs) svg.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
    this.slimWires(Math.max(view.width / this.picture.width, view.height / this.picture.height));
  }

  /**
   * On a large grid, wires and pins are drawn wider than a cell to be seen. Zooming in takes that back.
   * @param {number} share How much of the picture's side is in view.
   */
  slimWires(share) {
    for (const wires of this.findAll(".wires")) {
      const cellsWide = Number(wires.getAttribute("stroke-width"));
      if (cellsWide < 1) return;
      const scale = Math.min(1, Math.max(share, 0.5 / cellsWide));
      wires.style.strokeWidth = String(scale * cellsWide);
      for (const pin of this.findAll(".pins circle")) pin.style.scale = String(scale);
    }
  }

  /**
   * @param {number} factor
   * @param {DOMPoint} [fixed] The point that stays where it is; by default the middle.
   */
  zoom(factor, fixed) {
    const { x, y, width, height } = this.view;
    const { cells } = this.picture;
    const narrowest = Math.min(width, cells ? 4 * cells.size : 10);
    const scale = Math.min(Math.max(width / factor, narrowest), 2 * Math.max(this.picture.width, width / 2)) / width;
    const about = fixed || new DOMPoint(x + width / 2, y + height / 2);
    const corner = [about.x - (about.x - x) * scale, about.y - (about.y - y) * scale];
    this.look(new DOMRect(corner[0], corner[1], width * scale, height * scale));
  }

  zoomToNet() {
    const corners = this.findAll(".lit").flatMap((part) => {
      const box = part.getBoundingClientRect();
      if (box.width + box.height === 0) return []; // On a layer that is switched off.
      const svg = /** @type {SVGSVGElement} */ (part.ownerSVGElement);
      return [pictureAt(svg, box.left, box.top), pictureAt(svg, box.right, box.bottom)];
    });
    if (corners.length === 0) return;
    const xs = corners.map((corner) => corner.x);
    const ys = corners.map((corner) => corner.y);
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
    const margin = 20 + 0.1 * Math.max(width, height);
    this.look(new DOMRect(left - margin, top - margin, width + 2 * margin, height + 2 * margin));
  }

  /** @param {SVGSVGElement} svg */
  listen(svg) {
    svg.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(zoomStep ** (-pixels / 200), pictureAt(svg, event.clientX, event.clientY));
    };
    svg.onpointerdown = (event) => {
      if (event.button === 0) this.drag(svg, event);
    };
    svg.addEventListener("pointermove", (event) => this.showCell(pictureAt(svg, event.clientX, event.clientY)));
    svg.onpointerleave = () => byId("cursor").replaceChildren();
  }

  /**
   * Pans until the pointer is let go. If it has not moved, that was a click.
   * @param {SVGSVGElement} svg
   * @param {PointerEvent} start
   */
  drag(svg, start) {
    const held = pictureAt(svg, start.clientX, start.clientY);
    const net = /** @type {Element} */ (start.target).closest("[data-net]");
    let moved = false;
    svg.setPointerCapture(start.pointerId);
    svg.onpointermove = (event) => {
      moved = moved || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > dragThreshold;
      if (!moved) return;
      const now = pictureAt(svg, event.clientX, event.clientY);
      const { x, y, width, height } = this.view;
      this.look(new DOMRect(x + held.x - now.x, y + held.y - now.y, width, height));
    };
    svg.onpointerup = svg.onpointercancel = () => {
      svg.onpointermove = svg.onpointerup = svg.onpointercancel = null;
      if (!moved) this.choose(net ? Number(net.getAttribute("data-net")) : undefined);
    };
  }

  /** @param {DOMPoint} point */
  showCell(point) {
    const { cells } = this.picture;
    if (!cells) return;
    const row = Math.ceil((point.y - cells.top) / cells.size);
    const col = Math.ceil((point.x - cells.left) / cells.size);
    const inside = row >= 1 && row <= cells.rows && col >= 1 && col <= cells.cols;
    byId("cursor").textContent = inside ? `[${row}, ${col}]` : "";
  }
}

/**
 * The point of the picture that lies under a point of the window.
 * @param {SVGSVGElement} svg
 * @param {number} x
 * @param {number} y
 */
function pictureAt(svg, x, y) {
  const toWindow = /** @type {DOMMatrix} */ (svg.getScreenCTM());
  return new DOMPoint(x, y).matrixTransform(toWindow.inverse());
}
