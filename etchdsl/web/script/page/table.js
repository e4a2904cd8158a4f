// Run a session on the page: draw the position, take an answer, let the bots play, and pass the device round.

import { folded } from "../play/folding.js";
import { openChoice } from "../play/happenings.js";
import { order, START } from "../play/history.js";
import { news, verdict } from "../play/narration.js";
import { grouped, runsOf, spaced, textOf } from "../play/phrases.js";
import { Picking } from "../play/picking.js";
import { HELPER } from "../play/session.js";
import { viewersOf } from "../play/sightings.js";
import { Viewer } from "../play/views.js";
import { Answers } from "./answers.js";
import { Board } from "./board.js";
import { all, button, byId, dialog, h, say } from "./dom.js";
import { glide, likesMotion, tokensOf } from "./motion.js";
import { CANNOT_KEEP, send } from "./saves.js";
import { introduction } from "./start.js";

/** @import { Session } from "../play/session.js" */
/** @import { Painter } from "./cards.js" */
/** @import { Shelf } from "./saves.js" */
/** @import { Helper } from "./workers.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{painter: Painter, shelf: Shelf, thinker: Helper, previewer: Helper, leave: () => void}} House */

const PAUSE = 650; // milliseconds for which each move of the others stays in view
const MOST_FRAMES = 4; // of one step. A deal has many more, and needs none
const SLIP = 250; // milliseconds. A tap so soon on a new screen was meant for the last one

/** @param {string[]} told */
const lines = (told) => runsOf(told, String).map((alike) => h("p", {}, alike[0], alike[1] && ` (×${alike.length})`));

export class Table {
  /** @param {Session} session @param {string} name by which it is kept @param {House} house */
  constructor(session, name, house) {
    this.session = session;
    this.name = name;
    this.house = house;
    this.pack = session.game.pack;
    /** What was told, when, and to whom. @type {{mark: Mark, seat: number, told: string[]}[]} */
    this.log = [];
    this.notices = /** @type {string[]} */ ([]);
    this.answers = /** @type {Answers | null} */ (null);
    this.board = /** @type {Board | null} */ (null);
    this.hurry = /** @type {(() => void) | null} */ (null); // ends the present pause
    this.isHurried = false;
    this.isLeft = false;
    this.drawnAt = 0;
    this.bar = h("header.bar");
    this.felt = h("main.felt", {
      click: (/** @type {Event} */ event) => this.tapped(/** @type {HTMLElement} */ (event.target)),
    });
    this.story = h("section.story", { "aria-label": "Log", tabindex: 0 });
    this.dock = h("section.dock", { "aria-label": "Your choice" });
    const keydown = (/** @type {KeyboardEvent} */ event) => this.pressed(event);
    this.element = h(".table", { keydown }, this.bar, this.felt, this.story, this.dock);
    // The second half of a double tap must not answer the next question too.
    this.element.addEventListener(
      "click",
      (event) => event.detail > 1 && event.timeStamp - this.drawnAt < SLIP && event.stopPropagation(),
      true,
    );
  }

  // Going round

  /** Up to the next choice of a person. @param {Mark} [since] from where moves are shown one by one */
  async playOn(since) {
    const { session, house } = this;
    const { history } = session;
    [this.answers, this.isHurried] = [null, false];
    try {
      this.keep();
      await this.showMoves(since);
      while (session.bot && !this.isLeft) {
        const before = history.mark;
        if (history.discreet || !this.board) this.drawWaiting(history.discreet ? null : history.now.cells, []);
        const answer = await house.thinker.do("decide", history.position(), session.bot, history.setup.seed);
        if (answer === undefined || this.isLeft) return;
        session.answer(answer);
        this.keep();
        await this.showMoves(before);
      }
      if (this.isLeft) return;
      await this.handOver();
      this.draw();
    } catch (error) {
      this.drawDock([], this.fault(/** @type {Error} */ (error)));
    }
  }

  keep() {
    const { shelf } = this.house;
    const worked = shelf.works;
    shelf.keep(this.name, this.session.save());
    if (worked && !shelf.works) this.notices.push(CANNOT_KEEP);
  }

