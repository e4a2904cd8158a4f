// Run a session on the page: draw the position, take an answer, let the bots play, and pass the device round.

import { folded } from "../play/folding.js";
import { openChoice } from "../play/happenings.js";
import { runsOf, spaced, textOf } from "../play/phrases.js";
import { Picking } from "../play/picking.js";
import { order } from "../play/rota.js";
import { HELPER } from "../play/session.js";
import { sightings, viewersOf } from "../play/sightings.js";
import { Viewer } from "../play/views.js";
import { Answers } from "./answers.js";
import { Asides, lines } from "./asides.js";
import { Board } from "./board.js";
import { all, button, byId, dialog, h, say } from "./dom.js";
import { glide, likesMotion, tokensOf } from "./motion.js";
import { CANNOT_KEEP } from "./saves.js";

/** @import { Session } from "../play/session.js" */
/** @import { Painter } from "./cards.js" */
/** @import { Shelf } from "./saves.js" */
/** @import { Helper } from "./workers.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{painter: Painter, shelf: Shelf, thinker: Helper, previewer: Helper, leave: () => void}} House */

const PAUSE = 650; // milliseconds for which each move of the others stays in view
const PATIENCE = 1000; // milliseconds for which the bots think before the page says so
const MOST_FRAMES = 3; // within one step
const MOST_LOGGED = 60; // turns in the log beside the table. The whole log is a press away
const SLIP = 250; // milliseconds

