// Say where each entry of a menu would lead, leaving out what none of them changes. See session/previews.py.

import { preview, textsOf } from "./foresight.js";
import { clauses, textOf } from "./phrases.js";
import { Viewer } from "./views.js";

/** @import { Game } from "./game.js" */

export const MOST_PREVIEWED = 60;
const EFFORT = 5_000_000; // the cells of all the positions that are tried for one menu
const MOST_LISTED = 10_000; // each preview lists the whole menu again
const FEWEST_CELLS = 1250; // a smaller position is no quicker to play on

/** Of some entries, in a menu of so many answers.
 * @param {Game} game @param {Cells} cells @param {Choice[]} entries @param {number} answers @returns {Previews} */
export function compared(game, cells, entries, answers) {
  if (entries.length > MOST_PREVIEWED || entries.length * answers > MOST_LISTED)
    return { words: [], common: [], levels: [], unfinished: [] };
  const ahead = Math.floor(Math.floor(EFFORT / Math.max(cells.length, FEWEST_CELLS)) / entries.length);
  const previews = entries.map((entry) => preview(game, cells, entry, ahead));
  const present = new Viewer(game, cells, game.read(cells, "SEAT") + 1).shows().flatMap(textsOf);
  const standing = present.map(textOf);
  const shown = previews.map((each) => each.shown.map(textOf));
  const levels = previews.map((each) => each.level);
  const far = shown.filter((_, at) => previews[at].caveat || previews[at].ends > 1);
  const unfinished = standing.filter((line) => far.some((lines) => !lines.includes(line)));
  /** @param {string} words @param {number} at */
  const withCaveat = (words, at) => words && `${previews[at].caveat} ${words}`.trimStart();
  if (new Set(previews.map((each, at) => JSON.stringify([shown[at], each.gone.map(textOf)]))).size === 1) {
    const common = shown[0]
      .filter((line) => !standing.includes(line))
      .map((line, at) => (at ? line : withCaveat(line, 0)));
    return { words: [], common, levels, unfinished };
  }
  const idle = previews.map((each, at) => !each.gone.length && shown[at].every((line) => standing.includes(line)));
  const isMostlyIdle = !unfinished.length && 2 * idle.filter(Boolean).length > idle.length;
  /** @param {number} at */
  const isSilent = (at) => idle[at] && (isMostlyIdle || (unfinished.length && previews[at].cutShort));
  const words = wordingOf(previews, present).map((each, at) => (isSilent(at) ? "" : withCaveat(each, at)));
  return { words, common: [], levels, unfinished };
}

/** Only the clauses that tell something, if those tell as many entries apart. @param {Preview[]} previews @param {Phrase[]} present */
function wordingOf(previews, present) {
  const gone = previews.map((each) => each.gone);
  const removed = telling(gone, present);
  const atStake = new Set(removed.flat().map(textOf));
  const staying = previews.map((each) => each.shown.filter((line) => !atStake.has(textOf(line))));
  const texts = telling(staying, present);
  const asClauses = texts.map((lines) => lines.flatMap(clauses));
  const parts = telling(asClauses, present.flatMap(clauses));
  /** @param {string} separator @param {Phrase[][]} form */
  const worded = (separator, form) =>
    form.map((pieces, at) => {
      const notes = removed[at].map((line) => `no longer "${textOf(line).replace(/\.$/, "")}"`);
      return [pieces.map(textOf).filter(Boolean).join(separator), ...notes].filter(Boolean).join("; ");
    });
  const [whole, short] = [worded("; ", texts), worded(", ", parts)];
  return new Set(short).size === new Set(whole).size ? short : whole;
}

/** Without what all share with the table as it stands. @param {Phrase[][]} texts @param {Phrase[]} present */
function telling(texts, present) {
  const common = present.map(textOf).filter((line) => texts.every((each) => each.map(textOf).includes(line)));
  return texts.map((each) => each.filter((piece) => !common.includes(textOf(piece))));
}
