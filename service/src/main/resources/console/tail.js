// Follows a source's changes. Pausing stops reading, so the service waits and nothing is missed.

import { call, lines, pause } from './api.js';
import { changeList, keyOf } from './changes.js';
import { badge, empty, failure, field, fill, form, h, muted, notice, options } from './dom.js';
import { health } from './overview.js';
import { noTables } from './tables.js';

const RESUMABLE = ['HANDOVER', 'UNREACHABLE', 'SOURCE_UNAVAILABLE', 'SOURCE_BEHIND'];

/** Leaves the page time to draw between batches. */
const BREATH_MILLIS = 50;

export async function tail(main, { source, table, signal, openHistory }) {
  const names = (await call('tables', { source }, signal)).tables.map(each => each.schema.qualifiedName);
  if (!names.length) return fill(main, noTables(source));
  const chosen = h('select', { id: 'table', change: follow }, h('option', { value: '' }, 'All tables'), options(names, table));
  const from = h('select', { id: 'from', change: follow },
    h('option', { value: 'now' }, 'Now'), h('option', { value: 'earliest' }, 'Earliest retained'));
  const predicate = h('input', { id: 'predicate', placeholder: 'Region == "EU"', spellcheck: 'false' });
  const toggle = h('button', { id: 'pause', type: 'button', click: () => setPaused(!paused) });
  const [state, tally, trouble, output] = [h('span', { id: 'state', role: 'status' }), muted(), h('div'), h('div')];
  let running = new AbortController();
  let paused;
  let label;

  function setPaused(value) {
    paused = value;
    fill(toggle, paused ? 'Resume' : 'Pause');
    report(label);
  }

  function report(latest) {
    label = latest;
    const [tone, text] = paused && !toggle.disabled ? ['plain', 'paused'] : label;
    if (state.textContent !== text) fill(state, badge(tone, text));
  }

  function historyButton(change) {
    const key = keyOf(change);
    return key && h('button', { class: 'quiet', click: () => openHistory(change.table, key) }, 'History');
  }

  async function follow() {
    running.abort();
    running = new AbortController();
    const stop = AbortSignal.any([signal, running.signal]);
    const list = changeList(historyButton);
    const waiting = empty('Waiting for changes', 'A change appears once it has committed and the capture job has read it.');
    const request = { source, tables: [{ table: chosen.value || '*', predicate: predicate.value }], start: { [from.value]: {} } };
    toggle.disabled = false;
    label = ['plain', 'connecting'];
    setPaused(false);
    fill(tally);
    fill(trouble);
    fill(output, waiting, list.element);

    function take(line) {
      list.add(line);
      if (list.total()) waiting.remove();
      if (line.position) request.start = { position: line.position };
      const sick = line.status.problem || line.status.capture.endsWith('STALLED');
      fill(trouble, Boolean(sick) && notice('warn', health(line.status).meaning));
      fill(tally, list.summary());
      report(line.caughtUp ? ['good', 'live'] : ['warn', 'catching up']);
    }

    for (; !stop.aborted; await pause()) {
      try {
        for await (const line of lines('tail', request, stop)) {
          while (paused && !stop.aborted) await pause(BREATH_MILLIS);
          stop.throwIfAborted();
          take(line);
          await pause(BREATH_MILLIS);
        }
      } catch (error) {
        if (stop.aborted) return;
        fill(trouble, failure(error));
        if (!RESUMABLE.includes(error.reason)) {
          waiting.remove();
          toggle.disabled = true;
          return report(['bad', 'stopped']);
        }
        report(['warn', 'reconnecting']);
      }
    }
  }

  fill(main,
    form({ class: 'toolbar' }, follow,
      field('Table', chosen), field('From', from), field('Only rows where', predicate),
      h('button', { class: 'primary' }, 'Restart'), toggle,
      h('div', { class: 'status' }, tally, state)),
    trouble, output);
  follow();
}
