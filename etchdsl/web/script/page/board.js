// Lay out a position as one seat knows it: the others above, the table between, and the seat's own things below.

import { likeness } from "../play/folding.js";
import { partsOf } from "../play/game.js";
import { shortName } from "../play/happenings.js";
import { HUMAN } from "../play/history.js";
import { capital, grouped, runsOf, spaced } from "../play/phrases.js";
import { asPrinted, hasPlaces } from "../play/views.js";
import { backMarks, backOf, isWorthShowing, mark, seatColor } from "./cards.js";
import { dialog, h } from "./dom.js";
import { gridsOf, membersOf } from "./places.js";

/** @import { Painter } from "./cards.js" */
/** @typedef {{offered: Set<string>, numbered: Map<string, number>, picked: string[]}} Focus */

const HELD = ["owner", "team", "others"]; // the visibilities of a hand
const MOST_DRAWN = 60; // a larger zone is only counted
const MOST_SINGLED_OUT = 2; // a longer list on show is there to look things up in
const LONGEST_ROW = 6; // in a longer one, blank backs that lie together are drawn as one
const LONGEST_COLUMN = 12; // of hidden cards that are drawn one by one

/** @param {Counter} counter */
const chip = ({ owner, name, type, text }) =>
  h("span.chip", { "data-counter": `${owner} ${name}` }, shortName(name), type !== "flag" && [" ", h("b", text)]);

export class Board {
  /** @param {Painter} painter @param {View} view @param {string[]} seats @param {Focus} focus */
  constructor(painter, view, seats, focus) {
    this.painter = painter;
    this.pack = painter.pack;
    this.view = view;
    this.seats = seats;
    this.focus = focus;
    /** The things that can be tapped. */
    this.drawn = /** @type {Set<string>} */ (new Set());
    /** The card that each element shows. */
    this.cards = /** @type {Map<Element, Card>} */ (new Map());
    /** What is written on a card or a place, by its token. */
    this.notes = new Map(focus.picked.map((token) => [token, ["picked"]]));
    const shown = view.shown.flatMap(({ label, card }) => (card ? { label, card } : []));
    const laid = view.zones.filter((zone) => this.isLaidOut(zone));
    const lists = grouped(shown, ({ label }) => label).map((list) => ({
      label: list[0].label,
      cards: list.map(({ card }) => card),
    }));
    this.lists = lists.filter(({ label }) => !laid.some(({ name }) => name === label));
    this.singled = this.lists.filter(({ cards }) => cards.length <= MOST_SINGLED_OUT);
    const cards = laid.flatMap(({ lying }) => lying.flatMap(({ card }) => card ?? []));
    this.counters = view.counters.filter((counter) => isWorthShowing(counter) && !this.pointsAt(counter, cards));
  }

  /** A counter that points at a card, or at a place of a ring or a grid, is written there. @param {Counter} counter @param {Card[]} cards */
  pointsAt({ name, owner, type, value, token }, cards) {
    const isPlace = type in this.pack.rings || this.pack.grids.some(({ kind }) => kind === type);
    const targets = cards.filter((card) => card.type === type && card.id === value);
    if (!isPlace && targets.length !== 1)
      return this.lists.some(({ label, cards }) => label === name && cards[0].id === value);
    const target = isPlace ? token : targets[0].token;
    const who = typeof owner === "number" ? this.seats[1] && `P${owner}` : owner;
    this.notes.set(target, [...(this.notes.get(target) ?? []), `${spaced(who ?? "")} ${shortName(name)}`.trim()]);
    return true;
  }

  /** Whether a kind's members hold playing cards, which can overlap as in a patience. @param {string} kind */
  areColumns(kind) {
    const zones = this.view.zones.filter(({ ownerType }) => ownerType === kind);
    const isFlat =
      kind !== "Player" &&
      !(kind in this.pack.rings) &&
      !this.pack.grids.some((grid) => grid.kind === kind && grid.rows[1]);
    return isFlat && zones.length > 0 && zones.every(({ type }) => this.isIndex(type));
  }

  /** Whether they are drawn as playing cards. @param {string} type */
  isIndex(type) {
    return this.pack.cards[type].size === "index";
  }

  /** @param {Zone} zone */
  isLaidOut({ name, shape, visibility, lying, ownerType }) {
    const known = lying.filter(({ card }) => card).length;
    const isCovered = shape === "pile" && ["top", "hidden"].includes(visibility);
    if (lying.slice(Number(isCovered && visibility === "top")).some(({ token }) => this.focus.offered.has(token)))
      return true;
    if (visibility === "hidden" && lying.length <= LONGEST_COLUMN && ownerType && this.areColumns(ownerType))
      return true;
    const isTurned =
      visibility === "visible"
        ? shape !== "pile" && known < lying.length
        : lying.some(({ card }) => card && card.facing < 0);
    if (isTurned || lying.some(({ back }) => back && backMarks(back).length)) return known <= MOST_DRAWN;
    const kinds = new Set(lying.map(({ card }) => card?.id)).size;
    if (!known || isCovered || (shape === "zone" ? kinds : known) > MOST_DRAWN) return false;
    return !this.pack.relevance.heaps.includes(name) && visibility !== "hidden";
  }

