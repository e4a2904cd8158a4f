// All that is said beside the play: a card in full, refusals, comments, the menu, the log, and the end of a game.

import { START } from "../play/history.js";
import { news, verdict } from "../play/narration.js";
import { grouped, runsOf, textOf } from "../play/phrases.js";
import { all, button, dialog, h } from "./dom.js";
import { send } from "./saves.js";
import { introduction } from "./start.js";

/** @import { Session } from "../play/session.js" */
/** @import { Table } from "./table.js" */

/** @param {string[]} told */
export const lines = (told) =>
  runsOf(told, String).map((alike) => h("p", {}, alike[0], alike[1] && ` (×${alike.length})`));

export class Asides {
  /** @param {Session} session @param {Table} table */
  constructor(session, table) {
    this.session = session;
    this.table = table;
    this.pack = session.game.pack;
  }

  /** @param {Card} card */
  read(card) {
    const { painter } = this.table.house;
    dialog(
      painter.design(card).title,
      this.refusals(this.table.answers?.reasons([card.token]) ?? []),
      ...painter.inFull(card),
    );
  }

  /** @param {Question["refusals"]} refusals */
  refusals(refusals) {
    return grouped(refusals, ({ reason }) => textOf(reason)).map((alike) => {
      const labels =
        alike
          .slice(0, 6)
          .map(({ choice }) => textOf(choice.label))
          .join("; ") + (alike[6] ? ` and ${alike.length - 6} more` : "");
      return h("p.alarm", {}, h("small", {}, `Not now: ${labels}`), textOf(alike[0].reason));
    });
  }

  /** @param {string} label @param {(() => void)} done */
  commentForm(label, done) {
    const words = /** @type {HTMLTextAreaElement} */ (
      h("textarea", {
        rows: 3,
        maxlength: 2000,
        "aria-label": "Your comment",
        placeholder: "What was fun, dull or unclear?",
      })
    );
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (words.value.trim()) this.session.comment(words.value.trim());
      words.value = "";
      this.table.keep();
      done();
    };
    return h("form.comment", { submit }, words, h("button.main", { type: "submit" }, label));
  }

  comment() {
    const earlier = this.session.history.discreet
      ? []
      : this.session.notes.comments.map(({ text }) => h("blockquote", {}, text));
    const box = dialog(
      "Comment",
      h("p", {}, "It is kept with this moment of the game, and goes to the designer when you send the game."),
      this.commentForm("Keep this comment", () => box.close()),
      earlier,
    );
    all(box, "textarea")[0].focus();
  }

  send() {
    send(this.pack.title, this.table.name, this.session.save());
  }

  menu() {
    const { setup } = this.session.history;
    /** @param {string} label @param {() => void} action */
    const item = (label, action) =>
      button(label, () => {
        box.close();
        action();
      });
    const leave = () => {
      this.table.isLeft = true;
      this.table.house.leave();
    };
    const box = dialog(
      this.pack.title,
      h(
        ".parts",
        {},
        item("Send this game", () => this.send()),
        item("New game", leave),
      ),
      introduction(this.pack),
      h(
        "p",
        {},
        "Tap a card with a gold edge to pick it, and any other to read it. On a keyboard, the arrows go round the answers, Enter picks, and Escape puts back.",
      ),
      h("footer", {}, `Deal ${setup.seed}, version ${this.pack.settings.version}.`),
    );
  }

  showLog() {
    const { history, viewer } = this.session;
    const seat = this.table.answers || !history.discreet ? viewer : 0;
    const box = dialog("Log", h(".told", {}, lines(news(history, seat, START))));
    box.scrollTop = box.scrollHeight;
  }

  result() {
    const { words, won, scores } = verdict(this.session.history, this.session.viewer);
    const tally = scores.map(({ name, score }) =>
      h("span.chip", {}, scores[1] ? name : "Score", ": ", h("b", {}, String(score))),
    );
    return h(
      ".result",
      {},
      h(`h2${won ? ".won" : ""}`, { tabindex: -1 }, words),
      h(".chips", {}, tally),
      ...this.lastWords(),
    );
  }

  /** @param {Error} fault */
  fault({ message }) {
    const words = h(
      "p.alarm",
      {},
      `Play cannot go on: ${message}. This is a fault in the game, not yours. Please send it to the designer.`,
    );
    return h(".fault", {}, h("h2", { tabindex: -1 }, "The game has stopped"), words, ...this.lastWords());
  }

  lastWords() {
    const form = /** @type {HTMLFormElement} */ (this.commentForm("Send this game", () => this.send()));
    const leave = () => {
      const { value } = /** @type {HTMLTextAreaElement} */ (form.elements[0]);
      if (value.trim()) this.session.comment(value.trim());
      this.table.keep();
      this.table.house.leave();
    };
    form.append(button("New game", leave));
    return [form];
  }
}