  /** Among several players, stop for a moment at each move that can be seen. @param {Mark} [since] */
  async showMoves(since) {
    const { game, history, viewer, bot } = this.session;
    if (!since || history.discreet || history.setup.seats.length === 1) return;
    const moments = history.moments(since);
    const viewers = viewersOf(game, moments, history.people[1] ? 0 : viewer);
    const sights = viewers.map(({ spots, counters }) => JSON.stringify([spots.map(({ known }) => known), counters]));
    const told = moments.map(
      (moment) =>
        moment.event?.texts[viewer] || (moment.bare || !this.pack.relevance.narrates ? openChoice(moment, viewer) : ""),
    );
    const stops = runsOf([...moments.keys()], (at) => sights[at])
      .map((run) => run[run.length - 1])
      .slice(1);
    const frames = stops.length > MOST_FRAMES ? [...stops.slice(0, 2), ...stops.slice(-1)] : stops;
    const isOwn = !bot && moments.every(({ event }) => event?.kind !== "chose" || event.seat === viewer);
    const shown =
      isOwn && history.steps.at(-1)?.asked ? frames.slice(0, sights.length > 1 && frames.length === 2 ? 1 : 0) : frames;
    if (bot && !shown.length) this.drawWaiting(history.now.cells, told.filter(Boolean));
    for (const at of shown) {
      if (this.isHurried || !likesMotion() || this.isLeft) return bot && this.drawWaiting(null, []);
      this.drawWaiting(moments[at].cells, told.slice(0, at + 1).filter(Boolean));
      await new Promise((resolve) => {
        this.hurry = () => resolve(null);
        setTimeout(this.hurry, PAUSE);
      });
    }
  }

  async handOver() {
    const change = this.session.handOver();
    if (!change) return;
    if (change.learnt.length) await this.cover(`Only for Player ${change.leaving}`, change.learnt, "Hide this");
    for (const [at, { seat, news }] of change.passes.entries()) {
      if (seat) await this.cover(`Pass the device to Player ${seat}`, news, `I am Player ${seat}`);
      if (at < change.passes.length - 1) await this.cover("You have no choice to make this time", [], "Hide this");
    }
  }

  /** Nothing of the table is left on the page. @param {string} title @param {string[]} told @param {string} label */
  cover(title, told, label) {
    for (const box of all(document, "dialog")) box.remove();
    for (const part of [this.felt, this.story, this.dock]) part.replaceChildren();
    const shownAt = performance.now();
    return new Promise((resolve) => {
      const click = (/** @type {MouseEvent} */ event) =>
        (event.detail < 2 || event.timeStamp - shownAt > SLIP) && resolve(null);
      const onward = h("button.main", { id: "uncover", click }, label);
      byId("app").replaceChildren(h("main.sheet.cover", {}, h("h1", {}, title), h(".told", {}, lines(told)), onward));
      onward.focus();
      say([title, ...told]);
    });
  }

  /** @param {bigint} answer */
  answer(answer) {
    const since = this.session.history.mark;
    if (!this.answers) return;
    this.session.answer(answer);
    this.playOn(since);
  }

  undo() {
    this.session.undo();
    this.log = this.log.filter(({ mark }) => order(mark, this.session.history.mark) <= 0);
    this.playOn();
  }

  async hint() {
    const [{ answers }, { history }] = [this, this.session];
    const given = history.halted
      ? undefined
      : await this.house.thinker.do("decide", history.position(), HELPER, history.setup.seed);
    const entry = answers?.picking.entries.find(({ alike }) =>
      alike.some(({ answer }) => answer === (given ?? answer)),
    );
    if (!entry || answers !== this.answers) return;
    answers?.clear(entry);
    say([`The bot would choose: ${textOf(entry.label)}`]);
  }

  // Taps and keys

