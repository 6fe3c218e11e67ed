// The script of a report. It adds controls to each table that trace.apl writes, and beside a list of changes the whole
// state. It takes text from the page and puts it back only as text.
'use strict';

function add(parent, name, className, text = '') {
  return parent.appendChild(Object.assign(document.createElement(name), {className, textContent: text}));
}

// Left to itself, a browser fills an input again after Back, and tells no script.
function addInput(parent, properties) {
  return Object.assign(add(parent, 'input', ''), {autocomplete: 'off'}, properties);
}

// How far to scroll so that the stretch from `start` to `end` lies between `low` and `high`, or its start does.
const shift = (start, end, low, high) => Math.min(start - low, Math.max(end - high, 0));

// Scrolls one pane, and not the page, until a line shows below the pane's heading.
function reveal(pane, line, heading) {
  const outer = pane.getBoundingClientRect(), inner = line.getBoundingClientRect();
  pane.scrollTop += shift(inner.top, inner.bottom + inner.height, outer.top + heading, outer.top + pane.clientHeight);
}

// Scrolls a pane sideways until the messages of a row show beside its number.
function revealMessages(pane, row) {
  const boxes = [...row.querySelectorAll('svg :is(text, .arrow)')].map(shape => shape.getBoundingClientRect());
  if (boxes.length == 0) return;
  const left = pane.getBoundingClientRect().left, margin = 12;
  const start = Math.min(...boxes.map(box => box.left)), end = Math.max(...boxes.map(box => box.right));
  const label = row.querySelector('svg text')?.getBoundingClientRect() ?? boxes[0];
  const low = left + row.firstChild.offsetWidth + margin, high = left + pane.clientWidth - margin;
  const fits = end - start <= high - low;
  pane.scrollLeft += fits ? shift(start, end, low, high) : shift(label.left, label.right, low, high);
}

// For each name, the rows at which it gets a value, and the values. An input keeps its value only for its own row.
function historiesOf(rows) {
  const histories = new Map();
  const note = (name, ...changes) => (histories.get(name) ?? histories.set(name, []).get(name)).push(...changes);
  rows.forEach((row, place) => {
    for (const {firstChild, lastChild} of row.querySelectorAll('.change')) {
      note(firstChild.textContent, [place, lastChild.textContent]);
    }
    for (const {firstChild, lastChild} of row.querySelectorAll('.input > span')) {
      note(`${firstChild.textContent} (input)`, [place, lastChild.textContent], [place + 1, '']);
    }
  });
  return histories;
}

// Gives the function that shows the state at a row, and marks what differs from that at another.
function statePane(trace, rows) {
  const histories = historiesOf(rows);
  if (histories.size == 0 || rows.length == 1 && !rows[0].matches('.looping')) return () => {};
  const pane = add(add(trace.querySelector('.panes'), 'aside', 'state'), 'div', '');
  const filter = addInput(pane, {type: 'search', placeholder: 'State: filter by name', ariaLabel: 'Filter by name'});
  const nothing = Object.assign(add(pane, 'p', 'remark', 'No name has this in it.'), {hidden: true, role: 'status'});
  const list = add(pane, 'dl', '');
  const entries = [...histories].map(([name, history]) => {
    const line = add(list, 'div', '');
    add(line, 'dt', '', name);
    return {name, history, line, cell: add(line, 'dd', '')};
  });
  filter.oninput = () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const {name, line} of entries) line.hidden = !name.toLowerCase().includes(wanted);
    nothing.hidden = entries.some(({line}) => !line.hidden);
  };
  const valueAt = (history, place) => history.findLast(([since]) => since <= place)?.[1] ?? '';
  return (place, previous) => {
    const culprits = new Set([...rows[place].querySelectorAll('.culprit var')].map(name => name.textContent));
    for (const {name, history, line, cell} of entries) {
      const value = valueAt(history, place);
      if (cell.textContent != value) cell.textContent = value;
      line.classList.toggle('changed', previous >= 0 && value != valueAt(history, previous));
      line.classList.toggle('culprit', culprits.has(name));
    }
    const marked = list.querySelector('.culprit:not([hidden])') ?? list.querySelector('.changed:not([hidden])');
    if (marked) reveal(list, marked, 0);
  };
}

