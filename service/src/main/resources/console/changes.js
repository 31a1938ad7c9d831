// A list of changes, newest first, that keeps a bounded number of them.

import { badge, code, h, muted } from './dom.js';
import { plural, time, word } from './format.js';

const KEPT_CHANGES = 200;
const KEPT_CELLS = 10000;
const TONES = { insert: 'good', update: 'warn', delete: 'bad' };

/** A value is text that the service has written, so no number is ever rounded here. */
export function value({ text, absent, bytes, characters }) {
  if (absent) return h('i', {}, absent === 'ABSENT_NULL' ? 'NULL' : word(absent));
  const size = bytes ? plural(bytes, 'byte') : characters && plural(characters, 'character');
  return [size && h('i', {}, `${size}, beginning `), text === '' ? h('i', {}, 'empty') : h('bdi', {}, text)];
}

function cell({ name, key, changed, before, after }) {
  return h('div', { class: changed ? 'cell changed' : 'cell' },
    h('dt', { class: key && 'key' }, name),
    h('dd', {}, changed
      ? [before && [h('del', {}, value(before)), muted(' → ')], h('ins', {}, value(after))]
      : value(after ?? before)));
}

/** The key of a change as the history view takes it, if it is there whole. A text field would drop a line break, and find another row. */
export function keyOf(change) {
  const parts = change.cells.filter(each => each.key).map(({ name, before, after }) => [name, after ?? before]);
  const whole = parts.length > 0 && parts.every(([, { text, absent, bytes, characters }]) => !absent && !bytes && !characters && !/[\r\n]/.test(text));
  return whole && new Map(parts.map(([name, { text }]) => [name, text]));
}

/** The action makes a button for a change, or false. */
export function changeList(action) {
  const element = h('ol', { class: 'card changes' });
  const item = change => h('li', { class: word(change.operation) },
    h('div', { class: 'what' },
      h('div', {}, badge(TONES[word(change.operation)] ?? 'plain', word(change.operation)), h('strong', {}, change.table)),
      h('time', { datetime: change.time, title: `LSN ${change.lsn}` }, code(time(change.time)))),
    h('dl', {}, change.cells.map(cell)),
    action(change));
  const widths = [];
  let total = 0;
  return {
    element,
    total: () => total,
    isCut: () => total > widths.length,
    summary: () => plural(total, 'change') + (total > widths.length ? `, newest ${widths.length} shown` : ''),

    /** Of a large batch the service sends only the newest. Older changes then go, so that the list has no hole. */
    add({ count, changes }) {
      total += count;
      element.prepend(...changes.map(item).reverse());
      widths.unshift(...changes.map(change => change.cells.length).reverse());
      const kept = count > changes.length ? changes.length : KEPT_CHANGES;
      while (widths.length > kept || widths.reduce((sum, width) => sum + width, 0) > KEPT_CELLS) {
        widths.pop();
        element.lastChild.remove();
      }
    },
  };
}