  /** A card that cannot be chosen stands for the place that it lies in, if that can. @param {HTMLElement} target */
  tapped(target) {
    if (this.hurry) this.skip();
    const element = /** @type {HTMLElement | null} */ (target.closest("[data-tokens]"));
    const place = target.closest("button.chip") ? null : target.closest("[data-within]")?.getAttribute("data-within");
    const [tokens, card] = [element ? tokensOf(element) : [], element && this.board?.cards.get(element)];
    const { answers } = this;
    const isOpen = (/** @type {string} */ token) => answers?.picking.open.has(token);
    const isPlaceNext = place && isOpen(place) && !(card && place.startsWith("Player:"));
    if (tokens.some(isOpen)) answers?.tap(tokens);
    else if (isPlaceNext) answers?.tap([place]);
    else if (tokens.some((token) => answers?.picking.offered.has(token))) answers?.tap(tokens);
    else if (card) this.read(card);
    else if (place && answers?.reasons([place]).length) dialog("Why not", this.refusals(answers.reasons([place])));
  }

  skip() {
    this.isHurried = true;
    this.hurry?.();
  }

  /** The arrows go round all that can be chosen. @param {KeyboardEvent} event */
  pressed(event) {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (event.key === "Escape") this.answers?.clear();
    if (!step || event.altKey || event.target instanceof HTMLInputElement || event.target === this.story) return;
    const targets = all(this.element, "button.open, button.part, button.answer");
    const at = targets.indexOf(/** @type {HTMLElement} */ (event.target));
    targets.at(at < 0 ? Math.min(step, 0) : (at + step) % targets.length)?.focus();
    event.preventDefault();
  }

  // Dialogs

