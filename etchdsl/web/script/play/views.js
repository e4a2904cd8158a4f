// Put what the program shows to one seat into plain records. See game/views.py.

import { Reader } from "./events.js";
import { eyesOf, knownIn } from "./game.js";
import { Channel, Status } from "./machine.js";
import { textOf } from "./phrases.js";

/** @import { Game } from "./game.js" */

/** @returns {Back} */
const blankBack = () => ({ figures: Object.create(null), counters: [], ruledOut: [] });

/** @param {unknown} a @param {unknown} b */
const byContent = (a, b) => {
  const [x, y] = [JSON.stringify(a), JSON.stringify(b)];
  return Number(x > y) - Number(x < y);
};

/** A card with nothing of where it lies. @param {string} type @param {string} key @returns {Card} */
export function asPrinted(type, key) {
  const [names, changed] = [{ token: `${type}:${key}`, key, id: key.split("~")[0], type }, Object.create(null)];
  return { ...names, level: null, changed, counters: [], facing: 0, copyOf: "", traits: null, back: blankBack() };
}

export class Viewer {
  /** @type {Spot[] | undefined} */
  #spots;
  /** @type {Counter[] | undefined} */
  #counters;

  /** A seat of null sees everything. @param {Game} game @param {Cells} cells @param {number | null} seat */
  constructor(game, cells, seat) {
    const { machine, pack } = game;
    this.game = game;
    this.cells = cells;
    this.seat = seat ?? 0;
    this.eyes = seat === null ? 0 : eyesOf(seat);
    machine.load(cells, this);
    machine.ready(Channel.VIEWING).call("view veil", [this.eyes]);
    this.veiledPhases = machine.ready(Channel.VIEWING).call("view lost", [this.eyes]) ? this.phasesInDoubt() : [];
    for (const { slot } of this.veiledPhases) machine.state[pack.at.SLOTS + slot] = BigInt(pack.masks.veiled);
    if (seat) machine.state[pack.at.SEAT] = BigInt(seat - 1);
    this.veiled = machine.state.slice();
  }

  /** A seat that does not know how play came here has only the words of its choice to go by. */
  phasesInDoubt() {
    const { game, cells } = this;
    const isAsked = game.read(cells, "STATUS") === Status.ASKING && game.read(cells, "SEAT") + 1 === this.seat;
    return game.pack.phases.filter(({ name }) =>
      isAsked ? game.asked(cells).unsettled.includes(name) : name !== "game",
    );
  }

  /** Call a function that changes nothing. @param {string} name @param {number[]} words @param {Listener} [listener] */
  call(name, words, listener) {
    const { machine } = this.game;
    if (machine.holder !== this) machine.load(this.veiled, this);
    return Number(machine.ready(Channel.VIEWING).call(name, words, listener));
  }

  /** @param {string} name @param {number[]} rest */
  notes(name, ...rest) {
    /** @type {[Site, number[]][]} */
    const notes = [];
    this.call(name, [this.eyes, ...rest], (site, words) => notes.push([this.game.sites[site], words]));
    return notes;
  }

  /** @returns {View} */
  view() {
    return {
      seat: this.seat,
      phases: this.phases(),
      zones: this.spots.map((spot) => this.zone(spot)),
      counters: this.counters,
      shown: this.shows().flatMap((show) => show ?? []),
      inForce: this.inForce(),
    };
  }

  // Cards

