// Anyone who can write to storage chooses the names shown here, so they only ever become text nodes.

/** Control characters, and those that reorder or hide text, which could disguise a name. */
const INVISIBLE = /[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\ufeff]/gu;

const UNITS = [['d', 86400], ['h', 3600], ['min', 60], ['s', 1], ['ms', 0.001]];

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function visible(text) {
  return text.replace(INVISIBLE, (character) =>
    `⟨U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`);
}

/** A location, with its container and account set back so that the path stands out. */
export function path(location) {
  const [, root, rest] = visible(location).match(/^(abfss:\/\/[^/]*\/)(.*)$/);
  return element('span', 'path', element('span', rest && 'quiet', root), rest);
}

export function number(value) {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ['s', 1];
  return `${number(seconds / size)} ${unit}`;
}

/** How long before `now` a time was. Both are the server's, so the browser's clock does not matter. */
export function ago(time, now) {
  const seconds = (Date.parse(now) - Date.parse(time)) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  const node = element('time', '', size >= 1 ? `${Math.floor(seconds / size)} ${unit} ago` : 'just now');
  node.dateTime = time;
  node.title = new Date(time).toLocaleString();
  return node;
}
