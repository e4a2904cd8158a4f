// Put a paused choice into words. See game/questions.py.

import { knownIn, without } from "./game.js";
import { grouped, span, textOf } from "./phrases.js";

/** @import { Viewer } from "./views.js" */
/** @typedef {{role: number, cell: number, type: Type, named: boolean}} Part */

export const SUBJECT = 0;
const CARRIER = 1;
export const FIRST_PART = 2;

/** @param {number} place */
export const hiddenAt = (place) => span(`hidden card ${place + 1}`, "hidden");

export class Asker {
  /** The viewer is the seat that is asked. @param {Viewer} viewer @param {Wording} wording */
  constructor(viewer, wording) {
    this.viewer = viewer;
    this.game = viewer.game;
    this.wording = wording;
    this.prompt = /** @type {Saying} */ (wording.prompt);
    this.site = this.game.asked(viewer.cells);
    this.numbers = /** @type {Map<string, number>} */ (new Map());
    this.manyGrids = false; // the answers are about the squares of several players
  }

  /** @param {bigint[]} answers @returns {Question} */
  question(answers) {
    const { game, wording, viewer } = this;
    let choices = answers.map((answer) => this.choice(answer));
    this.numbers = this.copyNumbers(choices);
    this.manyGrids = new Set(answers.map((answer) => this.gridOwner(answer)).filter(Boolean)).size > 1;
    if (this.numbers.size || this.manyGrids) choices = answers.map((answer) => this.choice(answer));
    const offered = new Set(answers);
    const refusals = [...wording.refusals]
      .filter(([answer]) => !offered.has(answer) && wording.labels.has(answer))
      .filter(([answer]) => this.things(answer).every(({ named, cell, type }) => named || viewer.knows(cell, type)))
      .map(([answer, reason]) => ({ choice: this.choice(answer), reason: game.words(reason, viewer.seat) }));
    const prompt = game.words(this.prompt, viewer.seat, this.numbers);
    if (wording.progress) prompt.push(span(` (${wording.progress})`));
    for (const alike of grouped(choices, ({ key }) => key))
      for (const [at, each] of alike.entries()) each.key += at ? ` #${at + 1}` : "";
    for (const alike of grouped(choices, ({ label }) => textOf(label)))
      for (const [at, each] of alike[1] ? alike.entries() : []) each.label.push(span(` #${at + 1}`, "copy"));
    return { seat: viewer.seat, prompt, choices, refusals, picked: wording.picked, numbered: this.numbers };
  }

  /** What an answer is about, and the card that offers it. @param {bigint} answer */
  things(answer) {
    const [branch, , carrier] = this.game.unpack(this.site, answer);
    const [cell, known] = this.wording.subjects.get(answer) ?? [0, false];
    /** @type {Part[]} */
    const things = branch.subject && known ? [{ role: SUBJECT, cell, type: branch.subject, named: branch.named }] : [];
    if (branch.carrier) things.push({ role: CARRIER, cell: carrier, type: branch.carrier, named: false });
    for (const [at, type] of branch.parts.entries())
      for (const cell of this.wording.parts.get(answer)?.[at] ?? [])
        things.push({ role: FIRST_PART + at, cell, type, named: branch.parts_named[at] });
    return things;
  }

  /** @param {bigint} answer */
  gridOwner(answer) {
    return Math.max(0, ...this.things(answer).map(({ cell, type }) => this.game.thing(cell, type).seat));
  }

