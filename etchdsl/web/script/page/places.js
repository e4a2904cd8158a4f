// Draw the members of kinds that own zones or counters: side by side, in a ring, or as a grid.

import { tint } from "./cards.js";
import { h } from "./dom.js";

/** @import { Board } from "./board.js" */

const WHOLE = 144; // of a grid with more squares, only the part in use is drawn

/** A place that owns zones or counters. @param {Board} board @param {string} kind @param {Thing} member @param {string} style */
function spot(board, kind, { plain, short, look }, style = "", classes = "") {
  const [owner, token] = [String(plain), `${kind}:${plain}`];
  const name = h("h3", { style: tint(look) }, board.place(token, look ? `${look.symbol} ${short}` : short));
  const attributes = { style, "data-within": token, role: "group", "aria-label": short };
  return h(`.spot${classes}`, attributes, name, board.tokensOf(owner), board.zonesOf(owner));
}

/** @param {Board} board @param {string} member */
const holdsAnything = (board, member) =>
  board.heldBy(member).length > 0 || board.counters.some(({ owner }) => owner === member);

/** Each kind whose members own something, in a ring if the rules say so. @param {Board} board */
export function membersOf(board) {
  const { things, rings, grids, cards } = board.pack;
  const kinds = new Set([
    ...board.view.zones.map(({ ownerType }) => ownerType),
    ...board.counters.map(({ ownerType }) => ownerType),
    ...Object.keys(rings),
  ]);
  return [...kinds].map((kind) => {
    if (!kind || kind === "Player" || kind in cards || grids.some((grid) => grid.kind === kind)) return null;
    const members = things[kind];
    if (kind in rings) {
      const across = Math.ceil(members.length / 2);
      const spots = members.map((member, at) => {
        const [row, column] = at < across ? [1, at + 1] : [2, 2 * across - at];
        const onward = at === members.length - 1 ? "up" : at === across - 1 ? "down" : at < across ? "right" : "left";
        return spot(board, kind, member, `grid-area: ${row} / ${column}`, `.${onward}`);
      });
      return h(".ring", { style: `--across: ${across}`, role: "group", "aria-label": `${kind}, in a ring` }, spots);
    }
    const areColumns = board.areColumns(kind);
    const spots = members.filter(({ plain }) => areColumns || holdsAnything(board, String(plain)));
    return h(
      areColumns ? ".columns" : ".spots",
      spots.map((member) => spot(board, kind, member)),
    );
  });
}

/** @param {Board} board */
export function gridsOf(board) {
  const drawn = board.pack.grids
    .filter(({ owner }) => (owner ?? 0) <= board.seats.length)
    .map(({ kind, owner, rows }) => {
      const members = new Map(board.pack.things[kind].map((member) => [member.plain, member]));
      const isUsed = (/** @type {string} */ name) =>
        holdsAnything(board, name) || board.focus.offered.has(`${kind}:${name}`) || board.notes.has(`${kind}:${name}`);
      const down = rows.map((row) => row.some(isUsed));
      const across = rows[0].map((_, column) => rows.some((row) => isUsed(row[column])));
      /** @template T @param {T[]} items @param {boolean[]} used */
      const cropped = (items, used) =>
        rows.flat().length <= WHOLE
          ? items
          : items.slice(Math.max(used.indexOf(true) - 1, 0), used.lastIndexOf(true) + 2);
      const kept = cropped(rows, down).map((row) => cropped(row, across));
      const squares = kept.flat().map((name) => spot(board, kind, /** @type {Thing} */ (members.get(name))));
      const grid = h(board.areColumns(kind) ? ".columns" : ".grid", {}, squares);
      const title = owner ? `Player ${owner}` : kind;
      const style = `--across: ${kept[0].length}; --down: ${kept.length}`;
      return h(".plot", { style, role: "group", "aria-label": title }, owner && h("h3", title), grid);
    });
  return drawn.length > 0 && h(".plots", drawn);
}