  draw() {
    const [{ seats, pack }, own] = [this, this.view.seat];
    const numbers = seats.map((_, at) => at + 1);
    // Where several look at one open table, the seats keep their order.
    const bottom = seats.filter((who) => who === HUMAN).length > 1 && !pack.relevance.secrets ? 1 : own;
    const others = seats[1] ? [...numbers.slice(bottom), ...numbers.slice(0, Math.max(bottom - 1, 0))] : [];
    const above = others.map((seat) => this.seat(seat));
    const things = [this.tokensOf(null), this.inForce(), gridsOf(this), membersOf(this)];
    const middle = h(
      "section.middle",
      { "aria-label": "The table" },
      ...things,
      h(".zones", this.onShow(), this.zonesOf(null)),
    );
    return [h(".others", above), middle, bottom > 0 && this.seat(bottom), this.elsewhere()];
  }

  // Owners

  /** @param {number} seat */
  seat(seat) {
    const [{ seats, view }, { teams }] = [this, this.pack];
    const about = [
      seats[seat - 1] !== HUMAN ? `${seats[seat - 1]} bot` : seat === view.seat && "you",
      teams[0] && `team ${spaced(teams[(seat - 1) % teams.length])}`,
    ];
    const [token, title] = [`Player:${seat}`, `Player ${seat}`];
    const name = seats[1] && h("h2", this.place(token, title), " ", h("small", about.filter(Boolean).join(", ")));
    const attributes = { "aria-label": title, "data-within": token, style: seats[1] && seatColor(seat) };
    const parts = [this.tokensOf(seat, name), h(".zones", this.zonesOf(seat))];
    return h(`section.seat${seat === view.seat ? ".own" : ""}`, attributes, parts);
  }

  /** The name of a player or a place, which is a button if an answer is about it. @param {string} token @param {string} name */
  place(token, name) {
    this.drawn.add(token);
    const notes = this.notes.get(token)?.map(mark);
    const isOffered = this.focus.offered.has(token);
    return [h(isOffered ? "button.place" : "span.place", { "data-tokens": JSON.stringify([token]) }, name), notes];
  }

  /** Its counters, and the zones that are only counted. @param {Owner} owner @param {HTMLElement | string} [name] */
  tokensOf(owner, name) {
    const counters = this.counters.filter((counter) => counter.owner === owner);
    const stacks = this.heldBy(owner).filter((zone) => !this.isLaidOut(zone) && !this.topOf(zone));
    const rosters = owner === null ? this.lists.filter((list) => !this.singled.includes(list)) : [];
    const chips = [
      name,
      ...counters.map(chip),
      ...stacks.map((zone) => this.stack(zone)),
      ...rosters.map(({ label, cards }) => this.browser(label, cards, cards.length, {})),
    ];
    return chips.some(Boolean) && h(".chips", chips);
  }

  /** Its zones that are not empty. @param {Owner} owner */
  heldBy(owner) {
    return this.view.zones.filter((zone) => zone.owner === owner && zone.lying.length);
  }

  /** @param {Owner} owner */
  zonesOf(owner) {
    const hands = (/** @type {Zone} */ zone) =>
      Number(HELD.includes(zone.visibility)) * (owner === this.view.seat || !this.seats[1] ? 1 : -1);
    return this.heldBy(owner)
      .sort((a, b) => hands(a) - hands(b))
      .map((zone) => (this.isLaidOut(zone) ? this.row(zone) : this.topOf(zone) && this.pile(zone)));
  }

  // Zones

  /** @param {Zone} zone */
  about(zone) {
    return { "data-zone": `${zone.type} ${zone.owner} ${zone.name}`, "data-size": zone.lying.length };
  }

  /** The card that lies open on a pile, unless it is on show already. @param {Zone} zone */
  topOf({ shape, visibility, type, lying: [{ card }] }) {
    const isOpen = visibility === "top" || (visibility === "visible" && shape === "pile" && this.isIndex(type));
    const isOnShow = this.singled.some(({ cards }) => cards.some(({ token }) => token === card?.token));
    return isOpen && !isOnShow ? card : null;
  }

  /** @param {Zone} zone */
  stack(zone) {
    const known = zone.lying.flatMap(({ card }) => card ?? []);
    const inSight = zone.visibility === "top" ? known.slice(0, 1) : known;
    return this.browser(zone.name, inSight, zone.lying.length, this.about(zone));
  }