  /** @param {bigint} answer @returns {Choice} */
  choice(answer) {
    const { game, viewer, wording } = this;
    const [branch, place] = game.unpack(this.site, answer);
    const saying = /** @type {Saying} */ (wording.labels.get(answer));
    const [cell, known] = wording.subjects.get(answer) ?? [0, false];
    if (!known) {
      const key = keyOf(branch, new Map([[SUBJECT, [`hidden ${place + 1}`]]]));
      const tokens = branch.subject ? [viewer.placeToken(cell, branch.subject)].filter(Boolean) : [];
      const label = without(saying, branch, { [SUBJECT]: hiddenAt(place) });
      return { key, label, subject: String(place + 1), card: null, answer, tokens };
    }
    const label = game.words(saying, viewer.seat, this.numbers);
    const isNumbered = label.some(({ kind }) => kind === "copy");
    /** @type {Map<number, string[]>} */
    const keys = new Map(branch.parts.map((_, at) => [FIRST_PART + at, []]));
    const things = this.things(answer);
    for (const { role, cell, type } of things) {
      const [{ key }, number] = [game.thing(cell, type), this.numbers.get(game.token(cell, type))];
      keys.set(role, [...(keys.get(role) ?? []), key]);
      if (!isNumbered && number) label.push(span(` #${number}`, "copy", key));
    }
    const seat = this.manyGrids && this.gridOwner(answer);
    if (seat && !textOf(label).includes(`Player ${seat}`)) label.push(span(` (Player ${seat})`));
    const tokens = things.map(({ cell, type }) => game.token(cell, type));
    const choice = { key: keyOf(branch, keys), label, answer, tokens, subject: null, card: null };
    if (branch.parts.length) return choice;
    const [subject, card] = [[...keys.values()][0]?.[0] ?? null, things.find(({ type }) => type.base === "card")];
    return { ...choice, subject, card: card ? viewer.card(card.cell, card.type) : null };
  }

  /** For the copies between answers that read alike, and unlike ones that the prompt could mean. @param {Choice[]} choices */
  copyNumbers(choices) {
    const { game, viewer } = this;
    const held = choices.flatMap(({ answer, label }) => {
      const likeness = `${answer % BigInt(this.site.options.length)} ${textOf(label)}`;
      return this.things(answer).map((thing, place) => ({ ...thing, likeness: `${place} ${likeness}` }));
    });
    const confused = grouped(held, ({ likeness }) => likeness).filter((alike) =>
      alike.some(({ cell }) => cell !== alike[0].cell),
    );
    const doubtful = new Set(
      confused.flat().flatMap(({ cell, type }) => this.copies(cell, type).map((each) => game.token(each, type))),
    );
    for (const hole of this.prompt.holes) {
      for (const copies of knownIn(hole, viewer.seat).map((card) => this.copies(card, hole.type))) {
        if (new Set(copies.map((each) => JSON.stringify(viewer.card(each, hole.type).counters))).size > 1)
          for (const each of copies) doubtful.add(game.token(each, hole.type));
      }
    }
    // They count as they lie, since a copy's own number would let a seat follow it through a shuffle.
    const lying = doubtful.size
      ? viewer.spots.flatMap(({ known, zone }) => known.map((card) => game.token(card, zone.type)))
      : [];
    const designs = grouped(
      lying.filter((token) => doubtful.has(token)),
      (token) => token.split("~")[0],
    );
    return new Map(designs.flatMap((copies) => (copies[1] ? copies.map((token, at) => [token, at + 1]) : [])));
  }

  /** A known card and the known copies that lie with it. @param {number} card @param {Type} type */
  copies(card, type) {
    const spot = this.viewer.spots.find(({ zone, known }) => zone.type.name === type.name && known.includes(card));
    return (
      spot?.known.filter((other) => this.game.thing(other, type).plain === this.game.thing(card, type).plain) ?? []
    );
  }
}

/** The branch's own words, with ids for what it is about. @param {Branch} branch @param {Map<number, string[]>} keys */
function keyOf(branch, keys) {
  /** @param {number} role */
  const listed = (role) => keys.get(role)?.join(" ") || "nothing";
  const words = branch.key.map((part) => (typeof part === "string" ? part : listed(part))).join("");
  const untold = [...keys.keys()].filter((role) => !branch.key.includes(role));
  return [words, ...untold.map((role) => `(${listed(role)})`)].join(" ");
}
