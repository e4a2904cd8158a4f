// Keep games in the browser, and hand one over as a file.

import { button, dialog, h } from "./dom.js";

export class Shelf {
  /** @param {Pack} pack */
  constructor({ title, settings }) {
    this.prefix = `etch ${JSON.stringify(settings.served ? location.pathname : title)} `;
    this.works = this.write("trial", "");
  }

  /** False if the browser refuses. @param {string} name @param {string} text */
  write(name, text) {
    try {
      localStorage.setItem(this.prefix + name, text);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {string} name @param {Save} save */
  keep(name, save) {
    this.works = this.write(name, JSON.stringify(save)) && this.write("open", name);
  }

  /** Newest first. A game's name is the time at which it began. @returns {{name: string, save: Save, isOpen: boolean}[]} */
  games() {
    try {
      const names = Object.keys(localStorage).flatMap((key) =>
        key.startsWith(this.prefix) ? key.slice(this.prefix.length) : [],
      );
      const read = (/** @type {string} */ name) => localStorage.getItem(this.prefix + name) ?? "";
      const kept = names.filter(Number).sort().reverse();
      return kept.map((name) => ({ name, save: JSON.parse(read(name)), isOpen: name === read("open") }));
    } catch {
      return [];
    }
  }
}

export const CANNOT_KEEP =
  "This browser does not let the page store anything, so a reload would lose your game. You can still send it as a file.";

/** @param {string} title @param {string} name @param {Save} save */
export function send(title, name, save) {
  const text = `${JSON.stringify(save)}\n`;
  const stem = (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["game"]).join("_").slice(0, 40);
  const file = `${stem}-${new Date(Number(name)).toISOString().slice(0, 19).replace(/\D/g, "")}.etchsave`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const link = h("a", { href, download: file });
  link.click();
  const contents = "It holds the choices, undos and comments of this game, and nothing about you.";
  const asText = h("textarea", { readonly: true, rows: 5, "aria-label": "The game as text" }, text);
  dialog(
    "Send this game",
    h("p", "Your browser is saving ", h("b", file), `. Send that file to the designer. ${contents}`),
    button("Save it again", () => link.click()),
    h("details", h("summary", "No file? Send this text instead"), asText),
  );
}
