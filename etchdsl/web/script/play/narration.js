// What a seat is told: of the play since it last looked, and of the result. See session/narration.py.

import { eyesOf } from "./game.js";
import { Account, confidences, openChoice, unaskedChoice } from "./happenings.js";
import { after } from "./history.js";
import { capital, inAList, spaced } from "./phrases.js";
import { order, START } from "./rota.js";

/** @import { History } from "./history.js" */
/** @import { Sighting } from "./sightings.js" */

const MOST_RETRACED = 100; // choices; what lies further back is news only by the rules' own texts

/** As far back towards a mark as play is retraced. @param {History} history @param {Mark} since */
export function recent(history, since) {
  const [, furthest] = [since, after(history.steps.length - MOST_RETRACED)].sort(order);
  return [furthest, history.mark].sort(order)[0];
}

/** The rules' narration, and what the seat saw that it leaves out. @param {History} history @param {number} seat @param {Mark} since */
export function news(history, seat, since) {
  const first = recent(history, since);
  const texts = history.events(since, first).flatMap(({ texts }) => texts[seat] || []);
  return [...texts, ...newsOf(history, history.moments(first), seat, !order(first, START))];
}

/** All the news from the start. It is retraced in parts, which end where the seat had the table before it.
 * @param {History} history @param {number} seat */
export function story(history, seat) {
  const cuts = [START];
  for (const [number, step] of history.steps.entries())
    if (number - cuts[cuts.length - 1][0] >= MOST_RETRACED * (step.seat === seat ? 1 : 2)) cuts.push(after(number));
  return cuts.flatMap((since, at) => newsOf(history, history.moments(since, cuts[at + 1]), seat, !at));
}

/** @param {History} history @param {Moment[]} moments @param {number} seat @param {boolean} fromStart */
function newsOf({ game, setup }, moments, seat, fromStart) {
  const { narrates, names_cards } = game.pack.relevance;
  const [account, stop] = [new Account(game, moments, seat), moments.length];
  // Of setting up, only what the table will not show is news.
  const start = fromStart ? (moments.findIndex(({ words }) => words) + stop) % stop : 0;
  const passedOver = moments.every((_, at) => !account.text(at)) && moments.some((moment) => openChoice(moment, seat));
  if (!narrates || (passedOver && account.seen.some((each) => each.length)))
    return [...withTexts(account, start + 1, start + 1, true), ...account.inFull(start + 1)];
  return withTexts(account, stop, setup.seats.length > 1 && !names_cards ? start : stop);
}

/** The rules' texts, and the choices that none tells of. After `start`, every move is told too.
 * @param {Account} account @param {number} stop @param {number} start */
function withTexts(account, stop, start, everyChoice = false) {
  const { moments, seat } = account;
  const lines = [];
  let [cards, told] = [/** @type {Sighting[]} */ ([]), start];
  for (const [at, moment] of moments.slice(0, stop).entries()) {
    const [overlooked, revealed] = account.overlooked(at, at <= start);
    cards.push(...overlooked);
    const isTold = everyChoice || moment.bare || moments[at + 1]?.event?.refusal;
    const chosen = (isTold && openChoice(moment, seat)) || unaskedChoice(moment, seat);
    const said = [...revealed, account.text(at), chosen].filter(Boolean);
    // A split at a choice that the seat does not hear of would tell of it.
    if (said.length || moment.words?.[seat] || at === stop - 1) {
      lines.push(...account.moves(cards), ...(at > told ? account.cardMoves(told, at) : []), ...said);
      [cards, told] = [[], Math.max(told, at)];
    }
  }
  return lines;
}

/** As far as the seat can tell. @param {History} history @param {number} seat @param {Mark} since */
export const othersActed = (history, seat, since) =>
  (history.discreet && history.rota.hasMoved(since)) ||
  history.moments(recent(history, since)).some(({ cells, event, words }) => {
    if (!event || history.game.read(cells, "SEAT") + 1 === seat) return false;
    return (event.kind === "began" && !(event.dark & eyesOf(seat))) || event.texts[seat] || words?.[seat];
  });

/** What the seat has learnt that an onlooker has not.
 * @param {History} history @param {number} seat @param {Mark} since @param {Mark} until */
export function privateNews(history, seat, since, until) {
  const told = history
    .events(since, until)
    .flatMap(({ texts }) => (texts[seat] && texts[seat] !== texts[0] ? texts[seat] : []));
  const moments = history.moments([recent(history, since), until].sort(order)[0], until);
  return [...confidences(new Account(history.game, moments, seat), new Account(history.game, moments, 0)), ...told];
}

/** What everyone may read as the device is passed. @param {History} history @param {Visit} visit */
export function cover(history, { seat, since, until }) {
  const [first] = [recent(history, since), until].sort(order);
  return { seat, news: newsOf(history, history.moments(first, until), 0, !order(first, START)) };
}

/** Of a game that is over. @param {History} history @param {number} seat */
export function verdict({ game, state: { cells }, setup, people }, seat) {
  const { teams, scored, at } = game.pack;
  const [seats, you] = [setup.seats.map((_, number) => number + 1), people.length === 1 ? seat : 0];
  const winners = seats.filter((each) => game.read(cells, "WINNERS") & eyesOf(each));
  const names = winners.map((winner) => (winner === you ? "you" : `Player ${winner}`));
  const together = inAList(names);
  const [everyone, winning] = [seats[1] ? "You all" : "You", teams.filter((_, number) => winners.includes(number + 1))];
  let said = `${together} ${names[1] ? "share the win" : "wins"}.`;
  if (game.read(cells, "DRAWN")) said = "It is a draw.";
  else if (!names.length) said = `${everyone} lose.`;
  else if (together === "you") said = "You win!";
  else if (names.length === seats.length) said = `${everyone} win!`;
  else if (winning.length === 1) said = `Team ${spaced(winning[0])} wins: ${together}.`;
  const sides = teams.length ? teams.map(spaced) : seats.map((each) => `Player ${each}`);
  const scores = scored ? sides.map((name, number) => ({ name, score: Number(cells[at.SCORES + number]) })) : [];
  return { words: capital(said), won: winners.includes(you), scores };
}
