// Play a game with the page's modules, and print what each person is told. Standard input has the pack and the games.

import { readFileSync } from "node:fs";
import { Bots } from "../../etchdsl/web/script/play/bots.js";
import { folded } from "../../etchdsl/web/script/play/folding.js";
import { Game } from "../../etchdsl/web/script/play/game.js";
import { story, verdict } from "../../etchdsl/web/script/play/narration.js";
import { textOf } from "../../etchdsl/web/script/play/phrases.js";
import { compared } from "../../etchdsl/web/script/play/previews.js";
import { Session } from "../../etchdsl/web/script/play/session.js";
import { Viewer } from "../../etchdsl/web/script/play/views.js";

const { pack, plays } = JSON.parse(readFileSync(0, "utf8"));
const [game, bots] = [await Game.of(pack), await Bots.of(pack)];

const counters = (listed) => listed.map(({ name, owner, text }) => [name, owner, text]);

function screenOf(session, previewed) {
  const { history, viewer } = session;
  const change = session.handOver();
  const { cells, question } = history.now;
  const view = new Viewer(game, cells, viewer).view();
  const screen = {
    viewer,
    learnt: change?.learnt ?? null,
    passes: change?.passes.map(({ seat, news }) => [seat, news]) ?? null,
    news: session.catchUp(),
    phases: view.phases,
    zones: view.zones.map(({ lying }) => lying.map(({ card }) => card && [card.key, card.level, counters(card.counters)])),
    counters: counters(view.counters),
    shown: view.shown.map(({ label, text, card }) => [label, card?.key ?? textOf(text)]),
    in_force: view.inForce.map(({ name, text }) => [name, text]),
  };
  if (!question) {
    const { words, won, scores } = verdict(history, viewer);
    const named = Object.fromEntries(scores.map(({ name, score }) => [name, score]));
    return { ...screen, verdict: [words, won, named], story: story(history, viewer) };
  }
  const { entries } = folded(game, cells, question, view);
  const previews = previewed && compared(game, cells, entries, question.choices.length);
  return {
    ...screen,
    prompt: textOf(question.prompt),
    entries: entries.map(({ key, label }) => [key, textOf(label)]),
    refusals: question.refusals.map(({ choice, reason }) => [textOf(choice.label), textOf(reason)]),
    in_a_play: session.isInAPlay,
    previews: previews ? [previews.words, previews.common] : null,
  };
}

const results = plays.map(({ setup, turns }) => {
  const session = new Session(game, setup);
  const screens = turns.map(({ answer, previewed }) => {
    let pauses = session.history.openChoicesOfBots().length;
    while (session.bot) {
      session.answer(bots.decide(session.history.position(), session.bot, setup.seed));
      pauses += session.history.openChoicesOfBots().length;
    }
    const screen = { ...screenOf(session, previewed), pauses };
    const choice = session.history.now.question?.choices.find(({ key }) => key === answer);
    if (answer === "undo") session.undo();
    else if (choice) session.answer(choice.answer);
    return screen;
  });
  return { screens, save: session.save() };
});
console.log(JSON.stringify(results));
