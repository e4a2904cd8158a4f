// All that is said beside the play: a card in full, refusals, comments, the menu, the log, and the end of a game.

import { story, verdict } from "../play/narration.js";
import { grouped, runsOf, textOf } from "../play/phrases.js";
import { all, button, dialog, h, template } from "./dom.js";
import { send } from "./saves.js";

/** @import { Session } from "../play/session.js" */
/** @import { Table } from "./table.js" */

const MOST_LISTED = 6; // of the answers that one rule refuses
const HELP = `Tap a card with a gold edge to pick it, and any other to read it.
  On a keyboard, the arrows go round the answers, Enter picks, and Escape puts back.`;

/** @param {string[]} told */
export const lines = (told) => runsOf(told, String).map((alike) => h("p", alike[0], alike[1] && ` (×${alike.length})`));

export class Asides {
  /** @param {Session} session @param {Table} table */
  constructor(session, table) {
    this.session = session;
    this.table = table;
    this.pack = session.game.pack;
  }

  /** @param {Card} card */
  read(card) {
    const [{ painter }, reasons] = [this.table.house, this.table.answers?.reasons([card.token]) ?? []];
    dialog(painter.design(card).title, this.refusals(reasons), ...painter.inFull(card));
  }

  /** @param {Question["refusals"]} refusals */
  refusals(refusals) {
    return grouped(refusals, ({ reason }) => textOf(reason)).map((alike) => {
      const labels = alike.slice(0, MOST_LISTED).map(({ choice }) => textOf(choice.label));
      const more = alike[MOST_LISTED] && ` and ${alike.length - MOST_LISTED} more`;
      return h("p.alarm", h("small", `Not now: ${labels.join("; ")}`, more), textOf(alike[0].reason));
    });
  }

  /** Whichever of its buttons is pressed, the comment is kept. @param {Record<string, () => void>} actions by their labels */
  commentForm(actions) {
    const placeholder = "What was fun, dull or unclear?";
    const words = h("textarea", { rows: 3, maxlength: 2000, "aria-label": "Your comment", placeholder });
    const buttons = Object.entries(actions).map(([label, action], at) => {
      const click = () => {
        if (words.value.trim()) this.session.comment(words.value.trim());
        words.value = "";
        this.table.keep();
        action();
      };
      return button(label, click, at ? "" : "main");
    });
    return h("form.comment", words, buttons);
  }

  comment() {
    const { history, notes } = this.session;
    const box = dialog(
      "Comment",
      h("p", "It is kept with this moment of the game, and goes to the designer when you send the game."),
      this.commentForm({ "Keep this comment": () => box.close() }),
      !history.discreet && notes.comments.map(({ text }) => h("blockquote", text)),
    );
    all(box, "textarea")[0].focus();
  }

  send() {
    send(this.pack.title, this.table.name, this.session.save());
  }

  leave() {
    this.table.isLeft = true;
    this.table.house.leave();
  }

  menu() {
    const actions = [button("Send this game", () => this.send()), button("New game", () => this.leave())];
    const footer = h("footer", `Deal ${this.session.history.setup.seed}, version ${this.pack.settings.version}.`);
    const parts = h(".parts", { click: () => box.close() }, actions);
    const box = dialog(this.pack.title, parts, template("introduction"), h("p", HELP), footer);
  }

  showLog() {
    const { history, viewer } = this.session;
    const seat = this.table.answers || !history.discreet ? viewer : 0;
    const box = dialog("Log", h(".told", lines(story(history, seat))));
    box.scrollTop = box.scrollHeight;
  }

  result() {
    const { words, won, scores } = verdict(this.session.history, this.session.viewer);
    const tally = scores.map(({ name, score }) =>
      h("span.chip", scores[1] ? name : "Score", ": ", h("b", String(score))),
    );
    return h(".result", h(`h2${won ? ".won" : ""}`, { tabindex: -1 }, words), h(".chips", tally), this.lastWords());
  }

  /** @param {Error} fault */
  fault({ message }) {
    const words = `Play cannot go on: ${message}. This is a fault in the game, not yours. Please send it to the designer.`;
    return h(".fault", h("h2", { tabindex: -1 }, "The game has stopped"), h("p.alarm", words), this.lastWords());
  }

  lastWords() {
    return this.commentForm({ "Send this game": () => this.send(), "New game": () => this.leave() });
  }
}
