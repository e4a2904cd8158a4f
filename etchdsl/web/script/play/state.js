// A game in progress, and a step of it played again slowly. See game/state.py and game/moments.py.

import { Reader } from "./events.js";
import { eyesOf, knownIn, PlayFault, without } from "./game.js";
import { areEqual, Channel, FAULTED, NOTHING, Status } from "./machine.js";
import { span, textOf } from "./phrases.js";
import { Asker, FIRST_PART, hiddenAt, SUBJECT } from "./questions.js";
import { Viewer } from "./views.js";

/** @import { Game } from "./game.js" */
/** @typedef {{cells: Cells, question: Question | null}} State */

const MOST_GLIMPSES = 500; // of the positions between the events of one step

/** Play on to the next choice. NOTHING starts a game, or puts its question again.
 * @param {Game} game @param {Cells} before @param {bigint | number} answer */
export function step(game, before, answer = NOTHING) {
  const { machine } = game;
  const reader = new Reader(game, game.read(before, "PLAYERS"));
  machine.load(before);
  const status = machine.ready(Channel.TELLING).call("run", [answer], reader.hear);
  if (status === FAULTED) throw new PlayFault(game.pack, machine, reader.events);
  const [cells, surprised] = [machine.state.slice(), machine.flag("SURPRISE")];
  const question = Number(status) === Status.ASKING ? ask(game, cells, reader.wording, machine.menu()) : null;
  return { cells, question, surprised, events: reader.events };
}

/** @param {Game} game @param {Cells} cells @param {Wording} wording @param {bigint[]} answers */
export const ask = (game, cells, wording, answers) =>
  new Asker(new Viewer(game, cells, game.read(cells, "SEAT") + 1), wording).question(answers);

/** The positions on the way of a step, and the choices that it made unasked. Without an answer, of the first step.
 * @param {Game} game @param {Cells} before @param {bigint} [answer] @returns {Moment[]} */
export function retrace(game, before, answer) {
  const { machine, pack } = game;
  const reader = new Reader(game, game.read(before, "PLAYERS"));
  /** @type {Moment[]} */
  const moments = [{ cells: before }];
  const last = () => moments[moments.length - 1].cells;
  const position = () => (areEqual(last(), machine.state) ? last() : machine.state.slice());
  let described = reader.wording; // a menu is listed again once it is answered, without its labels
  let glimpses = 0;

  /** @type {Listener} */
  const hear = (number, words, first) => {
    const [site, heard] = [game.sites[number], reader.events.length];
    reader.hear(number, words, first);
    const event = reader.events[heard];
    if (site.is === "Prompt") described = reader.wording;
    else if (site.is === "Choice") {
      const cells = machine.state.slice();
      [cells[pack.at.ASKED], cells[pack.at.STATUS]] = [BigInt(number), BigInt(Status.ASKING)];
      const [hearers, covered] = words.slice(-2);
      const told = Array.from({ length: reader.players + 1 }, (_, seat) =>
        eyesOf(seat) & ~hearers
          ? ""
          : inWords(game, cells, described, first, seat, event, Boolean(covered & eyesOf(seat))),
      );
      const [{ bare }] = game.unpack(site, first);
      moments.push({ cells, event, words: told, bare, unasked: event.forced ? [described, first] : undefined });
    } else if (event) moments.push({ cells: position(), event });
    else if (site.is === "Line" && glimpses < MOST_GLIMPSES) {
      if (pack.watched.every(([start, size]) => areEqual(last(), machine.state, start, size))) return;
      glimpses++;
      moments.push({ cells: machine.state.slice() });
    }
  };

  machine.load(before);
  machine.ready(Channel.TELLING | Channel.LINES).call("run", [NOTHING], hear);
  if (answer !== undefined) {
    moments.length = 1; // that only put the question again, for its words
    machine.ready(Channel.TELLING | Channel.LINES).call("run", [answer], hear);
  }
  return [...moments, { cells: position() }];
}

/** A choice as it is told to a seat. If it is `covered`, the seat cannot see its cards.
 * @param {Game} game @param {Cells} cells @param {Wording} wording @param {bigint} answer @param {number} seat
 * @param {PlayEvent} event @param {boolean} covered */
function inWords(game, cells, wording, answer, seat, event, covered) {
  const site = game.asked(cells);
  const [branch, place] = game.unpack(site, answer);
  const saying = /** @type {Saying} */ (wording.labels.get(answer));
  const roles = branch.key.filter((_, at) => saying.parts[at] === null);
  /** @param {number} count */
  const cards = (count) => span(count === 1 ? "a card" : `${count} cards`, "hidden");
  let label = game.words(saying, seat);
  if (covered && site.options.length === 1 && !branch.parts.length) return "";
  if (covered) {
    const parts = branch.parts.map((type, at) => {
      const held = wording.parts.get(answer)?.[at] ?? [];
      const named = span(held.map((cell) => game.thing(cell, type).text).join(", "), "thing");
      return [FIRST_PART + at, type.base === "card" && !branch.parts_named[at] ? cards(held.length) : named];
    });
    label = without(saying, branch, { [SUBJECT]: cards(1), ...Object.fromEntries(parts) });
  } else if (branch.by_place && saying.holes.some((hole, at) => roles[at] === SUBJECT && !knownIn(hole, seat).length))
    label = without(saying, branch, { [SUBJECT]: hiddenAt(place) });
  const asking = /** @type {Saying} */ (wording.prompt);
  const [prompt, said] = [textOf(game.words(asking, seat)).replace(/[:. ]+$/, ""), textOf(label)];
  const stop = /[.!?]$/.test(said) ? "" : ".";
  if (event.forced && event.seat === seat) {
    const asked = /[!?]$/.test(prompt) ? prompt : `${prompt}.`;
    return branch.subject || branch.parts.length ? `${asked} Your only choice: ${said}${stop}` : "";
  }
  const isADeed = label[0]?.kind === "words" && (label[1] || said.split(" ").length > 2);
  if (isADeed && !asking.holes.length) return `Player ${event.seat} chooses "${said}"${stop}`;
  return `Player ${event.seat} answers "${prompt}" with ${said}${stop}`;
}
