// A source's captured tables, and the schema of one.

import { call } from './api.js';
import { badge, code, empty, facts, fill, grid, h, muted, notice } from './dom.js';
import { plural, time, type } from './format.js';

export const noTables = source =>
  empty('No captured tables', `Source ${source} captures no table that you are granted.`);

function columnRow(schema, column, index) {
  return [
    h('strong', {}, column.name),
    code(type(column)),
    column.nullable ? 'yes' : muted('no'),
    [
      schema.key.includes(index) && badge('accent', schema.key.length > 1 ? `key ${schema.key.indexOf(index) + 1}` : 'key'),
      column.computed && badge('plain', 'computed: CDC records no values'),
      column.dropped && badge('warn', 'dropped'),
      column.problem,
    ],
  ];
}

function detail({ schema, earliest, latest, problem }, link) {
  return [
    h('div', { class: 'heading' },
      h('h2', {}, schema.qualifiedName),
      h('a', { href: link('tail', schema.qualifiedName) }, 'Live tail'),
      schema.key.length > 0 && h('a', { href: link('history', schema.qualifiedName) }, 'Row history')),
    problem && notice('bad', problem),
    schema.allowsPartitionSwitch && notice('warn', 'Rows that a partition switch moves produce no changes.'),
    schema.uncapturedColumns.length > 0 && notice('warn', `Not captured: ${schema.uncapturedColumns.join(', ')}`),
    h('div', { class: 'card padded' }, facts([
      ['Capture instance', schema.captureInstance],
      ['Retained from (UTC)', earliest ? code(time(earliest.time)) : 'Capture has not reached it yet'],
      ['Through (UTC)', latest ? code(time(latest.time)) : '–'],
    ])),
    grid(['Column', 'Type', 'Nullable', 'Notes'], schema.columns.map((column, index) => columnRow(schema, column, index))),
  ];
}

export async function tables(main, { source, table, signal, link }) {
  const all = (await call('tables', { source }, signal)).tables;
  if (!all.length) return fill(main, noTables(source));
  const section = h('section');
  const buttons = all.map(each => h('button', { click: () => choose(each) },
    each.schema.qualifiedName, each.problem ? badge('bad', 'problem') : muted(plural(each.schema.columns.length, 'column'))));

  function choose(chosen) {
    all.forEach((each, index) => { buttons[index].ariaPressed = each === chosen; });
    window.history.replaceState(null, '', link('tables', chosen.schema.qualifiedName));
    fill(section, detail(chosen, link));
  }

  function filter(event) {
    const typed = event.target.value.trim().toLowerCase();
    all.forEach((each, index) => { buttons[index].hidden = !each.schema.qualifiedName.toLowerCase().includes(typed); });
  }

  fill(main, h('div', { class: 'split' },
    h('aside', { class: 'card' },
      h('input', { type: 'search', placeholder: 'Filter tables', 'aria-label': 'Filter tables', input: filter }),
      h('div', {}, buttons)),
    section));
  choose(all.find(each => each.schema.qualifiedName === table) ?? all[0]);
}
