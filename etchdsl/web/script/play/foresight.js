// What an answer would lead to, as far as its seat can know. See foresight.py, plays.py and previews.py in game/.

import { eyesOf } from "./game.js";
import { Channel, FAULTED, mix, Status } from "./machine.js";
import { merged, span } from "./phrases.js";
import { Viewer } from "./views.js";

/** @import { Game } from "./game.js" */
/** @typedef {{position: Cells, phaseOver: boolean, cutShort: boolean, paused: Cells, answers: bigint[]}} Foreseen */

const RESTING = new Set(["Line", "Brink", "Listing", "Ended", "Over"]); // no statement is half done
const UNKNOWN = Symbol("Play has come to something that the seat cannot foresee.");
const LISTED = 16; // answers that take as long to list as one does to play
const RETRACING = 0.1; // the effort of an answer that has been tried before
const CLOSE_TRIES = 60; // a climb starts afresh after so many changes that gain nothing
const DEARER = 4; // to word every end of a play, than to find the best

/** Null if the seat can tell that the rules would stop at a fault.
 * @param {Game} game @param {Cells} cells @param {bigint} answer @returns {Foreseen | null} */
function foresee(game, cells, answer) {
  const [{ machine }, seat, position] = [game, game.read(cells, "SEAT"), cells.slice()];
  const isBlind = () => Boolean((machine.flag("SURPRISE") | machine.flag("UNFORESEEN")) & eyesOf(seat + 1));
  let [phaseOver, answered, inHole, status] = [false, false, false, 0n];
  machine.load(cells);
  try {
    status = machine.ready(Channel.TELLING | Channel.LINES).call("run", [answer], (number) => {
      const site = game.sites[number];
      if (answered && !inHole && isBlind()) throw UNKNOWN;
      if (site.is === "Opened" || site.is === "Filled") inHole = site.is === "Opened" && site.in_text;
      else if (site.is === "Choice") answered = true;
      else if (RESTING.has(site.is)) {
        if (!phaseOver) position.set(machine.state);
        phaseOver ||= site.is === "Ended";
        if (site.is === "Listing" && game.read(machine.state, "SEAT") !== seat) throw UNKNOWN;
      }
    });
  } catch (thrown) {
    if (thrown !== UNKNOWN) throw thrown;
  }
  const ended = { position, phaseOver, cutShort: false, paused: position, answers: [] };
  if (isBlind()) return { ...ended, cutShort: !phaseOver };
  if (Number(status) !== Status.ASKING) return status === FAULTED ? null : ended;
  const paused = machine.state.slice();
  return { ...ended, position: phaseOver ? position : paused, paused, answers: machine.menu() };
}

/** A position within a play that is made in steps. Those after it are worked out when they are wanted. */
class Stage {
  /** @type {number | null | undefined} */
  #merit;

  /** @param {Game} game @param {number} seat @param {Foreseen} foreseen */
  constructor(game, seat, foreseen) {
    this.game = game;
    this.seat = seat;
    this.foreseen = foreseen;
    this.toll = 1 + Math.floor(foreseen.answers.length / LISTED);
    this.next = /** @type {Map<bigint, Stage>} */ (new Map());
  }

