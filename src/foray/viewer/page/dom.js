// Small helpers over the document. Text goes in through `textContent` and text nodes alone, so it is never markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [kind]
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, which keeps a selection and saves a layout.
 * @param {Node} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent === text) return;
  // Changing the text node in place leaves less garbage than replacing it.
  (text && node.firstChild ? node.firstChild : node).textContent = text;
}

/**
 * Fill an element that shows only while it has something to say.
 * @param {string} selector
 * @param {string} text
 */
export function tell(selector, text) {
  Object.assign(find(selector), { textContent: text, hidden: !text });
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * A custom property of the style sheet.
 * @param {string} name
 */
export function themed(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}
