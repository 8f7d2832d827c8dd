// @ts-check
// The chart of lengths: a bar each for a few, and a histogram for many.
"use strict";

const mostBars = 24;

/**
 * @param {string} noun What was measured: "board" or "net".
 * @param {string | undefined} unit
 * @param {Bar[]} bars One or more.
 */
function lengthChart(noun, unit, bars) {
  const lengths = bars.map((bar) => bar.length).sort((a, b) => a - b);
  const longest = lengths[lengths.length - 1];
  const median = (lengths[(lengths.length - 1) >> 1] + lengths[lengths.length >> 1]) / 2;
  const range = `Shortest ${figure(lengths[0])}, median ${figure(median)}, longest ${figure(longest)}`;
  return element(
    "section",
    { className: "card chart" },
    element("h2", {}, `Length by ${noun}, in ${unitName(unit)}`),
    bars.length <= mostBars ? barList(bars, longest) : histogram(bars, longest, noun, unit === "mm" ? 0.01 : 1),
    element("p", { className: "faint" }, bars.length > 2 ? range : "")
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
 * The least of 1, 2, 5, 10, 20... times `finest` that is above `least`.
 * @param {number} least
 * @param {number} finest
 */
function roundStep(least, finest) {
  for (let power = finest; ; power *= 10) {
    const factor = [1, 2, 5].find((candidate) => candidate * power > least);
    if (factor) return factor * power;
  }
}

/**
 * @param {Bar[]} bars
 * @param {number} longest
 * @param {string} noun
 * @param {number} finest The narrowest bin that makes sense.
 */
function histogram(bars, longest, noun, finest) {
  const step = roundStep(longest / 30, finest);
  const bins = Array.from({ length: Math.floor(longest / step) + 1 }, () => ({ all: 0, failed: 0 }));
  for (const bar of bars) {
    const bin = bins[Math.floor(bar.length / step)];
    bin.all += 1;
    bin.failed += Number(bar.failed);
  }
  const tallest = Math.max(...bins.map((bin) => bin.all));
  const columns = bins.map((bin, index) => {
    const range = `from ${figure(index * step)} to under ${figure((index + 1) * step)}`;
    const title = `${counted(bin.all, noun)} ${range}` + (bin.failed ? `, ${figure(bin.failed)} failed` : "");
    return element(
      "div",
      { className: "bin", title },
      barElement("height", (bin.all - bin.failed) / tallest, false),
      barElement("height", bin.failed / tallest, true),
      element("span", { className: "tick" }, index % 5 === 0 ? figure(index * step) : "")
    );
  });
  const scale = element("span", { className: "scale" }, counted(tallest, noun));
  return element("div", { className: "histogram" }, scale, ...columns);
}
