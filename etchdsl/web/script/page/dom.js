// Build elements. A string always becomes text, never markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Child */

/** Such as `h("p.quiet", { title: "…" }, "words")`. The attributes may be left out. A function among them is a listener.
 * @template {string} S @param {S} selector @param {Child | Record<string, unknown>} [first] @param {Child[]} children */
export function h(selector, first, ...children) {
  const attributes = first?.constructor === Object ? first : {};
  if (attributes !== first) children.unshift(/** @type {Child} */ (first));
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat(4)) if (child) element.append(child instanceof Node ? child : String(child));
  return /** @type {Made<S>} */ (element);
}

/** @param {string} label @param {() => void} click */
export const button = (label, click, classes = "") => h(`button.${classes}`, { type: "button", click }, label);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A copy of what page.html holds ready. @param {string} id */
export const template = (id) =>
  /** @type {HTMLElement} */ (
    document.importNode(/** @type {HTMLTemplateElement} */ (byId(id)).content.children[0], true)
  );

/** @param {ParentNode} parent @param {string} selector */
export const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** Show something over the table, until it is closed. @param {string} title @param {Child[]} children
 * @returns {HTMLDialogElement} */
export function dialog(title, ...children) {
  const close = button("Close", () => box.close());
  const box = h("dialog", { "aria-label": title }, h(".inside", h("header", h("h2", title), close), ...children));
  box.addEventListener("close", () => box.remove());
  box.addEventListener("click", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

/** For a screen reader. @param {string[]} lines */
export function say(lines) {
  byId("voice").textContent = lines.join(" ");
}
