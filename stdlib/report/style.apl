// The style sheet of a report.
strict;

COLOURS := "
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --ink: #1b2230; --dim: #5e6878; --line: #dde1e8; --strong-line: #aab2c0;
  --accent: #2a5bd7; --accent-wash: #eaf0ff; --mark: #fff1bf; --loop: #7a3fd1; --loop-wash: #f3edfd;
  --good: #14733c; --good-wash: #e2f5e9; --bad: #bd2430; --bad-wash: #fdeaeb; --doubt: #8a5700; --doubt-wash: #fff3d6;
  --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a202b; --ink: #e4e8f0; --dim: #99a3b5; --line: #2c3545; --strong-line: #566178;
    --accent: #86aaff; --accent-wash: #222f4d; --mark: #4a3f17; --loop: #c0a0f7; --loop-wash: #2b2444;
    --good: #6bd494; --good-wash: #173425; --bad: #ff9299; --bad-wash: #411f25; --doubt: #f1c25d; --doubt-wash: #3b3015;
  }
}
.holds { --tone: var(--good); --wash: var(--good-wash); --sign: '✓ '; }
.fails { --tone: var(--bad); --wash: var(--bad-wash); --sign: '✕ '; }
.unknown { --tone: var(--doubt); --wash: var(--doubt-wash); --sign: '? '; }
.neutral { --tone: var(--accent); --wash: var(--accent-wash); --sign: ''; }
";

FRAME := "
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, 'Liberation Sans', sans-serif; }
header, main { padding: 20px max(16px, 50% - 640px); }
header { display: flex; flex-wrap: wrap; gap: 12px 40px; align-items: center; justify-content: space-between;
  background: var(--card); border-top: 5px solid var(--tone); border-bottom: 1px solid var(--line); }
h1 { margin: 0; font-size: 27px; color: var(--tone); }
h2 { margin: 32px 0 10px; font-size: 17px; overflow-wrap: anywhere; }
h3 { margin: 18px 0 8px; font-size: 15px; }
a { color: inherit; text-decoration-color: var(--accent); text-underline-offset: 3px; }
code, .command, .explanation, .diff, .steps td, .state dl { font: 13px/1.5 var(--mono); }
h2 code { font-size: 15px; font-weight: 600; }
.command { margin: 0 0 2px; color: var(--dim); overflow-wrap: anywhere; }
.command b { color: var(--ink); }
.figures { display: flex; flex-wrap: wrap; gap: 8px 32px; margin: 0; }
.figures div { display: flex; flex-direction: column-reverse; }
.figures dd { margin: 0; font-size: 22px; font-weight: 600; overflow-wrap: anywhere; }
.figures dt, .remark, .kind { color: var(--dim); font-size: 13px; font-weight: 400; }
.badge { display: inline-block; padding: 1px 10px; border-radius: 11px; background: var(--wash); color: var(--tone);
  font-size: 13px; font-weight: 600; white-space: nowrap; }
.badge::before { content: var(--sign); }
.notice { margin: 0 0 10px; padding: 8px 14px; border-left: 4px solid var(--doubt); border-radius: 4px;
  background: var(--doubt-wash); overflow-wrap: anywhere; }