  get spots() {
    if (this.#spots) return this.#spots;
    /** @type {Spot[]} */
    const spots = [];
    for (const [site, [first, known, facing]] of this.notes("view zones")) {
      if (site.is === "Zone") spots.push({ zone: site, owner: first, cards: [], known: [], facing: new Map() });
      else {
        const spot = spots[spots.length - 1];
        spot.cards.push(first);
        spot.facing.set(first, facing);
        if (known) spot.known.push(first);
      }
    }
    // The gaps in a hand's order would hint at the hidden cards.
    for (const spot of spots.filter(({ zone }) => zone.shape === "zone")) {
      const known = new Set(spot.known);
      /** @param {number} card */
      const rank = (card) => 2 * Math.max(spot.facing.get(card) ?? 0, 0) + Number(!known.has(card));
      spot.cards.sort((a, b) => rank(a) - rank(b));
    }
    this.#spots = spots;
    return spots;
  }

  /** @param {number} card @param {Type} type */
  knows(card, type) {
    if (type.base !== "card" || !this.game.pack.cards[type.name].hasPlaces || card < 0) return true;
    return Boolean(this.call(`view knows ${type.name}`, [this.eyes, card]));
  }

  /** @param {Type | null} type @param {number} owner */
  owner(type, owner) {
    return type && type.base !== "card" ? /** @type {Owner} */ (this.game.thing(owner, type).plain) : null;
  }

  /** A name for a hidden card, if the seat can point at it by its place. @param {number} card @param {Type} type */
  placeToken(card, type) {
    const at = this.spots.findIndex(({ zone, cards }) => zone.type.name === type.name && cards.includes(card));
    const spot = this.spots[at];
    return spot && hasPlaces(spot.zone) ? `place ${at} ${spot.cards.indexOf(card)}` : "";
  }

  /** @param {Spot} spot @returns {Zone} */
  zone(spot) {
    const { name, type, shape, visibility } = spot.zone;
    const [known, at] = [new Set(spot.known), this.spots.indexOf(spot)];
    const backs = spot.cards
      .filter((card) => !known.has(card))
      .map((card) => ({
        ...this.back(card, type),
        turned: visibility !== "visible" && (spot.facing.get(card) ?? 0) > 0,
      }));
    if (!hasPlaces(spot.zone)) backs.sort(byContent);
    let next = 0;
    const lying = spot.cards.map((cell, place) => {
      const card = known.has(cell) ? this.card(cell, type) : null;
      return { token: card?.token ?? `place ${at} ${place}`, card, back: card ? null : backs[next++] };
    });
    return { name, ...this.whose(spot.zone, spot.owner), type: type.name, shape, visibility, lying };
  }

  /** @param {ZoneSite | CounterSite} site @param {number} owner */
  whose(site, owner) {
    return { owner: this.owner(site.owner, owner), ownerType: site.owner?.name };
  }

  /** @param {number} card @param {Type} type */
  back(card, type) {
    const back = blankBack();
    if (!this.game.pack.cards[type.name].hasBacks) return back;
    for (const [site, words] of this.notes(`view back ${type.name}`, card)) {
      if (site.is === "Figure") back.figures[site.field] = this.game.thing(words[0], site.type).plain;
      else if (site.is === "Counter") back.counters.push(this.counter(site, words));
      else if (site.is === "RuledOut" && !(site.field in back.figures))
        back.ruledOut.push([site.field, this.game.thing(words[0], site.type).text]);
    }
    return back;
  }

  /** A card that the seat can name but not see is given as printed. @param {number} cell @param {Type} type */
  card(cell, type) {
    const { game } = this;
    const [card, { designs, uses, isTold }] = [
      asPrinted(type.name, game.thing(cell, type).key),
      game.pack.cards[type.name],
    ];
    const { panels } = designs[card.id];
    let [panel] = panels;
    if (isTold && this.knows(cell, type)) card.back = this.back(cell, type);
    for (const [site, words] of this.notes(`view card ${type.name}`, cell)) {
      if (site.is === "Face") {
        panel = panels.find(({ level }) => level === words[0]) ?? panel;
        card.facing = Math.sign(words[1]);
      } else if (site.is === "Changed") {
        const now = game.thing(words[0], site.type);
        if (now.plain !== panel.printed[site.field]) card.changed[site.field] = now;
      } else if (site.is === "Model") {
        card.copyOf = words[0] === cell ? "" : String(game.thing(words[0], type).plain);
        card.traits = [];
      } else if (site.is === "Carried") card.traits?.push(uses[words[0]]);
      else if (site.is === "Counter") card.counters.push(this.counter(site, words));
    }
    card.level = panel.level;
    return card;
  }

  // Counters and `show` lines

  get counters() {
    this.#counters ??= this.notes("view counters").flatMap(([site, words]) =>
      site.is === "Counter" ? this.counter(site, words) : [],
    );
    return this.#counters;
  }

