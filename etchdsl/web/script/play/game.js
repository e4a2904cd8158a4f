// A published game: its program, and the words for its numbers and texts. See game/names.py and game/texts.py.

import { cellsOf, Machine, mix, NOTHING } from "./machine.js";
import { joined, span, withPlurals } from "./phrases.js";

/** A seat's bit. An onlooker, seat 0, knows only what all know. @param {number} seat */
export const eyesOf = (seat) => (seat ? 1 << (seat - 1) : -1);

/** Of what `Game.token` gives. @param {string} token */
export const partsOf = (token) => ({ type: token.split(":")[0], key: token.slice(token.indexOf(":") + 1) });

/** @param {number} count */
const hiddenCards = (count) => span(count === 1 ? "a hidden card" : `${count} hidden cards`, "hidden");

/** The things in a hole that a seat knows. @param {Hole} hole @param {number} seat */
export const knownIn = (hole, seat) =>
  hole.dark & eyesOf(seat) ? [] : hole.items.filter((item) => !(item.dark & eyesOf(seat))).map((item) => item.cell);

/** An answer's label for a seat that is only told some holes, by their roles.
 * @param {Saying} label @param {Branch} branch @param {Record<number | string, Span>} told */
export const without = (label, branch, told) =>
  withPlurals(
    label.parts.map((part, at) => (part === null ? (told[branch.key[at]] ?? span("?", "hidden")) : span(part))),
  );

export class Game {
  /** @param {Pack} pack */
  static async of(pack) {
    return new Game(pack, await Machine.of(pack, pack.table));
  }

  /** @param {Pack} pack @param {Machine} machine */
  constructor(pack, machine) {
    this.pack = pack;
    this.machine = machine;
    this.sites = pack.sites;
  }

  /** @param {Cells} cells @param {string} name */
  read(cells, name) {
    return Number(cells[this.pack.at[name]]);
  }

  /** The cells of a game before its first step. @param {Setup} setup */
  opening({ seed, options }) {
    const cells = cellsOf(this.pack.opening);
    cells[this.pack.at.SEED] = mix(BigInt(seed), 0n);
    for (const { name, at, values, usual } of this.pack.options) {
      const value = options[name] ?? usual;
      cells[at] = BigInt(values.find((each) => each.value === value)?.cell ?? Number(value));
    }
    return cells;
  }

  /** @param {number} cell @param {Type} type @returns {Thing} */
  thing(cell, type) {
    if (cell === NOTHING) return { plain: null, key: "nothing", text: "nothing", short: "nothing", seat: 0 };
    if (type.base !== "number") return this.pack.things[type.name][cell];
    const text = type.names[cell] ?? String(cell);
    return { plain: cell, key: String(cell), text, short: text, seat: 0 };
  }

  /** A name for a thing that no other thing has. @param {number} cell @param {Type} type */
  token(cell, type) {
    return `${type.name}:${this.thing(cell, type).key}`;
  }

  /** @param {Cells} cells */
  asked(cells) {
    return /** @type {ChoiceSite} */ (this.sites[this.read(cells, "ASKED")]);
  }

  /** An answer's branch, its subject and its carrier.
   * @param {ChoiceSite} site @param {bigint} answer @returns {[Branch, number, number]} */
  unpack({ options, uses, carriers }, answer) {
    const branch = options[Number(answer % BigInt(options.length))];
    const rest = answer / BigInt(options.length * uses);
    const bias = branch.subject?.base === "number" ? this.pack.limits.number : 0;
    return [branch, Number(rest / BigInt(carriers)) - bias, Number(rest % BigInt(carriers))];
  }

  /** `numbers` tell copies apart, by their tokens.
   * @param {Saying} saying @param {number} seat @param {Map<string, number>} [numbers] */
  words({ parts, holes }, seat, numbers) {
    let next = 0;
    return withPlurals(
      parts.flatMap((part) => (part === null ? this.filling(holes[next++], seat, numbers) : span(part))),
    );
  }

  /** @param {Hole} hole @param {number} seat @param {Map<string, number>} [numbers] @returns {Phrase} */
  filling(hole, seat, numbers) {
    const { type } = hole;
    const isDark = hole.dark & eyesOf(seat);
    if (isDark && type.base === "card" && !type.many) return [hiddenCards(1)];
    if (!hole.whole || (isDark && !(type.base === "card" && hole.countedOpenly))) return [span("?", "hidden")];
    const items = knownIn(hole, seat).map((cell) => {
      const { short, key } = this.thing(cell, type);
      if (type.base !== "card") return [span(short, type.base === "number" ? "number" : "thing", key)];
      const number = numbers?.get(this.token(cell, type));
      return [span(short, "card", key), ...(number ? [span(` #${number}`, "copy", key)] : [])];
    });
    if (items.length < hole.items.length) items.push([hiddenCards(hole.items.length - items.length)]);
    return items.length ? joined(span(", ", "thing"), items) : [span("nothing", "thing")];
  }
}

/** The rules could not go on. */
export class PlayFault extends Error {
  /** @param {Pack} pack @param {Machine} machine @param {PlayEvent[]} events in the step before they stopped */
  constructor(pack, machine, events = []) {
    const site = pack.sites[machine.flag("FAULT_SITE")];
    super(
      site?.is === "Fault"
        ? `${site.message} (line ${site.line} of the rules)`
        : "play cannot come to an end from here",
    );
    this.events = events;
  }
}
