// @ts-check
// Building elements and wording figures. Users' text only ever becomes text nodes.
"use strict";

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the report has no element '${id}'`);
  return found;
}

/** @param {string} id */
function fieldById(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} markup Written by the program, with every name in it escaped.
 * @param {string} viewBox
 */
function svgElement(markup, viewBox) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", viewBox);
  svg.innerHTML = markup;
  return svg;
}

/**
 * @param {string} text
 * @param {string} tone
 */
function badge(text, tone) {
  return element("span", { className: `badge ${tone}` }, text.replace("_", " "));
}

/**
 * @param {string} id
 * @param {Note[]} notes
 */
function showNotes(id, notes) {
  byId(id).replaceChildren(...notes.map((note) => element("p", { className: "note" }, note.text)));
}

const numberFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

/** @param {number | undefined} value */
function figure(value) {
  return value === undefined ? "" : numberFormat.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string | undefined} unit */
function unitName(unit) {
  return unit === "mm" ? "mm" : "cells";
}