  /** @param {CounterSite} site @param {number[]} words @returns {Counter} */
  counter(site, [owner, cell, hidden, hiddenCard]) {
    const about = { name: site.name, ...this.whose(site, owner), type: site.type.name };
    if (hidden || hiddenCard)
      return { ...about, value: null, text: hidden ? "?" : "a hidden card", atStart: false, token: "" };
    const { plain, text } = this.game.thing(cell, site.type);
    return { ...about, value: plain, text, atStart: cell === site.start, token: `${site.type.name}:${plain}` };
  }

  /** What each `show` line gives: nothing while a part is missing, and null if the seat cannot tell. */
  shows() {
    return this.game.pack.shows.flatMap((show, number) => (show.isAim ? [] : [this.show(number)]));
  }

  /** The text of a `show` line. Null if it does not apply, and undefined if the seat cannot tell. @param {number} number */
  saying(number) {
    const reader = new Reader(this.game);
    const applies = this.call(`show ${number}`, [], reader.hear) === 1;
    if (this.game.machine.flag("DARK") & this.game.pack.masks.hidden & this.eyes) return undefined;
    return applies ? reader.text : null;
  }

  /** @param {number} number @returns {Shown | null} */
  show(number) {
    const [{ label, cards }, saying] = [this.game.pack.shows[number], this.saying(number)];
    if (!saying) return saying === null ? [] : null;
    const plain = saying.holes.filter((hole) => !(hole.dark & this.eyes));
    if (!plain.every(({ whole, items, type }) => whole && (items.length || type.many || type.optional))) return [];
    if (label && !plain.length) return null;
    if (cards) return knownIn(plain[0], this.seat).map((card) => ({ label, card: this.card(card, plain[0].type) }));
    return [{ label, text: this.game.words(saying, this.seat) }];
  }

  /** By the last `previews aim for` line that applies, and that the seat can work out. */
  merit() {
    const { shows } = this.game.pack;
    for (let number = shows.length - 1; number >= 0; number--) {
      const saying = shows[number].isAim && this.saying(number);
      for (const merit of saying ? knownIn(saying.holes[0], this.seat) : []) return merit;
    }
    return null;
  }

  /** Those in progress, outermost first. */
  phases() {
    const { phases } = this.game.pack;
    const found = [];
    for (let at = this.game.read(this.cells, "PHASE"); at >= 0; at = Number(this.cells[phases[at].during]) - 2)
      if (!this.veiledPhases.includes(phases[at])) found.unshift(phases[at].name);
    return found;
  }

  inForce() {
    const [{ game }, reader, found] = [this, new Reader(this.game), /** @type {View["inForce"]} */ ([])];
    this.call("view in force", [this.eyes], (number, words, first) => {
      reader.hear(number, words, first);
      const site = game.sites[number];
      if (site.is === "InForce" && reader.text)
        found.push({ name: site.name, text: textOf(game.words(reader.text, this.seat)) });
      else if (site.is === "Forced") {
        const { panels } = game.pack.cards[site.type.name].designs[String(game.thing(words[0], site.type).plain)];
        found.push(
          ...panels[words[1] % panels.length].traits.filter(({ family }) => ["", family].includes(site.family)),
        );
      }
    });
    return found;
  }
}

/** Whether all can see where each card lies in it. @param {{shape: string, visibility: string}} zone */
export const hasPlaces = ({ shape, visibility }) => shape !== "zone" || visibility === "visible";
