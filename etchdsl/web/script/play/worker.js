// Do the slow work away from the page: the bots' search, and previews. The first message is the pack.

import { Bots } from "./bots.js";
import { Game } from "./game.js";
import { compared } from "./previews.js";

/** @type {Pack} */
let pack;
/** @type {Promise<Bots> | undefined} */
let bots;
/** @type {Promise<Game> | undefined} */
let game;

export const jobs = {
  /** @param {Parameters<Bots["decide"]>} given */
  async decide(...given) {
    bots ??= Bots.of(pack);
    return (await bots).decide(...given);
  },
  /** @param {Cells} cells @param {Choice[]} entries @param {number} answers */
  async preview(cells, entries, answers) {
    game ??= Game.of(pack);
    return compared(await game, cells, entries, answers);
  },
};

self.onmessage = async ({ data }) => {
  if (!pack) {
    pack = data;
    return;
  }
  try {
    postMessage({ result: await Reflect.apply(Reflect.get(jobs, data.job), null, data.given) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
