// Times, durations and counts as the console shows them. Row values never pass through here.

const UNITS = [['d', 86400], ['h', 3600], ['min', 60], ['s', 1]];
const TYPED_TIME = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[t ]+(\d\d?):(\d\d)(?::(\d\d)(\.\d{1,9})?)?)? *(z|utc|[+-]\d\d:\d\d)?$/i;

export const count = number => number.toLocaleString('en-US', { maximumFractionDigits: number < 10 ? 1 : 0 });

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

/** In UTC, to the millisecond. */
export const time = instant => new Date(instant).toISOString().replace('T', ' ').replace('Z', '');

export const clock = instant => time(instant).slice(11, 19);

export function duration(seconds) {
  if (seconds < 59.5) return `${count(seconds)} s`;
  const whole = Math.round(seconds);
  const first = UNITS.findIndex(([, size]) => whole >= size);
  const [[large, largeSize], [small, smallSize]] = UNITS.slice(first);
  const rest = Math.floor(whole % largeSize / smallSize);
  return `${Math.floor(whole / largeSize)} ${large}` + (rest ? ` ${rest} ${small}` : '');
}

/** Reads a typed time, which is in UTC unless it has an offset. Returns undefined for a blank. */
export function parseTime(typed) {
  if (!typed.trim()) return undefined;
  const [, year, month, day, hour, minute, second, fraction = '', zone = ''] = TYPED_TIME.exec(typed.trim()) ?? [];
  const two = (digits = '') => digits.padStart(2, '0');
  const local = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) {
    throw new Error(`"${typed}" is not a time. Write it as 2027-01-02 15:04:05.`);
  }
  return local + fraction + (/\d/.test(zone) ? zone : 'Z');
}

export function type({ type, length, precision, scale }) {
  if (/char$|binary$/.test(type)) return `${type}(${length < 0 ? 'max' : length})`;
  if (type === 'decimal' || type === 'numeric') return `${type}(${precision}, ${scale})`;
  return ['time', 'datetime2', 'datetimeoffset'].includes(type) ? `${type}(${scale})` : type;
}

/** The last word of an enum constant, such as OPERATION_INSERT. */
export const word = constant => constant.split('_').pop().toLowerCase();
