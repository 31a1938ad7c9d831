// The only way in which the console makes elements. A child that is not a node becomes a text node, never markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Arrays are flattened, and false, undefined and empty text are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child !== false && child !== undefined && child !== ''));
  return element;
}

/** An attribute whose value is a function is an event listener. */
export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const badge = (tone, text) => h('span', { class: `badge ${tone}` }, text);

export const muted = (...text) => h('span', { class: 'muted' }, text);

export const code = text => h('code', {}, text);

export const field = (label, control) => h('label', {}, h('span', {}, label), control);

export const options = (names, chosen) => names.map(name => h('option', { value: name, selected: name === chosen }, name));

export const heading = (title, note) => h('div', { class: 'heading' }, h('h2', {}, title), note && muted(note));

export const empty = (title, advice) => h('div', { class: 'empty' }, h('strong', {}, title), h('p', {}, advice));

export const notice = (tone, ...text) => h('p', { class: `notice ${tone}` }, text);

export const failure = error =>
  h('p', { class: 'notice bad', role: 'alert' }, error.reason && [code(error.reason), ' '], error.message);

export const facts = pairs =>
  h('dl', {}, pairs.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));

export const grid = (titles, rows) =>
  h('div', { class: 'card scrolls' }, h('table', {},
    h('thead', {}, h('tr', {}, titles.map(title => h('th', { scope: 'col' }, title)))),
    h('tbody', {}, rows.map(cells => h('tr', {}, cells.map(cell => h('td', {}, cell)))))));

/** A form that is never sent by the browser, so nothing typed into it reaches a URL. */
export const form = (attributes, action, ...children) =>
  h('form', { ...attributes, submit: event => { event.preventDefault(); action(); } }, children);
