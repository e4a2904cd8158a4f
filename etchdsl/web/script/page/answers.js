// Put a question: its prompt, and the answers that fit what is picked on the table.

import { partsOf } from "../play/game.js";
import { spaced, textOf } from "../play/phrases.js";
import { MOST_PREVIEWED } from "../play/previews.js";
import { all, button, h } from "./dom.js";
import { tokensOf } from "./motion.js";

/** @import { Entry, Picking } from "../play/picking.js" */
/** @import { Board } from "./board.js" */
/** @typedef {{answer: (entry: Entry) => void, preview: (entries: Entry[]) => Promise<Previews | undefined>, read: (card: Card) => void}} Actions */

const FEW = 6; // so many answers are listed, though they can be tapped on the table. A wide screen lists twice as many
const WIDE = "(min-width: 760px)";
const PAGE = 24; // of a longer list, more are shown when they are asked for
const SHORT = 14; // letters in a label that can stand beside others

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

export class Answers {
  /** @param {Question} question @param {Picking} picking @param {Board} board @param {HTMLElement} table @param {Actions} actions */
  constructor(question, picking, board, table, actions) {
    this.question = question;
    this.picking = picking;
    this.board = board;
    this.table = table;
    this.actions = actions;
    this.element = h(".answers");
    this.outlook = h(".outlook");
    this.listing = 0; // how many were asked for
    this.filter = "";
    this.hinted = /** @type {Entry | undefined} */ (undefined);
    this.previews = /** @type {Map<Entry, string>} */ (new Map());
    this.previewed = /** @type {Set<Entry>} */ (new Set());
    this.draw();
  }

  /** @param {string[]} tokens */
  tap(tokens) {
    const entry = this.picking.tap(tokens);
    if (entry) this.actions.answer(entry);
    else this.draw();
  }

  /** @param {Entry} [hinted] */
  clear(hinted) {
    this.hinted = hinted;
    this.picking.pick(hinted?.tokens ?? []);
    this.draw();
  }

  draw() {
    const { fitting, picked, only } = this.picking;
    const isLeftToTaps = !this.listing && this.areBetterTapped();
    const words = this.filter.toLowerCase().split(/\s+/);
    const isFound = (/** @type {Entry} */ { label }) =>
      words.every((word) => textOf(label).toLowerCase().includes(word));
    const wanted = (isLeftToTaps ? this.ready() : fitting).filter(isFound);
    const listed = wanted.slice(0, Math.max(this.listing, PAGE));
    if (this.hinted && fitting.includes(this.hinted) && !listed.includes(this.hinted)) listed.unshift(this.hinted);
    this.markTable();
    const card = [...this.board.cards].findLast(([element]) => element.matches("[aria-pressed=true]"))?.[1];
    const more = () => {
      this.listing = listed.length + PAGE;
      this.draw();
      all(this.element, ".answer")[isLeftToTaps ? 0 : listed.length]?.focus();
    };
    let tip = only ? "Tap it again to choose it." : "";
    if (isLeftToTaps && !picked.length) tip = "Tap what has a gold edge.";
    else if (isLeftToTaps && !listed.length) tip = "Tap more of what has a gold edge.";
    const actions = [
      card && button("Read it", () => this.actions.read(card), "plain"),
      picked.length > 0 && button("Put back", () => this.clear(), "plain"),
      listed.length < (this.filter ? wanted : fitting).length &&
        button(isLeftToTaps ? `List all ${fitting.length}` : "List more", more, "plain.more"),
    ];
    const longest = Math.max(0, ...listed.map(({ label }) => textOf(label).length));
    const [buttons, hadFocus] = [
      listed.map((entry) => this.button(entry)),
      this.element.contains(document.activeElement),
    ];
    this.element.replaceChildren(
      h("", this.parts(), (wanted.length > PAGE || this.filter) && this.finder()),
      h(`.offers${longest <= SHORT ? ".short" : ""}`, { style: `--letters: ${longest}ch` }, buttons),
      h(".aside", h("span", tip), actions),
    );
    if (hadFocus) all(this.element, this.filter ? "input" : "button")[0]?.focus();
    this.askForPreviews(listed);
  }

  /** Whether the answers are too many to list, or are playing cards, and can be found on the table. */
  areBetterTapped() {
    const { drawn, pack } = this.board;
    const onTable = this.picking.fitting.filter(({ tokens }) => tokens.some((token) => drawn.has(token)));
    const arePlayingCards = onTable.every(({ tokens }) => pack.cards[partsOf(tokens[0]).type]?.size === "index");
    return onTable.length > (arePlayingCards ? 1 : matchMedia(WIDE).matches ? 2 * FEW : FEW);
  }

