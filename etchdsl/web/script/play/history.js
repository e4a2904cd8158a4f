// The choices of a game, made and taken back. See session/history.py.

import { eyesOf, PlayFault } from "./game.js";
import { Status } from "./machine.js";
import { END, order, Rota, START } from "./rota.js";
import { ask, retrace, step } from "./state.js";

/** @import { Game } from "./game.js" */
/** @import { State } from "./state.js" */

export const HUMAN = "human";
const RETRACED = 25; // the moments of so many steps are kept

/** Where a number of steps has been played. @param {number} steps @returns {Mark} */
export const after = (steps) => [steps, END];

/** The machine makes a forced choice unasked. If that would tell one person of another's secret, play halts there. */
export class History {
  /** @param {Game} game @param {Setup} setup */
  constructor(game, setup) {
    this.game = game;
    this.setup = setup;
    this.people = setup.seats.flatMap((who, at) => (who === HUMAN ? at + 1 : []));
    this.discreet = this.people.length > 1 && game.pack.relevance.secrets;
    this.opening = game.opening(setup);
    const { question, ...first } = step(game, this.opening);
    /** @type {State} */
    this.state = { cells: first.cells, question };
    /** What each step came to, after what the game began with. */
    this.played = [{ ...first, answer: 0n }];
    this.steps = /** @type {Step[]} */ ([]);
    /** The step that ran into the fault. */
    this.stopped = /** @type {{step: Step, fault: PlayFault} | null} */ (null);
    this.reached = START; // the halts before this have been passed
    this.retraced = /** @type {Map<number, Moment[]>} */ (new Map());
  }

  /** @param {number} steps @returns {Mark[]} */
  halts(steps) {
    if (!this.discreet) return [];
    const { people } = this;
    return this.played[steps].events
      .filter(({ kind }) => kind === "chose")
      .flatMap(({ seat = 0, forced, dark }, number) => {
        const othersInTheDark = dark & ~eyesOf(seat);
        return forced && people.includes(seat) && othersInTheDark ? [/** @type {Mark} */ ([steps, number])] : [];
      });
  }

  get mark() {
    return this.halts(this.steps.length).find((halt) => order(halt, this.reached) >= 0) ?? after(this.steps.length);
  }

  get halted() {
    return this.mark[1] !== END;
  }

  /** What the people see. At a halt, `state` has run ahead. @returns {State} */
  get now() {
    if (!this.halted) return this.state;
    const moments = this.momentsOf(this.steps.length);
    const { cells, unasked } = moments[cut(moments.map(eventOf), this.mark)];
    return { cells, question: unasked ? ask(this.game, cells, unasked[0], [unasked[1]]) : null };
  }

  passHalt() {
    this.reached = /** @type {Mark} */ ([this.steps.length, this.mark[1] + 1]);
  }

  /** Of a discreet history, up to the present. */
  get rota() {
    const [rota, present] = [new Rota(this.people), this.mark];
    for (const [steps, { events }] of this.played.entries()) {
      const [halts, step] = [this.halts(steps), this.steps[steps]];
      let [choices, forks] = [0, 0];
      for (const event of events) {
        if (event.forks) rota.hear(event, [steps, choices, forks++]);
        if (event.kind !== "chose") continue;
        const halt = halts.find(([, choice]) => choice === choices);
        if (halt) rota.stop(halt, event.seat ?? 0, event.prompt ?? "");
        if (halt && !order(halt, present)) return rota;
        choices++;
      }
      if (step && this.people.includes(step.seat)) rota.stop(after(steps), step.seat, step.question ?? "", step.asked);
    }
    const { question, cells } = this.state;
    if (question && this.people.includes(question.seat))
      rota.stop(present, question.seat, this.game.asked(cells).prompt);
    else rota.stop(present, 0, "");
    return rota;
  }

  /** In the last step, where all know that a bot has a choice. One that a secret left with a single answer counts too. */
  openChoicesOfBots() {
    const { people, played, setup, state, steps } = this;
    const rota = new Rota(setup.seats.map((_, at) => at + 1));
    const marks = /** @type {Mark[]} */ ([]);
    const isOpen = (/** @type {number} */ seat) => rota.fork === null && !people.includes(seat);
    for (const [number, { events }] of played.entries()) {
      let choices = 0;
      for (const event of events) {
        const { kind, forks, forced, dark, seat = 0 } = event;
        if (forks) rota.hear(event, START);
        if (kind !== "chose" || number < steps.length) continue;
        if (forced && dark & ~eyesOf(seat) && isOpen(seat)) marks.push([number, choices]);
        choices++;
      }
    }
    return state.question && isOpen(state.question.seat) ? [...marks, after(steps.length)] : marks;
  }