.sheet, .trace { margin: 0 0 10px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.sheet { overflow-x: auto; }
table { width: 100%; border-spacing: 0; }
th, td { padding: 5px 12px; text-align: left; }
thead th { color: var(--dim); font-size: 12px; font-weight: 600; border-bottom: 1px solid var(--line); }
:is(.verdicts, .counts) tr + tr td { border-top: 1px solid var(--line); }
.verdicts td { overflow-wrap: anywhere; }
.verdicts td:has(> .badge) { width: 1%; }
.verdicts td:last-child { min-width: 9em; color: var(--dim); font-size: 13px; text-align: right; }
.explanation { margin: 0 0 10px; padding: 8px 14px; list-style: none; border-radius: 8px; background: var(--card);
  border: 1px solid var(--line); border-left: 4px solid var(--strong-line); overflow-wrap: anywhere; }
.explanation li { padding-left: 2ch; text-indent: -2ch; }
.coverage { display: flex; gap: 14px; align-items: center; }
.meter { flex: 0 1 260px; height: 10px; border-radius: 5px; background: var(--line); overflow: hidden; }
.meter span { display: block; height: 100%; background: var(--accent); }
.chips { line-height: 1.9; }
.diff :is(th, td) { padding: 0 8px; vertical-align: top; }
.diff th { color: var(--dim); font-weight: 400; text-align: right; user-select: none; }
.diff td:last-child { width: 100%; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
.added { background: var(--good-wash); }
.removed { background: var(--bad-wash); }
.comparison { display: flex; flex-wrap: wrap; gap: 0 16px; }
.comparison > div { flex: 1 1 auto; min-width: min(100%, 480px); max-width: 100%; }
.comparison > div:has(.list) { flex-basis: 100%; }
";

TRACES := "
.trace { overflow: hidden; }
.trace:focus-visible { outline: 2px solid var(--accent); }
.controls { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; padding: 8px 12px;
  border-bottom: 1px solid var(--line); font-size: 13px; contain: inline-size; }
.controls input { flex: 0 1 140px; min-width: 60px; margin: 0 8px; accent-color: var(--accent); }
.controls output { margin-left: 6px; }
.controls .remark { margin-left: auto; }
.comparison .controls :is(.remark, input) { display: none; }
button { padding: 3px 11px; border: 1px solid var(--strong-line); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit; cursor: pointer; }
button.next { background: var(--accent); border-color: var(--accent); color: var(--card); font-weight: 600; }
button[aria-disabled=true] { opacity: .45; cursor: default; }
.panes { display: flex; }
.steps { flex: 1; min-width: 0; max-height: 72vh; overflow: auto; }
.steps thead th { position: sticky; top: 0; z-index: 1; background: var(--card); }
.steps tr > :first-child { width: 1%; color: var(--dim); font-size: 12px; text-align: right; }
.steps tbody th { padding-top: 7px; vertical-align: top; }
.step + .step > * { border-top: 1px solid var(--line); }
.trace[tabindex] .step { cursor: pointer; }
.step[aria-current] { background: var(--accent-wash); }
.steps .step[aria-current] > th { background: var(--accent); color: var(--card); }
.looping > th { box-shadow: inset 4px 0 var(--loop); }
.steps .turn > *, .steps .gap > * { padding-block: 2px; font-family: inherit; font-size: 12px; font-weight: 600; }
.turn { background: var(--loop-wash); color: var(--loop); }
.turn:last-child td::before { content: '↺ '; }
.steps .gap { background: var(--doubt-wash); }
.failing { background: var(--bad-wash); }
.problem { color: var(--bad); }
.what { min-width: 240px; vertical-align: top; }
.action { font-weight: 700; }
.changes { max-height: 8.3em; overflow-y: auto; }
:is(.changes, .differs, .input) > span { display: inline-block; margin-right: 1ch; overflow-wrap: anywhere; }
.step:only-child .changes { max-height: none; }
.changes { color: var(--dim); }
.changes b { color: var(--ink); font-weight: 400; }
var { font-style: normal; }
.matrix td { white-space: nowrap; }
.matrix thead th { color: var(--ink); vertical-align: bottom; }
.matrix small { display: block; color: var(--dim); }
.kept { color: var(--dim); }
.panes .changed { background: var(--mark); font-weight: 700; }
.differs { background: var(--good-wash); }
del { color: var(--bad); }
:not(.input) + .input { border-left: 1px solid var(--strong-line); }
.steps .chart { width: var(--width); min-width: calc(.7 * var(--width)); padding: 0; vertical-align: top; }
td.chart { background-image: var(--lifelines); background-position: var(--places); background-size: 1px 100%;
  background-repeat: no-repeat; }
.steps svg { max-width: 100%; height: auto; }
svg { display: block; font-family: var(--mono); }
svg text, svg .tip { fill: var(--ink); }
svg .arrow { stroke: var(--ink); }
svg :is(.rule, .lifeline) { stroke: var(--strong-line); }
svg .agent { fill: var(--accent-wash); stroke: var(--accent); }
svg .act { fill: var(--card); stroke: var(--dim); }
svg .ground { fill: var(--card); }
[aria-current] svg .arrow { stroke: var(--accent); stroke-width: 2; }
[aria-current] svg .tip { fill: var(--accent); }
.state { position: relative; flex: 0 0 270px; min-height: 180px; border-left: 1px solid var(--line); }
.state > div { position: absolute; inset: 0; display: flex; flex-direction: column; }
.state input { margin: 6px 8px; padding: 3px 8px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--page); color: inherit; font: inherit; font-size: 13px; }
.state dl { margin: 0; overflow-y: auto; }
.state dl div { display: flex; gap: 12px; justify-content: space-between; padding: 1px 12px; overflow-wrap: anywhere; }
.state dd { flex: 0 0 auto; max-width: 60%; margin: 0; }
@media (max-width: 800px) {
  .panes { display: block; }
  .state { border-left: 0; border-top: 1px solid var(--line); }
  .controls .remark { display: none; }
}
";

PRINT := "
@media print {
  body { background: none; }
  header, main { padding-inline: 0; }
  .controls, .state { display: none; }
  .trace, .sheet, .steps, .changes { max-height: none; overflow: visible; }
  .steps thead th { position: static; background: none; }
  .step[aria-current]:not(.failing) { background: none; }
  .steps .step[aria-current] > th { background: none; color: var(--dim); }
  .steps :is(td, code) { font-size: 10px; white-space: normal; overflow-wrap: anywhere; }
  .steps :is(th, td):not(.chart) { padding-inline: 5px; }
  .steps .chart { min-width: 0; }
  .what { min-width: 170px; }
  svg { max-width: 100%; height: auto; }
  tr { break-inside: avoid; }
  h2, h3 { break-after: avoid; }
}
";

/// CSS.
export STYLE := COLOURS ++ FRAME ++ TRACES ++ PRINT;