  /** @param {Card} card */
  read(card) {
    const { painter } = this.house;
    dialog(
      painter.design(card).title,
      this.refusals(this.answers?.reasons([card.token]) ?? []),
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
      this.keep();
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
    send(this.pack.title, this.name, this.session.save());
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
      this.isLeft = true;
      this.house.leave();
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
    const seat = this.answers || !history.discreet ? viewer : 0;
    dialog(
      "Log",
      h(".told", {}, lines(news(history, seat, START))),
    ).lastElementChild?.lastElementChild?.lastElementChild?.scrollIntoView();
  }

  // Drawing

  /** @param {View} view @param {import("./board.js").Focus} focus */
  drawBoard(view, focus) {
    const board = new Board(this.house.painter, view, this.session.history.setup.seats, focus);
    const isNew = !this.element.isConnected;
    if (isNew) byId("app").replaceChildren(this.element);
    glide(this.felt, () => this.felt.replaceChildren(h(".cloth", {}, board.draw())));
    this.board = board;
    return board;
  }

  /** @param {string[]} phases @param {Child[]} actions */
  drawBar(phases, ...actions) {
    const heading = h("h1", {}, phases.slice(1).slice(-2).map(spaced).join(" › ") || this.pack.title);
    const fixed = [
      button("Log", () => this.showLog(), "log"),
      button("Comment", () => this.comment()),
      button("Menu", () => this.menu()),
    ];
    this.bar.replaceChildren(heading, h("nav", { "aria-label": "The game" }, ...actions, fixed));
  }

  /** @param {string[]} told @param {Child[]} parts */
  drawDock(told, ...parts) {
    const fresh = h(
      ".news",
      { tabindex: told.length > 2 ? 0 : null, role: "group", "aria-label": "What has just happened" },
      lines(told),
    );
    const notices = this.notices.splice(0).map((words) => h("p.notice", {}, words));
    this.dock.replaceChildren(fresh, h(".asking", {}, notices, ...parts));
    fresh.scrollTop = fresh.scrollHeight;
    this.drawnAt = performance.now();
  }

  /** While the others play. Without cells, the table stays as it is. @param {Cells | null} cells @param {string[]} told */
  drawWaiting(cells, told) {
    const { game, history, viewer } = this.session;
    if (cells || !this.element.isConnected) {
      const view = new Viewer(game, cells ?? history.now.cells, history.people[1] ? 0 : viewer).view();
      this.drawBoard(view, { offered: new Set(), numbered: new Map(), picked: [], showed: {} });
      this.drawBar(view.phases);
    }
    for (const each of all(this.felt, ".open")) each.classList.remove("open");
    const [{ notices }, height] = [this, this.dock.offsetHeight];
    this.notices = [];
    this.drawDock(
      [],
      h(
        ".waiting",
        {},
        h("p", {}, told.slice(-2).join(" ") || "The others are playing…"),
        button("Skip ahead", () => this.skip(), "plain"),
      ),
    );
    this.dock.style.minHeight = `${height}px`; // or the table would jump
    this.notices = notices;
  }

  draw() {
    const { session, house } = this;
    const { game, history, viewer: seat } = session;
    const [{ cells, question }, isInAPlay] = [history.now, session.isInAPlay];
    const view = new Viewer(game, cells, seat).view();
    const told = session.catchUp();
    if (told.length || !isInAPlay) this.log.push({ mark: history.mark, seat, told });
    const asked = question && !history.stopped ? question : null;
    const { entries, numbered } = asked ? folded(game, cells, asked, view) : { entries: [], numbered: new Map() };
    const picking = new Picking(entries);
    this.hurry = null;
    const board = this.drawBoard(view, {
      offered: picking.offered,
      numbered,
      picked: asked?.picked ?? [],
      showed: session.memory.showed(history, seat),
    });
    const { undo, hints } = this.pack.settings;
    const mayUndo = history.stops().length > 0 && (isInAPlay || undo || history.stopped);
    this.drawBar(
      view.phases,
      mayUndo && button(isInAPlay ? "Back" : "Undo", () => this.undo(), "undo"),
      asked && hints && button("Hint", () => this.hint(), "hint"),
    );
    const own = this.log.filter((each) => !history.discreet || each.seat === seat);
    this.story.replaceChildren(...own.slice(-60).map((each) => h(".told", {}, lines(each.told))));
    const standing = view.shown.flatMap(({ label, text }) =>
      text ? h("span", {}, label && `${spaced(label)}: `, textOf(text)) : [],
    );
    const parts = [standing.length > 0 && h("p.standing", {}, standing)];
    if (asked) {
      this.answers = new Answers(asked, picking, board, this.felt, {
        answer: ({ answer }) => this.answer(answer),
        preview: (wanted) => house.previewer.do("preview", cells, wanted, asked.choices.length),
        read: (card) => this.read(card),
      });
      const prompt = h("h2.prompt", { tabindex: -1 }, history.people[1] && `Player ${seat}: `, textOf(asked.prompt));
      const untappable = asked.refusals.filter(
        ({ choice }) => !choice.tokens.some((token) => board.drawn.has(token) && !picking.offered.has(token)),
      );
      const whyNot =
        untappable.length > 0 && button("Why not…", () => dialog("Why not", this.refusals(asked.refusals)), "plain");
      parts.push(h(".question", {}, prompt, whyNot), this.answers.outlook, this.answers.element);
    } else parts.push(history.stopped ? this.fault(history.stopped.fault) : this.result());
    this.dock.style.minHeight = "";
    this.drawDock(own.at(-1)?.told ?? [], parts);
    this.story.scrollTop = this.story.scrollHeight;
    all(this.felt, "button.open")[0]?.closest(".zone, .spot")?.scrollIntoView({ block: "nearest" });
    if (!document.querySelector("dialog")) all(this.dock, "h2")[0].focus({ preventScroll: true });
    say(told);
  }

  result() {
    const { words, won, scores } = verdict(this.session.history, this.session.viewer);
    const tally = scores.map(({ name, score }) =>
      h("span.chip", {}, scores[1] ? name : "Score", " ", h("b", {}, String(score))),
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
      `The rules could not go on: ${message}. This is a fault in the game, not yours. Please send it to the designer.`,
    );
    return h(".fault", {}, h("h2", { tabindex: -1 }, "The game has stopped"), words, ...this.lastWords());
  }

  lastWords() {
    const form = /** @type {HTMLFormElement} */ (this.commentForm("Send this game", () => this.send()));
    const leave = () => {
      const { value } = /** @type {HTMLTextAreaElement} */ (form.elements[0]);
      if (value.trim()) this.session.comment(value.trim());
      this.keep();
      this.house.leave();
    };
    form.append(button("New game", leave));
    return [form];
  }
}
