// A game at the table: all that the page can do to it, and what a seat is told of it. See session/session.py.

import { after, History, HUMAN } from "./history.js";
import { cover, news, othersActed, privateNews } from "./narration.js";
import { order, START } from "./rota.js";
import { Viewer } from "./views.js";

/** @import { Game } from "./game.js" */

export const HELPER = "quick";

/** The page goes round: `answer` for each bot, `handOver`, `catchUp`, draw, and then `answer` for a person. */
export class Session {
  /** Plays as many of the saved choices as fit. @param {Game} game @param {Setup & Partial<Save>} save */
  constructor(game, { seed, options, seats, choices = [], halted_at = null, ...notes }) {
    this.game = game;
    const history = new History(game, { seed, options, seats });
    this.history = history;
    for (const step of choices) if (!history.play(step)) break;
    const made = history.steps.length;
    /** If an edit has stopped the saved choices, all are kept until a person plays on, in case it is mended. */
    this.whole = made < choices.length ? choices : null;
    if (halted_at !== null && made === choices.length) history.reached = [made, halted_at];
    else if (choices.length) history.reached = after(made);
    this.notes = {
      undos_past_a_reveal: notes.undos_past_a_reveal ?? [],
      undos: notes.undos ?? [],
      comments: notes.comments ?? [],
    };
    this.heard = history.discreet ? START : (history.stops().at(-1) ?? START);
    this.heardBy = /** @type {Map<number, Mark>} */ (new Map());
    this.lastViewer = 0;
    this.handedBack = /** @type {Set<number>} */ (new Set()); // seats whose undo gave up the screen, until they answer
    this.dueAgain = /** @type {number | null} */ (null); // the visit that an undo has just gone back to
  }

  /** The seat whose view belongs on the screen, or 0 for an onlooker's. */
  get viewer() {
    const [{ people }, seat] = [this.history, this.history.now.question?.seat ?? 0];
    return people.includes(seat) ? seat : people.length === 1 ? people[0] : 0;
  }

  /** The bot for whose answer play waits, if any. */
  get bot() {
    const { now, setup, stopped } = this.history;
    const who = now.question && !stopped ? setup.seats[now.question.seat - 1] : HUMAN;
    return who === HUMAN ? "" : who;
  }

  /** If the screen must be covered before the viewer catches up: what is learnt first, and where the screen then goes. */
  handOver() {
    const { history, lastViewer: leaving, viewer: coming, heard } = this;
    if (!history.discreet) return null;
    const { rota } = history;
    if (this.dueAgain !== null) {
      const [first, ...others] = rota.visits.slice(this.dueAgain);
      const passes = [{ seat: first.seat, news: [] }, ...others.map((visit) => cover(history, visit))];
      return { leaving, learnt: [], passes };
    }
    const visits = rota.visitsSince(heard);
    if (leaving === coming && !visits.length) return null;
    // How far the news goes must not tell whether the next person is asked.
    const ends = [...visits.slice(0, 1).map(({ until }) => until), ...rota.joins];
    const until = ends.find((mark) => order(mark, heard) >= 0) ?? history.mark;
    const passes = visits.length ? visits.map((visit) => cover(history, visit)) : [{ seat: coming, news: [] }];
    return { leaving, learnt: leaving ? privateNews(history, leaving, heard, until) : [], passes };
  }

  /** What has happened since the viewer last looked. */
  catchUp() {
    const { history, viewer: seat, heardBy } = this;
    let since = this.heard;
    if (history.discreet)
      since = seat
        ? (heardBy.get(seat) ?? history.lastAnswer(seat))
        : (history.rota.lastOpenStops().sort(order)[0] ?? since);
    this.heard = history.mark;
    heardBy.set(seat, history.mark);
    [this.lastViewer, this.dueAgain] = [seat, null];
    const lastWords = history.stopped?.fault.events.flatMap(({ texts }) => texts[seat] || []) ?? [];
    return [...news(history, seat, since), ...lastWords];
  }

  /** @param {bigint} answer */
  answer(answer) {
    const { history } = this;
    const { seat, choices } = /** @type {Question} */ (history.now.question);
    const [by, { key }] = [history.setup.seats[seat - 1], choices.filter((choice) => choice.answer === answer)[0]];
    if (by === HUMAN) this.whole = null;
    this.handedBack.delete(seat);
    if (history.halted) history.passHalt();
    else history.play({ seat, by, answer: key, asked: by === HUMAN });
  }

  /** Whether the viewer gave the last answer, and nothing has happened since that it could not foresee. */
  get isInAPlay() {
    const { history, viewer: seat } = this;
    const last = history.lastAnswer(seat);
    if (history.now.question?.seat !== seat || last === START || order(last, history.stops().at(-1) ?? START))
      return false;
    return !history.hasLearnt([seat], last) && !othersActed(history, seat, last);
  }

  /** If an undo would pass the screen to whoever had it before, asked or not: where play would then stand. */
  get wayToHandBack() {
    const { history } = this;
    const hasDoneSo = this.handedBack.has(this.viewer) && history.stops().length > 0;
    return history.discreet && !hasDoneSo ? history.rota.wayToHandBack() : null;
  }

  /** Go back to where the table last waited. A step back within a play is not counted. */
  undo() {
    const { history, notes, viewer, wayToHandBack } = this;
    const [stop, isCounted] = [wayToHandBack ?? history.stops().at(-1) ?? START, !this.isInAPlay];
    if (wayToHandBack) {
      const { visits } = history.rota;
      this.dueAgain = visits.length - 2;
      this.handedBack.add(viewer).delete(visits[this.dueAgain].seat);
      this.heardBy.delete(viewer);
      if (!order(stop, history.mark)) return;
    }
    const undo = { after_choice: history.steps.length, back_to_choice: stop[0] };
    if (history.hasLearnt(history.people, stop)) notes.undos_past_a_reveal.push(undo);
    history.backTo(stop);
    this.whole = null;
    if (isCounted) notes.undos.push({ ...undo, phase: this.phase });
    [this.heard] = [this.heard, stop].sort(order);
    for (const [seat, mark] of this.heardBy) this.heardBy.set(seat, [mark, stop].sort(order)[0]);
  }

  /** The innermost one in progress, even if it is a secret. */
  get phase() {
    return new Viewer(this.game, this.history.state.cells, null).phases().at(-1) ?? "";
  }

  /** @param {string} words */
  comment(words) {
    const text = words.replace(/\p{Cs}/gu, ""); // half of an emoji would spoil the whole save
    this.notes.comments.push({ after_choice: this.history.steps.length, text, phase: this.phase });
  }

  /** It runs into the present fault, if there is one. */
  save() {
    const { setup, steps, stopped, halted, mark, state } = this.history;
    return {
      ...blankSave(this.game.pack, setup),
      over: !state.question && !halted,
      halted_at: halted ? mark[1] : null,
      ...this.notes,
      choices: this.whole ?? [...steps, ...(stopped ? [stopped.step] : [])],
    };
  }
}

/** Of a game with no choices yet, in the format of session/save_format.py. @param {Pack} pack @param {Setup} setup */
export function blankSave({ title, settings }, { seed, options, seats }) {
  const heading = { etch_save: settings.format, title, over: false, published: settings.version };
  const setup = { seed, number: 0, example: null, options, seats, helper: HELPER };
  const notes = { comments: [], undos: [], undos_past_a_reveal: [], halts_passed_by_auto: [] };
  return { ...heading, ...setup, ...notes, halted_at: null, undone: [], choices: [] };
}