  /** A count that opens to show the cards that are known. @param {string} name @param {Card[]} cards @param {number} size @param {object} about */
  browser(name, cards, size, about) {
    const words = [h(`span.mini${cards.length === size ? ".face-up" : ""}`), spaced(name), " ", h("b", size)];
    if (!cards.length) return h("span.chip", { ...about }, words);
    const click = () => {
      const faces = grouped(cards, likeness).map(([card, ...copies]) => {
        const marks = [...(copies[0] ? [`×${copies.length + 1}`] : []), ...this.painter.marks(card)];
        return this.isIndex(card.type) ? this.painter.small(card, marks) : this.painter.face(card, "full", marks);
      });
      const note = cards.length < size && h("p", `You know ${cards.length} of its ${size} cards.`);
      dialog(capital(spaced(name)), note, h(".reading", faces));
    };
    return h("button.chip", { ...about, click }, words);
  }

  /** @param {Zone} zone */
  pile(zone) {
    const top = /** @type {Card} */ (this.topOf(zone));
    const heading = zone.visibility === "top" ? [`${spaced(zone.name)} `, h("b", zone.lying.length)] : this.stack(zone);
    const row = h(".row", this.card([top], true, true));
    return h(`.zone${zone.lying[1] ? ".thick" : ""}`, this.about(zone), h("h3", heading), row);
  }

  /** @param {Zone} zone */
  row(zone) {
    const { lying, shape, visibility, type } = zone;
    const [{ offered, numbered }, { size }] = [this.focus, this.pack.cards[type]];
    const isLoose = shape === "zone" && (!hasPlaces(zone) || lying.every(({ card }) => card));
    const together = runsOf(lying, (each) => {
      if (this.notes.has(each.token) || numbered.has(each.token)) return each;
      if (each.card) return isLoose && size !== "index" ? likeness(each.card) : each;
      const isBlank = !offered.has(each.token) && !(each.back && backMarks(each.back).length);
      return isBlank && (isLoose || lying.length > LONGEST_ROW) && typeof zone.owner !== "string" ? "blank" : each;
    });
    const items = together.map((alike) => {
      const [[{ token, back }], copies] = [alike, alike.flatMap(({ card }) => card ?? [])];
      if (copies.length) return this.card(copies, visibility === "visible");
      const face = backOf([...(alike[1] ? [`×${alike.length}`] : []), ...(back ? backMarks(back) : [])]);
      face.classList.add(size);
      this.drawn.add(token);
      const selector = offered.has(token) ? "button.lying" : "span.lying.hidden";
      return h(selector, { "data-tokens": JSON.stringify([token]) }, face);
    });
    const order = lying[1] && { line: "(in order)", pile: "(top card last)" }[shape];
    const heading = h("h3", spaced(zone.name), order && h("small", ` ${order}`));
    const attributes = { ...this.about(zone), role: "group", "aria-label": spaced(zone.name) };
    return h(".zone", attributes, heading, h(".row", shape === "pile" ? items.reverse() : items));
  }

  /** Some copies that nothing tells apart. @param {Card[]} copies */
  card(copies, isOpen = true, onTop = false) {
    const [[card], tokens] = [copies, copies.map(({ token }) => token)];
    const number = this.focus.numbered.get(card.token);
    const marks = [
      ...(copies[1] ? [`×${copies.length}`] : []),
      ...(number ? [`#${number}`] : []),
      ...(this.notes.get(card.token) ?? []),
      ...this.painter.marks(card, isOpen),
    ];
    const element = h(
      "button.lying",
      { "data-tokens": JSON.stringify(tokens) },
      this.painter.small(card, marks, onTop),
    );
    for (const token of tokens) this.drawn.add(token);
    this.cards.set(element, card);
    return element;
  }

  // The table

  onShow() {
    return this.singled.map(({ label, cards }) => this.group(spaced(label), cards, true));
  }

  /** Cards that are drawn apart from any zone. @param {string} title @param {Card[]} cards */
  group(title, cards, onTop = false) {
    const faces = cards.map((card) => this.card([card], true, onTop));
    return h(".zone", { role: "group", "aria-label": title }, h("h3", title), h(".row", faces));
  }

  inForce() {
    const told = this.singled.flatMap(({ cards }) => cards.flatMap((card) => this.painter.panel(card).traits));
    const untold = this.view.inForce.filter(({ name }) => !told.some((trait) => trait.name === name));
    return untold.map(({ name, text }) => h("p.in-force", h("strong", capital(spaced(name))), text && `: ${text}`));
  }

  /** The cards that answers are about, and that lie nowhere in sight. */
  elsewhere() {
    const things = [...this.focus.offered].filter((token) => !this.drawn.has(token)).map(partsOf);
    const cards = things.flatMap(({ type, key }) =>
      type in this.pack.cards && key !== "nothing" ? asPrinted(type, key) : [],
    );
    return cards.length > 0 && this.group("to choose from", cards);
  }
}
