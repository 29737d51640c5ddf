import { markup } from './markup.ts';

export const STYLE = markup`
:root { color-scheme: light dark; --page: #fff; --text: #1c2128; --quiet: #59636e; --line: #dfe3e8; --good: #17754a; --bad: #c0302b; --warn: #8a5300; --panel: #f6f7f9 }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --text: #e4e8ee; --quiet: #9ba5b1; --line: #30363f; --good: #56c68d; --bad: #ff8a80; --warn: #eab85c; --panel: #1c2128 }
}
body { margin: 0 auto; padding: 2rem 1rem 4rem; max-width: 62rem; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.75rem; line-height: 1.2 }
h2 { margin: 3rem 0 0; font-size: 1.3rem }
h3 { margin: 1.75rem 0 .5rem; font-size: 1rem }
p { margin: .35rem 0 }
.quiet, footer { color: var(--quiet) }
footer { margin-top: 3rem; font-size: .875rem }
.good { color: var(--good) }
.bad { color: var(--bad) }
.warn { color: var(--warn) }
.gate { margin: 1.5rem 0 1rem; padding: .75rem 1rem; background: var(--panel); border-radius: 6px }
.gate h2 { margin: 0; font-size: 1.1rem }
.charts { display: grid; gap: 0 3rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); margin-bottom: 1rem }
.scroll { overflow-x: auto; margin: .5rem 0 1rem }
table { border-collapse: collapse; width: 100%; font-size: .875rem; overflow-wrap: normal }
details table { width: auto; min-width: min(100%, 28rem) }
th, td { padding: .4rem 0 .4rem 1rem; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap; vertical-align: top }
th { color: var(--quiet); font-weight: 500 }
th:first-child, td:first-child { padding-left: 0 }
.words { text-align: left; white-space: normal; min-width: 7.5rem; overflow-wrap: anywhere }
details { border-bottom: 1px solid var(--line) }
summary { padding: .5rem 0; cursor: pointer }
.rows { list-style: none; margin: 0 0 1rem; padding: 0 }
.rows li { margin: .5rem 0; padding: .5rem .75rem; background: var(--panel); border-radius: 6px }
dl { display: flex; flex-wrap: wrap; gap: .25rem 2rem; margin: .25rem 0 0; font-size: .875rem }
dt { color: var(--quiet) }
dd { margin: 0 }
@media (max-width: 40rem) {
  th, td { padding-left: .6rem }
  .words { min-width: 5rem }
  .cards thead { display: none }
  .cards tr { display: grid; grid-template-columns: repeat(3, 1fr); gap: .35rem .5rem; padding: .6rem 0; border-bottom: 1px solid var(--line) }
  .cards td { padding: 0; border: 0; text-align: left; white-space: normal }
  .cards td:first-child { grid-column: 1 / -1; font-weight: 600 }
  .cards td[data-name]::before { content: attr(data-name); display: block; color: var(--quiet); font-size: .75rem }
}
`;
