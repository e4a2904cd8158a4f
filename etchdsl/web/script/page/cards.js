// Draw a card as it is printed: small on the table, and in full when it is read.

import { shortName } from "../play/happenings.js";
import { capital, spaced } from "../play/phrases.js";
import { figureText } from "../play/sightings.js";
import { h } from "./dom.js";

const MOST_ON_A_SLIM_CARD = 4; // figures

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
const marked = (marks) => marks.length > 0 && h("span.marks", {}, marks.map(mark));

/** @param {string[]} marks */
export const backOf = (marks) =>
  h("span.card.back", { "aria-label": ["a hidden card", ...marks].join(", "), role: "img" }, marked(marks));

export class Painter {
  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
    /** The cards of a type are all of one size. @type {Record<string, string>} */
    this.sizes = {};
    for (const [type, { designs }] of Object.entries(pack.cards)) {
      const counts = Object.values(designs).map(({ index, panels }) => {
        const slots = panels[0].slots.filter(({ spelt, topOnly }) => !spelt && !topOnly);
        return index && slots.length <= 1 ? -1 : slots.filter(({ obvious }) => !obvious).length;
      });
      const middling = counts.sort((a, b) => a - b)[counts.length >> 1];
      const isPlain = Object.values(designs).every(
        ({ panels }) => !panels[0].traits.length && panels[0].picture === null,
      );
      this.sizes[type] = middling < 0 && isPlain ? "index" : middling > MOST_ON_A_SLIM_CARD ? "broad" : "slim";
    }
  }

  /** @param {Card} card */
  design(card) {
    return this.pack.cards[card.type].designs[card.id];
  }

  /** A card with nothing of where it lies. @param {string} type @param {string} key @returns {Card} */
  printed(type, key, level = /** @type {number | null} */ (null)) {
    const [id, back] = [key.split("~")[0], { figures: {}, counters: [], ruledOut: [] }];
    return {
      token: `${type}:${key}`,
      key,
      id,
      type,
      level,
      changed: Object.create(null),
      counters: [],
      facing: 0,
      copyOf: "",
      traits: null,
      back,
    };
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
    const size = onTop && this.sizes[card.type] === "slim" ? "broad" : this.sizes[card.type];
    if (size !== "index")
      return this.face(card, size, marks, ({ spelt, topOnly }) => (onTop || !topOnly) && !(spelt && index));
    const symbol = emblem?.look?.symbol ?? "";
    const figures = slots.filter(({ spelt, obvious }) => !spelt && !obvious).map((slot) => wordsOf(slot));
    const hasCorner = index && (emblem?.look?.sort === "suit" || /^\d+$/.test(index));
    const corner = hasCorner
      ? h("span.corner", {}, /^\d+$/.test(index) ? index : index[0], h("span", {}, symbol))
      : h("span.word", {}, index ?? title);
    const attributes = {
      style: tint(emblem?.look),
      role: "img",
      "aria-label": [title, ...figures, ...marks].join(", "),
    };
    return h("span.card.index", attributes, corner, h("span.pip", {}, symbol), marked(marks));
  }

  /** @param {Card} card @param {string} size @param {string[]} marks @param {(slot: Slot) => boolean} isWanted */
  face(card, size, marks, isWanted = () => true) {
    const panel = this.panel(card);
    const { emblem, level, slots, picture } = panel;
    const unprinted = Object.keys(card.changed).filter((field) => !slots.some((slot) => slot.field === field));
    const isHeading = (/** @type {Slot} */ { obvious, sort, field }) =>
      obvious && sort === "tag" && !(field in card.changed) && size !== "full";
    const wanted = slots.filter((slot) => isWanted(slot) && !isHeading(slot));
    const tags = slots
      .filter((slot) => isWanted(slot) && isHeading(slot))
      .flatMap(({ items }) => items[0])
      .filter(({ text, look }) => !look?.color || text !== emblem?.text);
    const showsTraits = card.traits || wanted.some(({ sort }) => sort === "traits");
    return h(
      `span.card.${size}`,
      { style: tint(emblem?.look) },
      h(
        "span.head",
        {},
        (emblem?.look?.color || level !== null) &&
          h(
            "span.emblem",
            {
              role: "img",
              "aria-label": [level !== null && `level ${level}`, emblem?.text].filter(Boolean).join(", "),
            },
            level !== null && String(level),
            emblem?.look?.symbol,
          ),
        h(
          "span.name",
          {},
          this.design(card).title,
          " ",
          tags.length > 0 &&
            h(
              "small",
              {},
              tags.map((tag) => this.token(tag)),
            ),
        ),
      ),
      picture !== null && h("img.picture", { src: this.pack.pictures[picture], alt: "" }),
      h(
        "span.figures",
        {},
        wanted.filter(({ sort }) => sort !== "traits").map((slot) => this.slot(slot, card.changed[slot.field], panel)),
        unprinted.map((field) =>
          this.slot({ field, sort: "number", items: [], headings: [] }, card.changed[field], panel),
        ),
      ),
      showsTraits && (card.traits ?? panel.traits).map((trait) => this.trait(trait)),
      marked(marks),
    );
  }

  /** @param {Pick<Slot, "field" | "sort" | "items" | "headings"> & {obvious?: boolean}} slot @param {Thing | undefined} now @param {Panel} panel */
  slot({ field, sort, items, headings, obvious }, now, panel) {
    const label = (!obvious || now) && sort !== "prose" && h("span.label", {}, `${spaced(field)} `);
    const cells = items.map((item) =>
      h(
        "span.item",
        {},
        item.map((token) => this.token(token)),
      ),
    );
    if (now) {
      const was = panel.printed[field];
      const change =
        typeof was === "number" && typeof now.plain === "number"
          ? `${now.plain > was ? "+" : "−"}${Math.abs(now.plain - was)}`
          : `was ${spaced(figureText(was))}`;
      const value = h(
        "span.item",
        {},
        h(typeof now.plain === "number" ? "b" : "span", {}, now.text),
        h("small", {}, ` (${change}) `),
        items[0]?.slice(1).map((token) => this.token(token)),
      );
      return h("span.slot.number.changed", { "data-field": field }, label, value);
    }
    if (sort !== "table") return h(`span.slot.${sort}`, { "data-field": field }, label, cells);
    const columns = `grid-template-columns: repeat(${headings.length}, auto)`;
    return h(
      "span.slot.table",
      {},
      label,
      h(
        "span.cells",
        { style: columns },
        headings.map((each) => h("span.label", {}, each)),
        cells,
      ),
    );
  }

  /** @param {Token} token */
  token({ sort, text, look, runs }) {
    if (sort === "member")
      return h(
        "span.member",
        { style: tint(look) },
        look?.color && h("span", { "aria-hidden": "true" }, look.symbol),
        h("span.said", {}, `${text} `),
      );
    return h(sort === "number" ? "b" : `span.${sort}`, {}, this.runs(text, runs), " ");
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
    const heading = (!isOwn || !text) && h("strong", {}, capital(title));
    return h(
      "span.trait",
      {},
      heading,
      text && h(heading ? "span.meaning" : "span", {}, heading && ": ", this.runs(text, runs)),
    );
  }

  /** With its other levels. @param {Card} card */
  inFull(card) {
    const others = this.design(card).panels.filter(({ level }) => level !== this.panel(card).level);
    return [
      h(".reading", {}, this.face(card, "full", this.marks(card))),
      others.length > 0 && h("h3", {}, "At its other levels"),
      h(
        ".reading",
        {},
        others.map(({ level }) => this.face(this.printed(card.type, card.key, level), "full", [])),
      ),
    ];
  }
}

/** @param {Slot} slot */
const wordsOf = ({ field, items }) =>
  `${spaced(field)} ${items.map((item) => item.map(({ text }) => text).join(" ")).join(", ")}`;
