// @ts-check
// The chart of lengths: a bar each for a few, and a histogram for many.
"use strict";

const mostBars = 24;
const tickFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {string} noun What was measured: "board" or "net".
 * @param {string | undefined} unit
 * @param {Bar[]} bars One or more.
 */
function lengthChart(noun, unit, bars) {
  const lengths = bars.map((bar) => bar.length).sort((a, b) => a - b);
  const longest = lengths[lengths.length - 1];
  const median = (lengths[(lengths.length - 1) >> 1] + lengths[lengths.length >> 1]) / 2;
  const range = `Shortest ${figure(lengths[0])}, median ${figure(median)}, longest ${figure(longest)}.`;
  const key = bars.some((bar) => bar.failed) ? " Failed ones are red." : "";
  return element(
    "section",
    { className: "card chart" },
    element("h2", {}, `Length by ${noun}, in ${unitName(unit)}`),
    bars.length <= mostBars ? barList(bars, longest) : histogram(bars, binEdges(median, longest), noun),
    element("p", { className: "faint" }, bars.length > 2 ? range : "", key)
  );
}

/**
 * @param {"width" | "height"} side
 * @param {number} share
 * @param {boolean} failed
 */
function barElement(side, share, failed) {
  const bar = element("div", { className: failed ? "bar failed" : "bar", hidden: !share });
  bar.style[side] = `${100 * share}%`;
  return bar;
}

/**
 * @param {Bar[]} bars
 * @param {number} longest
 */
function barList(bars, longest) {
  const list = element("div", { className: "bar-list" });
  for (const bar of [...bars].sort((a, b) => b.length - a.length)) {
    list.append(
      element("span", { className: "label", title: bar.label }, bar.label),
      element("div", {}, barElement("width", bar.length / longest, bar.failed)),
      element("span", { className: "numeric" }, figure(bar.length))
    );
  }
  return list;
}

/**
 * Where the bins start, and last where the last one ends. They are even, unless that would put most lengths into
 * the first; then they grow as 1, 2, 5, 10 do.
 * @param {number} median
 * @param {number} longest
 */
function binEdges(median, longest) {
  const growing = [0];
  while (growing[growing.length - 1] <= longest) {
    const index = growing.length - 1;
    growing.push([1, 2, 5][index % 3] * 10 ** Math.floor(index / 3));
  }
  const step = /** @type {number} */ (growing.find((edge) => edge > longest / 30));
  if (step > 2 * Math.max(median, 1)) return { edges: growing, ticksEvery: 3, firstTick: 1 };
  const edges = Array.from({ length: Math.floor(longest / step) + 2 }, (_, index) => index * step);
  return { edges, ticksEvery: edges.length > 10 ? 5 : 1, firstTick: 0 };
}

/**
 * @param {Bar[]} bars
 * @param {ReturnType<typeof binEdges>} axis
 * @param {string} noun
 */
function histogram(bars, { edges, ticksEvery, firstTick }, noun) {
  const bins = edges.slice(1).map((end, index) => {
    const inside = bars.filter((bar) => bar.length >= edges[index] && bar.length < end);
    return { start: edges[index], end, all: inside.length, failed: inside.filter((bar) => bar.failed).length };
  });
  const tallest = Math.max(...bins.map((bin) => bin.all));
  const columns = bins.map((bin, index) => {
    const range = `from ${figure(bin.start)} to under ${figure(bin.end)}`;
    const title = `${counted(bin.all, noun)} ${range}` + (bin.failed ? `, ${figure(bin.failed)} failed` : "");
    return element(
      "div",
      { className: "bin", title },
      barElement("height", (bin.all - bin.failed) / tallest, false),
      barElement("height", bin.failed / tallest, true),
      element("span", { className: "tick" }, index % ticksEvery === firstTick ? tickFormat.format(bin.start) : "")
    );
  });
  const scale = element("span", { className: "scale" }, counted(tallest, noun));
  return element("div", { className: "histogram" }, scale, ...columns);
}
