// Ask a bot for its answer, through the entries that bots/searcher.py calls.

import { PlayFault } from "./game.js";
import { FAULTED, Machine, mix, NOTHING } from "./machine.js";

export class Bots {
  /** @param {Pack} pack */
  static async of(pack) {
    return new Bots(pack, await Machine.of(pack, pack.bots.module));
  }

  /** @param {Pack} pack @param {Machine} machine */
  constructor(pack, machine) {
    this.pack = pack;
    this.machine = machine;
  }

  /** @param {Position} position @param {string} bot @param {number} gameSeed */
  decide({ opening, cells, answered, menu }, bot, gameSeed) {
    const [{ machine, pack }, { at, bots }] = [this, this.pack];
    const seed = mix(mix(BigInt(gameSeed), 0n), BigInt(bots.stream));
    if (bot === "random")
      return menu[Number(((mix(seed + cells[at.CHOICES] + 1n, 0n) % 2n ** 32n) * BigInt(menu.length)) >> 32n)];
    if (bots.diary) {
      machine.ready(bots.diary).load(opening);
      for (const answer of [NOTHING, ...answered.map((each) => each.answer)]) machine.call("run", [answer]);
    }
    const { scratch } = machine;
    scratch[at.MENU_SIZE] = BigInt(menu.length);
    scratch.set(menu, at.MENU);
    for (const [place, { site, answer }] of answered.slice(-bots.lately.size).entries())
      [scratch[bots.lately.sites + place], scratch[bots.lately.answers + place]] = [BigInt(site), answer];
    const asked = answered.filter(({ seat }) => seat === Number(cells[at.SEAT]) + 1).length;
    /** @param {string} name @param {(number | bigint)[]} words */
    const call = (name, ...words) => {
      machine.load(cells);
      const result = machine.call(name, [...words, asked]);
      if (result === FAULTED) throw new PlayFault(pack, machine);
      return result;
    };
    call(bots.watch);
    return call(bots.decide, bots.names.indexOf(bot), seed);
  }
}
