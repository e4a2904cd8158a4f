// Draw a card as it is printed: small on the table, and in full when it is read.

import { shortName } from "../play/happenings.js";
import { capital, spaced } from "../play/phrases.js";
import { figureText } from "../play/sightings.js";
import { asPrinted } from "../play/views.js";
import { h } from "./dom.js";

/** @param {Counter} counter */
export function isWorthShowing({ value, atStart, text, type }) {
  if (value === null) return !atStart && !["?", "nothing"].includes(text);
  return type === "flag" ? Boolean(value) && !atStart : !atStart || value !== 0;
}

/** @param {Counter} counter */
const counterMark = ({ name, type, text }) => shortName(name) + (type === "flag" ? "" : ` ${text}`);

/** @param {Back} back */
const denials = ({ ruledOut }) => (ruledOut.length ? [`not ${ruledOut.map(([, figure]) => figure).join(", ")}`] : []);

/** What is known of a hidden card. @param {Back} back */
export const backMarks = (back) => [
  ...(back.turned ? ["face down"] : []),
  ...Object.entries(back.figures).map(([field, figure]) =>
    typeof figure === "string" ? spaced(figure) : `${spaced(field)} ${figureText(figure)}`,
  ),
  ...denials(back),
  ...back.counters.filter((counter) => !counter.atStart && isWorthShowing(counter)).map(counterMark),
];

/** White or black, whichever can be read on a colour. @param {string} color */
function inkOn(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#1c1c1e" : "#fff";
}

/** @param {Look | null | undefined} look */
export const tint = (look) => (look?.color ? `--tint: ${look.color}; --ink: ${inkOn(look.color)}` : null);

/** One that names a player has that seat's colour too. @param {string} words */
export const mark = (words) =>
  h("span.mark", { style: seatColor(Number(words.match(/\bP(?:layer )?(\d+)\b/)?.[1])) }, words);

/** @param {number} seat */
export const seatColor = (seat) => (seat ? `--seat: hsl(${(seat * 137 + 70) % 360} 70% 33%)` : null);

/** @param {string[]} marks */
const marked = (marks) => marks.length > 0 && h("span.marks", marks.map(mark));

/** @param {string[]} marks */
export const backOf = (marks) =>
  h("span.card.back", { "aria-label": ["a hidden card", ...marks].join(", "), role: "img" }, marked(marks));

