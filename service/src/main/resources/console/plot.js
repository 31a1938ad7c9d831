// A line over time. The pointer or the arrow keys pick the point that the caption reads out.

import { fill, h, muted, svg } from './dom.js';
import { clock } from './format.js';

const SIZE = 1000;
const LEAST_MILLIS = 30000;

/** The least of 1, 2, 5, 10, 20 and so on that holds the value. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return [1, 2, 5, 10].map(step => step * power).find(top => top >= value);
}

/** Returns the element, and a function that draws [milliseconds, value] pairs in it. A null value leaves a gap. */
export function plot(title, tone, format, unit) {
  const [area, line, mark] = ['area', 'line', 'mark'].map(name => svg('path', { class: name }));
  const [reading, values, times] = ['reading', 'values', 'times'].map(name => h('div', { class: name }));
  let points = [];
  let picked;
  let x;

  function pick(index) {
    picked = index === undefined ? undefined : Math.max(0, Math.min(points.length - 1, index));
    const [time, value] = points[picked ?? points.length - 1] ?? [];
    const known = Number.isFinite(value);
    fill(reading, h('strong', {}, known ? format(value) : '–'), ' ',
      muted(time ? `${known ? unit : 'nothing to measure'} at ${clock(time)} UTC` : 'waiting for the first sample'));
    mark.setAttribute('d', picked === undefined || !time ? '' : `M${x(time)} 0V${SIZE}`);
  }

  function point(event) {
    const box = event.currentTarget.getBoundingClientRect();
    const distances = points.map(([time]) => Math.abs(x(time) - SIZE * (event.clientX - box.left) / box.width));
    pick(distances.indexOf(Math.min(...distances)));
  }

  function step(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) pick((picked ?? points.length - 1) + by);
  }

  function draw(fresh) {
    points = fresh;
    const end = points.at(-1)?.[0] ?? Date.now();
    const span = Math.max(LEAST_MILLIS, end - (points[0]?.[0] ?? end));
    const top = ceiling(Math.max(0, ...points.map(([, value]) => value)));
    x = time => SIZE * (1 - (end - time) / span);
    const runs = [[]];
    for (const [time, value] of points) {
      if (value === null) runs.push([]);
      else runs.at(-1).push([x(time), SIZE * (1 - value / top)]);
    }
    const drawn = runs.filter(run => run.length);
    line.setAttribute('d', drawn.map(run => `M${run.join('L')}h0`).join(''));
    area.setAttribute('d', drawn.map(run => `M${run[0][0]} ${SIZE}L${run.join('L')}V${SIZE}Z`).join(''));
    fill(values, [top, top / 2, 0].map(value => h('span', {}, format(value))));
    fill(times, [end - span, end - span / 2, end].map(time => h('span', {}, clock(time))));
    pick(picked);
  }

  const element = h('figure', { class: `card plot ${tone}`, tabindex: 0, keydown: step, blur: () => pick() },
    h('figcaption', {}, h('h3', {}, title), reading),
    values,
    svg('svg', {
      viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none', 'aria-hidden': 'true',
      pointermove: point, pointerleave: () => pick(),
    }, svg('path', { class: 'rule', d: [0, SIZE / 2, SIZE].map(y => `M0 ${y}H${SIZE}`).join('') }), area, line, mark),
    times);
  draw([]);
  return [element, draw];
}
