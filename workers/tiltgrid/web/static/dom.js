// Builds elements. A string only ever becomes a text node.

// `selector` is like "button.primary". Properties with a hyphen are set as attributes.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

// Leaves out false, null, undefined and "".
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const drawn = new WeakMap();

// Draws only when `data` has changed, so that polling takes no button from under a pointer.
export function redraw(element, data, draw) {
  const state = JSON.stringify(data);
  if (drawn.get(element) !== state) fill(element, draw(data));
  drawn.set(element, state);
}

export function button(selector, onclick, ...children) {
  return h(`button${selector}`, { type: "button", onclick }, children);
}

export function table(captions, body) {
  const heads = captions.map((caption) => h("th", { scope: "col" }, caption));
  return h("table.list", h("thead", h("tr", heads)), body);
}

export function empty(title, advice) {
  return h(".empty", h("strong", title), advice && h("p", advice));
}