  /** The answers that need no more taps. What every answer that is left holds need not be tapped. */
  ready() {
    const { fitting, picked } = this.picking;
    /** @param {string} token */
    const isSettled = (token) =>
      !this.board.drawn.has(token) ||
      picked.includes(token) ||
      (picked[0] && fitting.every(({ tokens }) => tokens.includes(token)));
    return fitting.filter(({ alike }) => alike.some(({ tokens }) => tokens.every(isSettled)));
  }

  markTable() {
    const { entries, offered, picked } = this.picking;
    // Where each answer is about one thing, a tap on another takes the place of the pick.
    const open = entries.some(({ tokens }) => tokens[1]) ? this.picking.open : offered;
    for (const element of all(this.table, "button[data-tokens]")) {
      const tokens = tokensOf(element);
      const count = tokens.filter((token) => picked.includes(token)).length;
      if (tokens.some((token) => offered.has(token))) element.setAttribute("aria-pressed", String(count > 0));
      const isOpen = tokens.some((token) => open.has(token));
      element.classList.toggle("open", isOpen);
      if (!element.hasAttribute("aria-pressed") && this.reasons(tokens).length) {
        element.classList.add("refused");
        element.setAttribute("aria-description", "Refused. Press to learn why.");
      }
      element.dataset.picked = count > 1 ? `✓ ${count}` : "✓";
    }
  }

  /** Why the rules refuse the answers about some things. @param {string[]} tokens */
  reasons(tokens) {
    return this.question.refusals.filter(({ choice }) => choice.tokens.some((token) => tokens.includes(token)));
  }

  /** A button for each thing of the answers that is not on the table, such as a number. */
  parts() {
    const [{ fitting, open, picked }, { drawn, pack }] = [this.picking, this.board];
    if (fitting.length <= FEW || !fitting.some(({ tokens }) => tokens[1])) return null;
    const tokens = [...open].filter((token) => !drawn.has(token)).sort(inOrder);
    const buttons = tokens.slice(0, MOST_PREVIEWED).map((token) => {
      const { type, key } = partsOf(token);
      const text = pack.things[type]?.find((thing) => thing.key === key)?.text ?? spaced(key);
      return h("button.part", { "aria-pressed": String(picked.includes(token)), click: () => this.tap([token]) }, text);
    });
    return buttons.length > 0 && h(".parts", buttons);
  }

  finder() {
    const label = "Find an answer";
    const input = h("input", { type: "search", placeholder: label, "aria-label": label });
    input.value = this.filter;
    input.addEventListener("input", () => {
      this.filter = input.value;
      this.draw();
      all(this.element, "input")[0]?.focus();
    });
    return input;
  }

  /** @param {Entry} entry */
  button(entry) {
    const label = entry.label.map(({ text, kind }) => (kind === "card" ? h("b", text) : text));
    const hint = entry === this.hinted && h("span.mark", "the bot's choice");
    const attributes = {
      "data-key": entry.key,
      "data-entry": this.picking.entries.indexOf(entry),
      click: () => this.actions.answer(entry),
    };
    return h("button.answer", attributes, h("span", label, " ", hint), h("small", this.previews.get(entry)));
  }

  /** Of the whole menu at once, unless it is too wide. @param {Entry[]} listed */
  async askForPreviews(listed) {
    const { entries } = this.picking;
    const wanted = entries.length <= MOST_PREVIEWED ? entries : listed;
    if (entries.length === 1 || wanted.every((entry) => this.previewed.has(entry))) return;
    this.previewed = new Set(wanted);
    const previews = await this.actions.preview(wanted);
    if (!previews || !this.element.isConnected) return;
    const common = previews.common.join("; ");
    for (const [at, entry] of wanted.entries()) {
      const level = previews.levels[at] == null ? "" : `to level ${previews.levels[at]}`;
      const words = [level, wanted === entries ? "" : common, previews.words[at]];
      this.previews.set(entry, words.filter(Boolean).join("; "));
    }
    this.element.parentElement?.classList.toggle("unfinished", previews.unfinished.length > 0);
    if (wanted === entries && common) this.outlook.textContent = `Whichever you choose: ${common}`;
    for (const each of all(this.element, ".answer"))
      all(each, "small")[0].textContent = this.previews.get(entries[Number(each.dataset.entry)]) ?? "";
    if (listed.length < entries.length && wanted === entries) this.writeOnTable();
  }

  /** Where answers are not listed, a thing that only one is about carries that one's preview. */
  writeOnTable() {
    for (const element of all(this.table, "button[aria-pressed]")) {
      const [token] = tokensOf(element);
      const [entry, other] = this.picking.entries.filter(({ alike }) =>
        alike.some(({ tokens }) => tokens.includes(token)),
      );
      const holder = element.querySelector(".slim, .broad") ?? (element.matches(".place") && element.closest(".spot"));
      const words = entry && !other && this.previews.get(entry);
      if (words && holder) holder.append(h("span.foreseen", words));
    }
  }
}
