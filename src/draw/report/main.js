// @ts-check
// Shows the page that the address names, so that Back works and a link can lead to a board.
"use strict";

/** @type {ReportIndex} */
const reportIndex = JSON.parse(byId("index").textContent || "");
const overview = new Overview(reportIndex);

/**
 * Previous and Next follow the table, as it is sorted and filtered.
 * @param {BoardRow} board
 */
function linkNeighbours(board) {
  const boards = overview.table.items;
  const place = boards.indexOf(board);
  for (const [id, neighbour] of Object.entries({ previous: boards[place - 1], next: boards[place + 1] })) {
    if (neighbour) byId(id).setAttribute("href", boardAddress(neighbour));
    else byId(id).removeAttribute("href");
  }
}

async function followAddress() {
  const address = location.hash;
  const id = new URLSearchParams(address.slice(1)).get("board");
  const board = reportIndex.boards.find((candidate) => candidate.id === id);
  const page = board && (await loadPage(board));
  if (address !== location.hash) return;
  byId("no-script").hidden = true;
  byId("overview").hidden = Boolean(page);
  byId("board").hidden = !page;
  document.title = board ? `${board.id} · wirebatch report` : "wirebatch report";
  if (!board || !page) return;
  new BoardView(board, page);
  linkNeighbours(board);
  overview.table.select(board);
  window.scrollTo(0, 0);
}

window.addEventListener("hashchange", followAddress);
followAddress();
