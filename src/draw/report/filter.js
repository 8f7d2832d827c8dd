// @ts-check
// Which rows the words in a filter field stand for.
"use strict";

/** @type {Map<string, (row: Row, failed: boolean) => boolean>} */
const keywords = new Map();
for (const word of ["fail", "failed"]) keywords.set(word, (_, failed) => failed);
for (const word of ["pass", "passed"]) keywords.set(word, (_, failed) => !failed);
for (const word of ["routed", "unrouted", "unreachable", "error"]) keywords.set(word, (row) => row.status === word);

const directionWords = {
  worse: "changed worse regressed regression",
  changed: "changed",
  better: "changed better improved improvement",
};

/**
 * A test for rows that match every word of the query, in any letter case. A verdict or a status is looked for in
 * its column and as a whole word of the name, since messages use these words too. Any other word may be anywhere.
 * @param {string} query
 * @returns {(name: string, row: Row, failed: boolean) => boolean}
 */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (name, row, failed) => {
    const change = row.change ? [row.change.kind, directionWords[row.change.direction], row.change.message] : [];
    const text = [name, failed ? "failed" : "passed", row.status, row.message, ...change].join(" ").toLowerCase();
    return words.every((word) => {
      const holds = keywords.get(word);
      return holds ? holds(row, failed) || name.toLowerCase().split(/[^a-z]+/).includes(word) : text.includes(word);
    });
  };
}
