// Fold the answers that differ only in which of several identical copies they are about. See session/folding.py.

import { preview } from "./foresight.js";
import { grouped, textOf, unnumbered } from "./phrases.js";
import { MOST_PREVIEWED } from "./previews.js";

/** @import { Game } from "./game.js" */

/** @param {Phrase} words */
const numbersIn = (words) => words.filter(({ kind }) => kind === "copy");

/** @param {Choice} choice */
const idOf = (choice) => choice.card?.id ?? "";

/** All that sets a card apart from its copies. @param {Card} card */
export const likeness = (card) => JSON.stringify({ ...card, key: "", token: "" });

/** The entries of the menu, each with the answers that it stands for, and the numbers that copies still need.
 * @param {Game} game @param {Cells} cells @param {Question} question @param {View} view */
export function folded(game, cells, question, view) {
  const loose = question.numbered.size ? looseCopies(view, question) : new Map();
  /** @param {Choice} choice */
  const hasOwnNumber = ({ card, subject, label }) =>
    card?.key === subject && question.numbered.has(card.token) && numbersIn(label).length === 1;
  const entries = grouped(question.choices, (choice) => {
    if (!choice.card || !loose.has(choice.card.key) || !hasOwnNumber(choice)) return choice;
    const { shown = [], gone = [] } = question.choices.length <= MOST_PREVIEWED ? preview(game, cells, choice) : {};
    const [place, outcome] = [loose.get(choice.card.key), [shown.map(textOf), gone.map(textOf)]];
    return JSON.stringify([textOf(unnumbered(choice.label)), place, likeness(choice.card), outcome]);
  }).map((alike) => ({ ...alike[0], alike }));
  // A card keeps its numbers if an entry or a refusal still has to tell its copies apart.
  const needed = new Set(question.refusals.map(({ choice }) => idOf(choice)));
  for (const namesakes of grouped(entries, ({ label }) => textOf(unnumbered(label))))
    for (const entry of namesakes)
      if (namesakes[1] || numbersIn(entry.label)[1] || !loose.has(entry.subject)) needed.add(idOf(entry));
  const free = entries.filter((entry) => !needed.has(idOf(entry)));
  const plain = free.filter(hasOwnNumber);
  for (const entry of plain) entry.label = unnumbered(entry.label);
  const stillNumbered = free.some(({ label }) => numbersIn(label).length);
  const dropped = stillNumbered ? [] : plain.map(({ card }) => `${card?.type}:${card?.id}`);
  const numbered = new Map([...question.numbered].filter(([token]) => !dropped.includes(token.split("~")[0])));
  return { entries, numbered };
}

/** The zone of each copy that has no place in an order, no hidden counter, and no mention.
 * @param {View} view @param {Question} question @returns {Map<string | null, number>} */
function looseCopies(view, question) {
  const seen = view.zones.flatMap(({ lying, shape }, at) =>
    lying.flatMap(({ card }) => (card ? { card, shape, at } : [])),
  );
  const pointedAt = new Set([...view.counters, ...seen.flatMap(({ card }) => card.counters)].map(({ token }) => token));
  const inPrompt = new Set(numbersIn(question.prompt).map(({ key }) => key?.split("~")[0]));
  return new Map(
    seen
      .filter(
        ({ card, shape }) => shape === "zone" && !pointedAt.has(`${card.type}:${card.id}`) && !inPrompt.has(card.id),
      )
      .filter(({ card }) => card.counters.every(({ text }) => text !== "?"))
      .map(({ card, at }) => [card.key, at]),
  );
}
