// Open the page: unpack the game, and show the start screen or the game that was under way.

import { Game } from "../play/game.js";
import { bytesOf } from "../play/machine.js";
import { blankSave, Session } from "../play/session.js";
import { Painter } from "./cards.js";
import { button, byId, h } from "./dom.js";
import { Shelf, send } from "./saves.js";
import { startScreen } from "./start.js";
import { Table } from "./table.js";
import { Helper } from "./workers.js";

const POLL = 700; // milliseconds between two looks for the designer's edits

async function open() {
  const zipped = new Blob([bytesOf(byId("contents").textContent ?? "")]).stream();
  /** @type {Pack} */
  const pack = await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json();
  const [game, shelf, { settings }] = [await Game.of(pack), new Shelf(pack), pack];
  const house = { painter: new Painter(pack), shelf, thinker: new Helper(pack), previewer: new Helper(pack), leave };

  function leave() {
    shelf.write("open", "");
    byId("app").replaceChildren(startScreen(pack, shelf, play));
  }

  /** @param {string} name @param {Setup & Partial<Save>} save */
  function play(name, save) {
    try {
      const table = new Table(new Session(game, save), name, house);
      if (save.published && save.published !== settings.version) table.notices.push(...settings.edits);
      if (table.session.whole && !table.session.history.stopped)
        table.notices.push("The game stops here, where the next choice no longer fits the rules.");
      table.playOn();
    } catch (error) {
      const words = `Play cannot go on: ${/** @type {Error} */ (error).message}. This is a fault in the game, not yours.`;
      const actions = [
        button("Send this game", () => send(pack.title, name, blankSave(pack, save))),
        " ",
        button("New game", leave),
      ];
      byId("app").replaceChildren(
        h("main.sheet.fault", h("h1", "The game cannot start"), h("p.alarm", words), actions),
      );
    }
  }

  const underWay = shelf
    .games()
    .find(({ save, isOpen }) => isOpen && (settings.served || save.published === settings.version));
  if (underWay) play(underWay.name, underWay.save);
  else leave();
  if (settings.served) followEdits(settings.version);
}

/** The page of a new version plays the same choices again. @param {string} version */
function followEdits(version) {
  const banner = document.body.appendChild(h("pre.banner", { role: "alert", hidden: true }));
  setInterval(async () => {
    const stopped = { version, faults: "Etch has stopped, so edits no longer reach this page." };
    const now = await fetch("status")
      .then((reply) => reply.json())
      .catch(() => stopped);
    if (now.version !== version) location.reload();
    if (banner.textContent !== now.faults) Object.assign(banner, { textContent: now.faults, hidden: !now.faults });
  }, POLL);
}

open().catch((error) =>
  byId("app").replaceChildren(h("p.sheet", `This browser cannot run the game. Try a newer one. (${error})`)),
);
