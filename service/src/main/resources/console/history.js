// One row's changes, what the answer covers, and the row as of a time.

import { call, lines } from './api.js';
import { changeList, value } from './changes.js';
import { badge, code, empty, facts, failure, field, fill, form, grid, h, heading, muted, notice, options } from './dom.js';
import { parseTime, plural, time, type, word } from './format.js';

const timeInput = (id, placeholder) => h('input', { id, placeholder, class: 'time', spellcheck: 'false' });

function spanRow(span) {
  return [
    span.archived ? 'Archive' : 'Change tables',
    ...[span.from, span.to].map(point => point?.time ? code(time(point.time)) : muted('unknown')),
    span.operations.map(word).join(', '),
    [
      span.columns.join(', '),
      span.onlyChangedColumns && muted(' (updates keep changed columns only)'),
      span.leftOutColumns.length > 0 && muted(` (left out: ${span.leftOutColumns.join(', ')})`),
    ],
    span.gapBefore ? [badge('bad', 'gap'), ' ', span.gapBefore] : muted('none'),
  ];
}

const tooLarge = limit =>
  limit > 0 && notice('warn', `Values past ${plural(limit, 'byte')} in one change are shown as unavailable.`);

function coverage({ spans, complete, changedByColumn, erasedThrough, largeValueLimit }) {
  return [
    heading('Coverage', 'Outside these spans, nothing is known'),
    !complete && notice('warn', 'This history is incomplete: the spans do not hold every operation and column over the whole range.'),
    tooLarge(largeValueLimit),
    erasedThrough && notice('warn', `This row's history up to ${time(erasedThrough)} UTC was erased.`),
    changedByColumn && notice('plain', `Column ${changedByColumn} says who made each change.`),
    spans.length > 0 && grid(['Kept in', 'From (UTC)', 'To (UTC)', 'Operations', 'Columns', 'Gap before'], spans.map(spanRow)),
  ];
}

function rowAsOf({ state, whyUnknown, cells }) {
  if (word(state) === 'present') {
    return h('div', { class: 'card padded values' }, facts(cells.map(cell => [cell.name, value(cell.after)])));
  }
  return word(state) === 'absent' ? notice('plain', 'The row did not exist at that time.') : notice('warn', `Unknown. ${whyUnknown}`);
}

export async function history(main, { source, table, key, signal }) {
  const schemas = (await call('tables', { source }, signal)).tables.map(each => each.schema).filter(schema => schema.key.length);
  if (!schemas.length) {
    return fill(main, empty('No table with a key', `Row history needs a captured table of ${source} whose key you are granted.`));
  }
  const chosen = h('select', { id: 'table', change: () => askForKey() }, options(schemas.map(each => each.qualifiedName), table));
  const [from, until, asOf] = [timeInput('from', 'earliest'), timeInput('until', 'now'), timeInput('as-of', 'optional')];
  const [keyFields, output] = [h('div', { class: 'inline' }), h('div')];
  let inputs;
  let running = new AbortController();

  function askForKey(given) {
    running.abort();
    const schema = schemas[chosen.selectedIndex];
    inputs = schema.key.map(index => schema.columns[index]).map(column => [
      column.name,
      h('input', { class: 'key', placeholder: type(column), value: given?.get(column.name), spellcheck: 'false' }),
    ]);
    fill(keyFields, inputs.map(([name, input]) => field(name, input)));
    fill(output, empty('When did this change?', 'Give the key of a row to see each change to it, with the old and new values.'));
  }

  async function look() {
    running.abort();
    running = new AbortController();
    const stop = AbortSignal.any([signal, running.signal]);
    const row = { source, table: chosen.value, key: inputs.map(([column, input]) => ({ column, value: input.value })) };
    const [then, title, covered] = [h('div', { id: 'then' }), h('div'), h('div', { id: 'coverage' })];

    async function lookAsOf() {
      const instant = parseTime(asOf.value);
      if (!instant) return;
      const answer = await call('as-of', { ...row, time: instant }, stop);
      fill(then, heading(`As of ${time(instant)} UTC`), rowAsOf(answer), tooLarge(answer.largeValueLimit));
    }

    const showAsOf = () => lookAsOf().catch(error => stop.aborted || fill(then, failure(error)));
    const list = changeList(change =>
      h('button', { class: 'quiet', click: () => { asOf.value = time(change.time); showAsOf(); } }, 'Row then'));
    fill(title, heading('Changes', 'Reading…'));
    fill(output, then, title, list.element, covered);
    try {
      for await (const line of lines('history', { ...row, from: parseTime(from.value), until: parseTime(until.value) }, stop)) {
        if (line.coverage) fill(covered, coverage(line.coverage));
        else list.add(line);
      }
      if (!covered.hasChildNodes()) throw new Error('The answer was cut short. Ask again.');
      fill(title,
        heading('Changes', list.summary() + (list.isCut() ? ': set Until to see earlier ones' : '')),
        !list.total() && empty('No changes', 'No change of this row is known. The coverage below says what was searched.'));
      showAsOf();
    } catch (error) {
      if (!stop.aborted) fill(title, failure(error));
    }
  }

  fill(main,
    form({ class: 'toolbar' }, look,
      field('Table', chosen), keyFields, field('From (UTC)', from), field('Until (UTC)', until), field('Row as of (UTC)', asOf),
      h('button', { class: 'primary' }, 'Look up')),
    output);
  askForKey(key);
  if (key) look();
}