/** The second half of a double tap was meant for the last screen. @param {MouseEvent} event @param {number} drawnAt */
const isASlip = (event, drawnAt) => event.detail > 1 && event.timeStamp - drawnAt < SLIP;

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
    this.shownUpTo = /** @type {Mark | undefined} */ (undefined); // from where moves are still to be shown one by one
    this.drawnAt = 0;
    this.asides = new Asides(session, this);
    this.bar = h("header.bar");
    const click = (/** @type {Event} */ event) => this.tapped(/** @type {HTMLElement} */ (event.target));
    this.felt = h("main.felt", { click });
    this.story = h("section.story", { "aria-label": "Log", tabindex: 0 });
    this.dock = h("section.dock", { "aria-label": "Your choice" });
    const keydown = (/** @type {KeyboardEvent} */ event) => this.pressed(event);
    this.element = h(".room", { keydown }, this.bar, this.felt, this.story, this.dock);
    const guard = (/** @type {MouseEvent} */ event) => isASlip(event, this.drawnAt) && event.stopPropagation();
    this.element.addEventListener("click", guard, true);
  }

  // Going round

  /** Up to the next choice of a person. @param {Mark} [since] from where moves are shown one by one */
  async playOn(since) {
    const { session, house } = this;
    const { history } = session;
    [this.answers, this.isHurried, this.shownUpTo] = [null, false, since];
    this.element.ariaBusy = "true";
    if (!this.board) byId("app").replaceChildren(this.element);
    // That a bot is asked can give its hand away. So the page says nothing, until the wait has told as much.
    const explain = () => this.isLeft || all(this.dock, ".waiting")[0] || this.drawWaiting(null, []);
    const timer = setTimeout(explain, PATIENCE);
    try {
      this.keep();
      await this.showMoves();
      while (session.bot && !this.isLeft) {
        const answer = await house.thinker.do("decide", history.position(), session.bot, history.setup.seed);
        if (answer === undefined || this.isLeft) return;
        session.answer(answer);
        this.keep();
        await this.showMoves();
      }
      if (this.isLeft) return;
      clearTimeout(timer);
      await this.handOver();
      this.draw();
    } catch (error) {
      byId("app").replaceChildren(this.element);
      this.drawDock([], this.asides.fault(/** @type {Error} */ (error)));
    } finally {
      clearTimeout(timer);
      this.element.ariaBusy = null;
    }
  }

  keep() {
    const { shelf } = this.house;
    const worked = shelf.works;
    shelf.keep(this.name, this.session.save());
    if (worked && !shelf.works) this.notices.push(CANNOT_KEEP);
  }

  /** Among several players, stop for a moment at each move that can be seen. Where it stops must tell no secret. */
  async showMoves() {
    const { history, bot } = this.session;
    if (history.discreet || history.setup.seats.length === 1 || !likesMotion()) return;
    for (const mark of history.openChoicesOfBots()) await this.showUpTo(mark, true);
    if (!bot) await this.showUpTo(history.mark, false);
  }

  /** @param {Mark} until @param {boolean} pauses there, if anything has happened */
  async showUpTo(until, pauses) {
    const { game, history, viewer } = this.session;
    const since = this.shownUpTo;
    this.shownUpTo = until;
    if (!since || this.isHurried) return;
    const moments = history.moments(since, until);
    const viewers = viewersOf(game, moments, history.people[1] ? 0 : viewer);
    const [first, last] = [viewers[0], viewers[viewers.length - 1]];
    const told = moments.map(
      (moment) =>
        moment.event?.texts[viewer] || (moment.bare || !this.pack.relevance.narrates ? openChoice(moment, viewer) : ""),
    );
    // Such as the last card of a trick, which lies there neither before nor after.
    const isPassing = (/** @type {number} */ at) =>
      viewers[at].spots.some(
        ({ zone, known }, spot) =>
          zone.visibility === "visible" &&
          known.some((card) => [first, last].every(({ spots }) => !spots[spot].known.includes(card))),
      );
    const frames = runsOf([...moments.keys()], isPassing)
      .flatMap((run) => (isPassing(run[0]) ? run.slice(-1) : []))
      .slice(0, MOST_FRAMES);
    if (pauses && (told.some(Boolean) || sightings(first, last).length)) frames.push(moments.length - 1);
    for (const at of frames) {
      if (this.isHurried || this.isLeft) return;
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
    for (const part of [this.felt, this.story, this.dock]) part.replaceChildren();
    // These lie outside the table: a card that was opened while a bot thought, or one that still glides. A comment may be finished.
    for (const each of all(document.body, "dialog:not(:has(form.comment)), .ghost")) each.remove();
    const shownAt = performance.now();
    return new Promise((resolve) => {
      const click = (/** @type {MouseEvent} */ event) => isASlip(event, shownAt) || resolve(null);
      const onward = h("button.main", { id: "uncover", click }, label);
      byId("app").replaceChildren(h("main.sheet.cover", h("h1", title), h(".told", lines(told)), onward));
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
    const { history } = this.session;
    const left = history.mark; // play may stay there, if the device only goes back to someone who was not asked
    if (this.element.ariaBusy) return;
    this.session.undo();
    this.log = this.log.filter(({ mark }) => order(mark, history.mark) <= 0 && order(mark, left) < 0);
    this.playOn();
  }

  async hint() {
    const [{ answers }, { history }] = [this, this.session];
    if (!answers) return;
    all(this.bar, ".hint")[0].textContent = "Thinking…";
    const given = history.halted
      ? undefined
      : await this.house.thinker.do("decide", history.position(), HELPER, history.setup.seed);
    const entry = answers.picking.entries.find(({ alike }) => alike.some(({ answer }) => answer === (given ?? answer)));
    if (!entry || answers !== this.answers) return;
    all(this.bar, ".hint")[0].textContent = "Hint";
    answers.clear(entry);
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
    this.steady();
    const isPlaceNext = place && isOpen(place) && !(card && place.startsWith("Player:"));
    if (tokens.some(isOpen)) answers?.tap(tokens);
    else if (isPlaceNext) answers?.tap([place]);
    else if (tokens.some((token) => answers?.picking.offered.has(token))) answers?.tap(tokens);
    else if (card) this.asides.read(card);
    else if (place && answers?.reasons([place]).length)
      dialog("Why not", this.asides.refusals(answers.reasons([place])));
  }

  /** Keep the question from shrinking, or cards would move under the finger. */
  steady() {
    this.dock.style.minHeight = `${this.dock.offsetHeight}px`;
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

  // Drawing

  /** @param {View} view @param {import("./board.js").Focus} focus */
  drawBoard(view, focus) {
    const board = new Board(this.house.painter, view, this.session.history.setup.seats, focus);
    if (!this.element.isConnected) byId("app").replaceChildren(this.element);
    glide(this.felt, () => this.felt.replaceChildren(h(".cloth", board.draw())));
    this.board = board;
    return board;
  }

  /** @param {string[]} phases @param {Child[]} actions */
  drawBar(phases, ...actions) {
    const heading = h("h1", phases.slice(1).slice(-2).map(spaced).join(" › ") || this.pack.title);
    const fixed = [
      button("Log", () => this.asides.showLog(), "log"),
      button("Comment", () => this.asides.comment()),
      button("Menu", () => this.asides.menu()),
    ];
    this.bar.replaceChildren(heading, h("nav", { "aria-label": "The game" }, ...actions, fixed));
  }

  /** @param {string[]} told @param {Child[]} parts */
  drawDock(told, ...parts) {
    const about = { tabindex: told.length > 2 ? 0 : null, role: "group", "aria-label": "What has just happened" };
    const fresh = h(".news", about, lines(told));
    this.dock.replaceChildren(fresh, h(".asking", ...parts));
    fresh.scrollTop = fresh.scrollHeight;
    this.drawnAt = performance.now();
  }

  /** While the others play. Without cells, the table stays as it is. @param {Cells | null} cells @param {string[]} told */
  drawWaiting(cells, told) {
    const { game, history, viewer } = this.session;
    if (cells || !this.board) {
      const view = new Viewer(game, cells ?? history.now.cells, history.people[1] ? 0 : viewer).view();
      this.drawBoard(view, { offered: new Set(), numbered: new Map(), picked: [] });
      this.drawBar(view.phases);
    }
    for (const each of all(this.felt, ".open")) each.classList.remove("open");
    for (const each of all(this.bar, ".undo, .hint")) each.remove();
    this.steady();
    const skip = button("Skip ahead", () => this.skip(), "plain");
    this.drawDock([], h(".waiting", h("p", told.slice(-2).join(" ") || "The others are playing…"), skip));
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
    const board = this.drawBoard(view, { offered: picking.offered, numbered, picked: asked?.picked ?? [] });
    const { undo, hints } = this.pack.settings;
    const mayUndo = (history.stops().length > 0 || session.wayToHandBack) && (isInAPlay || undo || history.stopped);
    this.drawBar(
      view.phases,
      Boolean(mayUndo) && button(isInAPlay ? "Back" : "Undo", () => this.undo(), "undo"),
      asked && hints && button("Hint", () => this.hint(), "hint"),
    );
    const own = this.log.filter((each) => !history.discreet || each.seat === seat);
    const turns = own.slice(-MOST_LOGGED).map((each) => h(".told", lines(each.told)));
    this.story.replaceChildren(h("", turns));
    const standing = view.shown.flatMap(({ label, text }) =>
      text ? h("span", label && `${spaced(label)}: `, textOf(text)) : [],
    );
    const notices = this.notices.splice(0).map((words) => h("p.notice", words));
    /** @type {Child[]} */
    const parts = [...notices, standing.length > 0 && h("p.standing", standing)];
    if (asked) {
      this.answers = new Answers(asked, picking, board, this.felt, {
        answer: ({ answer }) => this.answer(answer),
        preview: (wanted) => house.previewer.do("preview", cells, wanted, asked.choices.length),
        read: (card) => this.asides.read(card),
      });
      const prompt = h("h2.prompt", { tabindex: -1 }, history.people[1] && `Player ${seat}: `, textOf(asked.prompt));
      const untappable = asked.refusals.filter(
        ({ choice }) => !choice.tokens.some((token) => board.drawn.has(token) && !picking.offered.has(token)),
      );
      const whyNot =
        untappable.length > 0 &&
        button("Why not…", () => dialog("Why not", this.asides.refusals(asked.refusals)), "plain");
      parts.push(h(".question", prompt, whyNot), this.answers.outlook, this.answers.element);
    } else parts.push(history.stopped ? this.asides.fault(history.stopped.fault) : this.asides.result());
    this.dock.style.minHeight = "";
    this.drawDock(own.at(-1)?.told ?? [], ...parts);
    this.story.scrollTop = 0; // which is its end
    all(this.felt, "button.open")[0]?.closest(".zone, .spot")?.scrollIntoView({ block: "nearest" });
    if (!document.querySelector("dialog")) all(this.dock, "h2")[0].focus({ preventScroll: true });
    say(told);
  }
}
