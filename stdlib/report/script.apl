// The script of a report. It adds controls to each table that trace.apl writes, and beside a list of changes the whole
// state. It takes text from the page and puts it back only as text.
strict;

/// JavaScript.
export SCRIPT := "
'use strict';
function add(parent, name, className, text = '') {
  return parent.appendChild(Object.assign(document.createElement(name), {className, textContent: text}));
}

// Gives the function that shows the state at a row, and marks what differs from that at another.
function statePane(trace, rows) {
  const histories = new Map();
  rows.forEach((row, place) => {
    for (const change of row.querySelectorAll('.change')) {
      const name = change.firstChild.textContent;
      if (!histories.has(name)) histories.set(name, []);
      histories.get(name).push([place, change.lastChild.textContent]);
    }
  });
  if (histories.size == 0 || rows.length == 1) return () => {};
  const pane = add(add(trace.querySelector('.panes'), 'aside', 'state'), 'div', '');
  const filter = add(pane, 'input', '');
  Object.assign(filter, {type: 'search', placeholder: 'State: filter by name', ariaLabel: 'Filter the variables'});
  const list = add(pane, 'dl', '');
  const entries = [...histories].map(([name, history]) => {
    const line = add(list, 'div', '');
    add(line, 'dt', '', name);
    return {name, history, line, cell: add(line, 'dd', '')};
  });
  filter.oninput = () => entries.forEach(({name, line}) => line.hidden = !name.includes(filter.value));
  const valueAt = (history, place) => history.findLast(([since]) => since <= place)?.[1] ?? '';
  return (place, previous) => {
    for (const {history, line, cell} of entries) {
      const value = valueAt(history, place);
      if (cell.textContent != value) cell.textContent = value;
      line.classList.toggle('changed', previous >= 0 && value != valueAt(history, previous));
    }
    const changed = list.querySelector('.changed:not([hidden])');
    if (changed) reveal(list, changed, 0);
  };
}

// Scrolls one pane, and not the page, until a line shows below the pane's heading.
function reveal(pane, line, heading) {
  const outer = pane.getBoundingClientRect(), inner = line.getBoundingClientRect();
  const below = inner.bottom + inner.height - outer.top - pane.clientHeight, above = inner.top - outer.top - heading;
  pane.scrollTop += Math.min(above, Math.max(below, 0));
}

// Gives a map from keys to what they do.
function stepper(trace) {
  const rows = [...trace.querySelectorAll('tr.step')], last = rows.length - 1;
  const loop = rows.findIndex(row => row.classList.contains('looping'));
  const showState = statePane(trace, rows);
  if (last == 0) return {};
  let place = 0, round = 1;
  const keys = {
    Home: () => go(0, 1),
    ArrowLeft: () => place == loop && round > 1 ? go(last, round - 1) : go(Math.max(place - 1, 0), round),
    ArrowRight: () => place == last && loop >= 0 ? go(loop, round + 1) : go(Math.min(place + 1, last), round),
    End: () => go(last, 1),
  };
  const bar = add(trace, 'div', 'controls');
  trace.prepend(bar);
  const buttons = [['first', 'Home', '«'], ['previous', 'ArrowLeft', '‹ Back'], ['next', 'ArrowRight', 'Next ›'],
    ['last', 'End', '»']].map(([name, key, text]) =>
      Object.assign(add(bar, 'button', name, text), {onclick: keys[key], title: name, ariaLabel: name}));
  const slider = Object.assign(add(bar, 'input', ''), {type: 'range', max: last, ariaLabel: trace.dataset.noun});
  const status = add(bar, 'output', '');
  add(bar, 'span', 'remark', 'keys: ← → Home End');
  const numbers = rows.map(row => row.firstChild.textContent);
  function go(next, nextRound) {
    rows[place].removeAttribute('aria-current');
    [place, round] = [next, nextRound];
    rows[place].setAttribute('aria-current', 'step');
    slider.value = place;
    status.textContent = `${trace.dataset.noun} ${numbers[place]} of ${numbers[last]}`
      + (loop >= 0 && place >= loop ? `, round ${round} of the loop` : '');
    buttons[1].ariaDisabled = place == 0 && round == 1;
    buttons[2].ariaDisabled = place == last && loop < 0;
    showState(place, place == loop && round > 1 ? last : place - 1);
    reveal(trace.querySelector('.steps'), rows[place], trace.querySelector('thead').offsetHeight);
  }
  slider.oninput = () => go(slider.valueAsNumber, 1);
  rows.forEach((row, index) => row.onclick = () => go(index, 1));
  trace.tabIndex = 0;
  go(0, 1);
  return keys;
}

const steppers = new Map([...document.querySelectorAll('.trace')].map(trace => [trace, stepper(trace)]));

// A key goes to the trace that has the focus. Failing that, an arrow goes to the one that fills most of the window.
document.addEventListener('keydown', event => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.type == 'search') return;
  const shown = trace => {
    const {top, bottom} = trace.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const inView = [...steppers.keys()].filter(trace => trace.tabIndex == 0 && shown(trace) > 0);
  const chosen = inView.find(trace => trace.contains(event.target))
    ?? (event.key.startsWith('Arrow') && inView.sort((a, b) => shown(b) - shown(a))[0]);
  const action = steppers.get(chosen)?.[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
";