  get merit() {
    if (this.#merit === undefined) this.#merit = new Viewer(this.game, this.foreseen.position, this.seat).merit();
    return this.#merit;
  }

  /** @param {boolean} aiming */
  answers(aiming) {
    return this.foreseen.phaseOver && (!aiming || this.merit !== null) ? [] : this.foreseen.answers;
  }

  /** @param {bigint} answer @returns {Stage} */
  after(answer) {
    const atFault = { ...this.foreseen, phaseOver: false, cutShort: true, answers: [] };
    const stage =
      this.next.get(answer) ??
      new Stage(this.game, this.seat, foresee(this.game, this.foreseen.paused, answer) ?? atFault);
    this.next.set(answer, stage);
    return stage;
  }

  /** Null if they take more than so many answers to find. @param {number} effort */
  ends(effort, aiming = false) {
    const found = [];
    for (let stages = /** @type {Stage[]} */ ([this]); stages.length; ) {
      for (const stage of stages) effort -= stage.answers(aiming).length * stage.toll;
      if (effort < 0) return null;
      found.push(...stages.filter((stage) => !stage.answers(aiming).length));
      stages = stages.flatMap((stage) => stage.answers(aiming).map((answer) => stage.after(answer)));
    }
    return found;
  }

  /** Change one answer of a good play at a time, and keep what is no worse. @param {number} effort */
  goodEnds(effort) {
    let [play, merit, tries, rolls] = [/** @type {bigint[]} */ ([]), 0, 0, 0n];
    /** @param {number} count */
    const below = (count) => Number(mix(rolls++, 0n) % BigInt(count));
    const found = [];
    while (effort > 0) {
      const [changed, tried] = [below(play.length || 1), /** @type {bigint[]} */ ([])];
      let stage = /** @type {Stage} */ (this);
      while (effort > 0 && stage.answers(true).length) {
        const answers = stage.answers(true);
        const kept = [play[tried.length], play[changed]].find((each) => answers.includes(each));
        const answer = kept !== undefined && tried.length !== changed ? kept : answers[below(answers.length)];
        tried.push(answer);
        effort -= stage.next.has(answer) ? RETRACING : stage.toll;
        stage = stage.after(answer);
      }
      tries++;
      if (stage.merit !== null && !stage.answers(true).length) {
        found.push(stage);
        if (!play.length || stage.merit >= merit)
          [play, merit, tries] = [tried, stage.merit, play.length && stage.merit === merit ? tries : 0];
      }
      if (tries > CLOSE_TRIES) play = [];
    }
    return found;
  }
}

/** Those of which a preview speaks, and how it should be taken.
 * @param {Stage} first @param {number} effort @returns {[Stage[], string]} */
function endsOf(first, effort) {
  const { shows } = first.game.pack;
  if (effort && shows.some((show) => show.isAim)) {
    const every = first.ends(effort, true);
    const ranked = (every ?? first.goodEnds(effort)).filter((end) => end.merit !== null);
    if (ranked.length) {
      const best = ranked.reduce((a, b) => (Number(b.merit) > Number(a.merit) ? b : a));
      const isSure = every?.every((end) => !end.foreseen.cutShort);
      return [[best], every?.length === 1 ? "" : isSure ? "at best" : "can reach"];
    }
  }
  if (!effort || shows.every((show) => show.cards)) return [[first], ""];
  const every = first.ends(Math.floor(effort / DEARER));
  return every ? [every, ""] : [[first], "so far"];
}

/** @param {Shown | null} show */
export const textsOf = (show) =>
  (show ?? []).flatMap(({ label, text }) => (text ? [label ? [span(`${label}: `), ...text] : text] : []));

/** `effort` is how many further answers may be tried.
 * @param {Game} game @param {Cells} cells @param {Choice} choice @returns {Preview} */
export function preview(game, cells, { answer, card }, effort = 0) {
  const [seat, foreseen] = [game.read(cells, "SEAT") + 1, foresee(game, cells, answer)];
  if (!foreseen) return { shown: [], gone: [], caveat: "", level: null, cutShort: false, ends: 1 };
  const [ends, caveat] = endsOf(new Stage(game, seat, foreseen), effort);
  const later = ends.map((end) => new Viewer(game, end.foreseen.position, seat).shows());
  const pairs = new Viewer(game, cells, seat)
    .shows()
    .map((now, at) => ({ now, after: later.map((shows) => shows[at]) }));
  const isReplaced = pairs.some(({ now, after }) => !now?.length && after.some((each) => textsOf(each).length));
  const gone = pairs.flatMap(({ now, after }) =>
    !isReplaced && after.every((each) => each?.length === 0) ? textsOf(now) : [],
  );
  const shown = pairs.flatMap(({ after }) => {
    const texts = after.flatMap(textsOf);
    return texts.length ? [[...(texts.length === after.length ? [] : [span("perhaps ")]), ...merged(texts)]] : [];
  });
  const zones = card?.level == null ? [] : new Viewer(game, foreseen.position, seat).view().zones;
  const level = zones.flatMap((zone) => zone.lying).find(({ token }) => token === card?.token)?.card?.level ?? null;
  const { cutShort } = foreseen;
  return { shown, gone, caveat, level: level === card?.level ? null : level, cutShort, ends: ends.length };
}