  /** @param {Mark} since */
  events(since, until = this.mark) {
    return this.played
      .slice(since[0], until[0] + 1)
      .flatMap(({ events }, at) => events.slice(...between(events, since[0] + at, since, until)));
  }

  /** From the position at one mark to that at another. @param {Mark} since @returns {Moment[]} */
  moments(since, until = this.mark) {
    const found = [];
    for (let steps = since[0] + Number(since[1] === END); steps <= until[0]; steps++) {
      const moments = this.momentsOf(steps);
      found.push(...moments.slice(...between(moments.map(eventOf), steps, since, until)));
    }
    const ending = this.momentsOf(until[0]);
    const last = { cells: ending[Math.min(cut(ending.map(eventOf), until), ending.length - 1)].cells };
    for (const steps of this.retraced.keys()) if (steps <= until[0] - RETRACED) this.retraced.delete(steps);
    return [{ cells: (found[0] ?? last).cells }, ...found, last];
  }

  /** @param {number} steps */
  momentsOf(steps) {
    const { game, played } = this;
    const moments =
      this.retraced.get(steps) ??
      (steps ? retrace(game, played[steps - 1].cells, played[steps].answer) : retrace(game, this.opening));
    this.retraced.set(steps, moments);
    return moments;
  }

  /** False if the step does not fit, or if the rules cannot go on. The position then stays. @param {Step} next */
  play(next) {
    const choice = this.state.question?.choices.find(({ key }) => key === next.answer);
    this.stopped = null;
    if (!choice || this.state.question?.seat !== next.seat) return false;
    const { prompt } = this.game.asked(this.state.cells);
    if (next.question && next.question !== prompt && this.stillAsks(next.question)) return false;
    try {
      const { question, ...outcome } = step(this.game, this.state.cells, choice.answer);
      this.state = { cells: outcome.cells, question };
      this.played.push({ ...outcome, answer: choice.answer });
      const refused = outcome.events.some(({ refusal }) => refusal);
      this.steps.push({ ...next, ...(refused && { refused }), question: prompt });
    } catch (fault) {
      if (!(fault instanceof PlayFault)) throw fault;
      this.stopped = { step: next, fault };
    }
    return !this.stopped;
  }

  /** If not, the question has been reworded or taken out, and its answer may serve for another. @param {string} prompt */
  stillAsks(prompt) {
    return this.game.sites.some((site) => site.is === "Choice" && site.prompt === prompt);
  }

  /** Where the table has waited for an answer, and may go back to. */
  stops() {
    if (this.discreet) return this.rota.waysBack();
    return this.steps.flatMap(({ asked }, number) => (asked ? [after(number)] : []));
  }

  /** Where the table last waited for a seat's own choice. @param {number} seat */
  lastAnswer(seat) {
    const number = this.steps.findLastIndex((each) => each.asked && each.seat === seat);
    return number < 0 ? START : after(number);
  }

  /** Whether any of them has since seen a new card, a hidden counter or a roll. @param {number[]} seats @param {Mark} since */
  hasLearnt(seats, since) {
    return this.played.slice(since[0] + 1).some(({ surprised }) => seats.some((seat) => surprised & eyesOf(seat)));
  }

  /** @param {Mark} stop */
  backTo(stop) {
    this.reached = stop;
    this.steps.length = stop[0];
    this.played.length = stop[0] + 1;
    this.stopped = null;
    this.retraced.clear();
    const { cells } = this.played[stop[0]];
    const isAsking = this.game.read(cells, "STATUS") === Status.ASKING;
    this.state = { cells, question: isAsking ? step(this.game, cells).question : null };
  }

  /** All that a bot needs to answer. @returns {Position} */
  position() {
    const { game, played } = this;
    const answered = this.steps.map(({ seat }, at) => ({
      seat,
      site: game.read(played[at].cells, "ASKED"),
      answer: played[at + 1].answer,
    }));
    const menu = this.state.question?.choices.map(({ answer }) => answer) ?? [];
    return { opening: this.opening, cells: this.state.cells, answered, menu };
  }
}

/** @param {Moment} moment */
const eventOf = ({ event }) => event;

/** Where a mark stands among the events of its step. @param {(PlayEvent | undefined)[]} events @param {Mark} mark */
function cut(events, [, choice, fork]) {
  const places = events.flatMap((event, at) =>
    (fork === undefined ? event?.kind === "chose" : event?.forks) ? at : [],
  );
  return choice < 0 ? 0 : (places[fork ?? choice] ?? events.length);
}

/** @param {(PlayEvent | undefined)[]} events @param {number} steps @param {Mark} since @param {Mark} until */
const between = (events, steps, since, until) => [
  steps === since[0] ? cut(events, since) : 0,
  steps === until[0] ? cut(events, until) : events.length,
];