export class Painter {
  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
  }

  /** @param {Card} card */
  design(card) {
    return this.pack.cards[card.type].designs[card.id];
  }

  /** A copy of another card has that one's lists and groups. Its other figures come as changes. @param {Card} card */
  panel(card) {
    const { designs } = this.pack.cards[card.type];
    const own = designs[card.id].panels.find(({ level }) => level === card.level) ?? designs[card.id].panels[0];
    if (!card.copyOf) return own;
    const copied = designs[card.copyOf].panels[0].slots.filter(({ isLong }) => isLong);
    return { ...own, slots: [...own.slots.filter(({ isLong }) => !isLong), ...copied] };
  }

  /** @param {Card} card @param {boolean} isOpen whether it lies where all can see it */
  marks(card, isOpen = true) {
    const told = Object.keys(card.back.figures).map(spaced).join("/");
    return [
      ...(card.facing > 0 ? ["face down"] : card.facing < 0 && !isOpen ? ["face up"] : []),
      ...(card.copyOf ? [`copy of ${this.pack.cards[card.type].designs[card.copyOf].title}`] : []),
      ...card.counters.filter(isWorthShowing).map(counterMark),
      ...(card.facing > 0 || (!isOpen && !card.facing)
        ? [...(told ? [`${told} told`] : []), ...denials(card.back)]
        : []),
    ];
  }

  /** On the table. Some figures matter only `onTop` of a pile. @param {Card} card @param {string[]} marks */
  small(card, marks, onTop = false) {
    const [{ title, index }, { emblem, slots }] = [this.design(card), this.panel(card)];
    const usual = this.pack.cards[card.type].size;
    const size = onTop && usual === "slim" ? "broad" : usual;
    if (size !== "index")
      return this.face(card, size, marks, ({ spelt, topOnly }) => (onTop || !topOnly) && !(spelt && index));
    const symbol = emblem?.look?.symbol ?? "";
    const figures = slots.filter(({ spelt, obvious }) => !spelt && !obvious).map((slot) => wordsOf(slot));
    const hasCorner = index && (emblem?.look?.sort === "suit" || /^\d+$/.test(index));
    const corner = hasCorner
      ? h("span.corner", /^\d+$/.test(index) ? index : index[0], h("span", symbol))
      : h("span.word", index ?? title);
    const attributes = {
      style: tint(emblem?.look),
      role: "img",
      "aria-label": [title, ...figures, ...marks].join(", "),
    };
    return h("span.card.index", attributes, corner, h("span.pip", symbol), marked(marks));
  }

  /** @param {Card} card @param {string} size @param {string[]} marks @param {(slot: Slot) => boolean} isWanted */
  face(card, size, marks, isWanted = () => true) {
    const panel = this.panel(card);
    const slots = panel.slots.filter(isWanted);
    const tags = slots.filter(
      ({ obvious, sort, field }) => obvious && sort === "tag" && !card.changed[field] && size !== "full",
    );
    const unprinted = Object.keys(card.changed).filter((field) => !panel.slots.some((slot) => slot.field === field));
    const figures = slots.filter((slot) => slot.sort !== "traits" && !tags.includes(slot));
    const shown = figures.map((slot) =>
      card.changed[slot.field] ? this.changed(card, slot.field, slot) : this.slot(slot),
    );
    const traits = card.traits ?? (slots.some(({ sort }) => sort === "traits") ? panel.traits : []);
    return h(
      `span.card.${size}`,
      { style: tint(panel.emblem?.look) },
      this.head(card, tags),
      panel.picture !== null && h("img.picture", { src: this.pack.pictures[panel.picture], alt: "" }),
      h("span.figures", [...shown, ...unprinted.map((field) => this.changed(card, field))]),
      traits.map((trait) => this.trait(trait)),
      marked(marks),
    );
  }

  /** @param {Card} card @param {Slot[]} tags which stand by its name, unless the emblem tells them */
  head(card, tags) {
    const { emblem, level } = this.panel(card);
    const label = [level !== null && `level ${level}`, emblem?.text].filter(Boolean).join(", ");
    const badge = h("span.emblem", { role: "img", "aria-label": label }, String(level ?? ""), emblem?.look?.symbol);
    const told = tags
      .flatMap(({ items }) => items[0])
      .filter(({ text, look }) => !look?.color || text !== emblem?.text);
    const name = h("span.name", this.design(card).title, " ", told[0] && h("small", this.tokens(told)));
    return h("span.head", (emblem?.look?.color || level !== null) && badge, name);
  }

  /** @param {Slot} slot */
  slot({ field, sort, items, headings, obvious }) {
    const label = !obvious && sort !== "prose" && h("span.label", `${spaced(field)} `);
    const cells = items.map((item) => h("span.item", this.tokens(item)));
    if (sort !== "table") return h(`span.slot.${sort}`, { "data-field": field }, label, cells);
    const [style, top] = [
      `grid-template-columns: repeat(${headings.length}, auto)`,
      headings.map((each) => h("span.label", each)),
    ];
    return h("span.slot.table", label, h("span.cells", { style }, top, cells));
  }

  /** A figure as play has left it. @param {Card} card @param {string} field @param {Slot} [slot] if it is printed */
  changed(card, field, slot) {
    const [was, { plain, text }] = [this.panel(card).printed[field], card.changed[field]];
    const change =
      typeof was === "number" && typeof plain === "number"
        ? `${plain > was ? "+" : "−"}${Math.abs(plain - was)}`
        : `was ${spaced(figureText(was))}`;
    const now = [h(typeof plain === "number" ? "b" : "span", text), h("small", ` (${change}) `)];
    const value = h("span.item", now, this.tokens(slot?.items[0]?.slice(1) ?? []));
    return h("span.slot.number.changed", { "data-field": field }, h("span.label", `${spaced(field)} `), value);
  }

  /** @param {Token[]} tokens */
  tokens(tokens) {
    return tokens.map(({ sort, text, look, runs }) => {
      if (sort !== "member") return h(sort === "number" ? "b" : `span.${sort}`, this.runs(text, runs), " ");
      const symbol = look?.color && h("span", { "aria-hidden": "true" }, look.symbol);
      return h("span.member", { style: tint(look) }, symbol, `${text} `);
    });
  }

  /** A text with its marks. @param {string} text @param {TextRun[]} [runs] */
  runs(text, runs) {
    if (!runs?.length) return text;
    return runs.map((run) =>
      run.picture !== null
        ? h("img.icon", { src: this.pack.pictures[run.picture], alt: run.text })
        : h("span.run", { "data-bold": run.bold, "data-italic": run.italic }, run.text),
    );
  }

  /** @param {Trait} trait */
  trait({ title, text, runs, isOwn }) {
    const heading = (!isOwn || !text) && h("strong", capital(title));
    return h(
      "span.trait",
      heading,
      text && h(heading ? "span.meaning" : "span", heading && ": ", this.runs(text, runs)),
    );
  }

  /** With its other levels. @param {Card} card */
  inFull(card) {
    const levels = this.design(card).panels.filter(({ level }) => level !== this.panel(card).level);
    const others = levels.map(({ level }) => this.face({ ...asPrinted(card.type, card.key), level }, "full", []));
    const own = this.face(card, "full", this.marks(card));
    return [h(".reading", own), others[0] && h("h3", "At its other levels"), h(".reading", others)];
  }
}

/** @param {Slot} slot */
const wordsOf = ({ field, items }) =>
  `${spaced(field)} ${items.map((item) => item.map(({ text }) => text).join(" ")).join(", ")}`;