// Makes a trace show the moments of a clock, which counts steps from 0 and on through each round of a loop. Gives the
// last row's position, the last moment, and the function that shows a moment.
function stepper(trace, clock) {
  const rows = [...trace.querySelectorAll('tr.step')], last = rows.length - 1;
  const loop = rows.findIndex(row => row.matches('.looping')), period = rows.length - loop;
  const showState = statePane(trace, rows);
  if (last == 0) return {last, end: 0, show: () => showState(0, -1)};
  const end = loop < 0 ? last : Infinity;
  const placeAt = time => time <= last ? time : loop < 0 ? last : loop + (time - loop) % period;
  const bar = add(trace, 'div', 'controls');
  trace.prepend(bar);
  const buttons = [['first', 'Home', '«'], ['previous', 'ArrowLeft', '‹ Back'], ['next', 'ArrowRight', 'Next ›'],
    ['last', 'End', '»']].map(([name, key, text]) =>
      Object.assign(add(bar, 'button', name, text), {onclick: clock.keys[key], title: name, ariaLabel: name}));
  const slider = addInput(bar, {type: 'range', max: last, ariaLabel: trace.dataset.noun});
  const status = add(bar, 'output', '');
  add(bar, 'span', 'remark', 'keys: ← → Home End');
  const numbers = rows.map(row => row.firstChild.textContent), pane = trace.querySelector('.steps');
  function show(time) {
    const place = placeAt(time), round = Math.floor((time - loop) / period) + 1;
    trace.querySelector('[aria-current]')?.removeAttribute('aria-current');
    rows[place].setAttribute('aria-current', 'step');
    slider.value = place;
    status.textContent = `${trace.dataset.noun} ${numbers[place]} of ${numbers[last]}`
      + (loop >= 0 && place >= loop ? `, round ${round} of the loop` : '');
    buttons[1].ariaDisabled = time == 0;
    buttons[2].ariaDisabled = time == clock.end;
    showState(place, placeAt(time - 1));
    reveal(pane, rows[place], trace.querySelector('thead').offsetHeight);
    revealMessages(pane, rows[place]);
  }
  slider.oninput = () => clock.go(slider.valueAsNumber);
  rows.forEach((row, place) => row.onclick = () => clock.go(place));
  trace.tabIndex = 0;
  return {last, end, show};
}

// Makes some traces step together, and gives a map from keys to what they do.
function steppingTogether(traces) {
  let time = 0;
  const clock = {
    go(moment) {
      time = Math.max(0, Math.min(moment, clock.end));
      steppers.forEach(each => each.show(time));
    },
    keys: {
      Home: () => clock.go(0),
      ArrowLeft: () => clock.go(time - 1),
      ArrowRight: () => clock.go(time + 1),
      End: () => clock.go(Math.max(...steppers.map(each => each.last))),
    },
  };
  const steppers = traces.map(trace => stepper(trace, clock));
  clock.end = Math.max(...steppers.map(each => each.end));
  clock.go(0);
  return clock.keys;
}

const keysOf = new Map();
for (const trace of document.querySelectorAll('.trace')) {
  if (keysOf.has(trace)) continue;
  const group = [...trace.closest('.comparison')?.querySelectorAll('.trace') ?? [trace]];
  const keys = steppingTogether(group);
  group.forEach(member => keysOf.set(member, keys));
}

// A link to a trace gives it the focus, and one to a step goes there too.
function follow() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches('.step')) target.click();
  (target?.closest('.trace') ?? target?.querySelector('.trace'))?.focus({preventScroll: true});
}
addEventListener('load', () => setTimeout(follow));
addEventListener('hashchange', follow);
// A link to where the page is already changes no hash.
addEventListener('click', event => event.target.closest('a')?.hash == location.hash && setTimeout(follow));

// A key goes to the trace that has the focus. Failing that, an arrow goes to the one that fills most of the window.
addEventListener('keydown', event => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.type == 'search') return;
  const shown = trace => {
    const {top, bottom} = trace.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const inView = [...keysOf.keys()].filter(trace => trace.tabIndex == 0 && shown(trace) > 0);
  const chosen = inView.find(trace => trace.contains(event.target))
    ?? (event.key.startsWith('Arrow') && inView.sort((a, b) => shown(b) - shown(a))[0]);
  const action = keysOf.get(chosen)?.[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
