// The frame and styles that every page shares.
import { basename } from 'node:path';
import { PALETTE } from '../palette.js';
import { html, type Markup } from './markup.js';

const TONES = Object.entries(PALETTE).map(([name, colour]) => html`.${name} { --tone: rgb(${colour.join(' ')}) }`);

const STYLE = html`<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #171a1f; --muted: #59616d; --line: #dadee4; --tone: #8d96a3 }
@media (prefers-color-scheme: dark) { :root { --page: #111418; --card: #1b2027; --ink: #e9ecf0; --muted: #9ba4b1; --line: #323a45 } }
${TONES}
* { box-sizing: border-box }
body { max-width: 60rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--page); color: var(--ink); font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.5rem }
h2 { margin: 2rem 0 .6rem; font-size: 1.15rem }
h3 { margin: 0; font-size: 1rem }
p { margin: .25rem 0 }
a { color: inherit }
header { margin-bottom: 1rem }
.muted { color: var(--muted); font-size: .875rem }
.cards { display: grid; gap: .6rem; margin: 0; padding: 0; list-style: none }
.card { min-width: 0; padding: .75rem 1rem; border: 1px solid var(--line); border-left: .35rem solid var(--tone); border-radius: .4rem; background: var(--card) }
.card ul { margin: .25rem 0 0; padding-left: 1.2rem }
.verdict { background: color-mix(in srgb, var(--tone) 16%, var(--card)) }
.verdict h2 { margin: 0; font-size: 1.5rem }
.timeline { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .35rem .6rem; align-items: center; font-size: .875rem }
.timeline svg { width: 100%; height: 1.75rem; outline: 1px solid var(--line); background: var(--card); fill: var(--tone) }
.axis { grid-column: 2; display: flex; justify-content: space-between }
.spectrogram { width: 100%; height: 15rem }
.pitches { display: flex; flex-direction: column; justify-content: space-between; align-self: stretch; text-align: right }
.scene { position: relative; margin: 0 }
.scene img { display: block; width: 100% }
.scene svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; stroke-linecap: round; stroke-linejoin: round }
.scene polyline { stroke: var(--tone); stroke-width: 2.5; vector-effect: non-scaling-stroke }
.scene .outline { stroke: #000a; stroke-width: 5 }
.scene b { position: absolute; padding: 0 .3rem; border-radius: .2rem; background: var(--tone); color: #000; font-size: .75rem; white-space: nowrap }
.tracks { grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)) }
.thumbnails { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: .4rem; margin-top: .5rem }
.thumbnails figure { margin: 0; text-align: center }
.thumbnails img { display: block; width: 100%; border-radius: .2rem }
</style>`;

/** A whole document. Its policy forbids scripts and every request, so it is the same with or without a network. */
export function page(title: string, body: Markup): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${title} · Lapwing</title>
${STYLE}
</head>
<body><main>
${body}
</main></body>
</html>
`.text;
}

export function section(title: string, body: Markup): Markup {
  return html`<section aria-label="${title}"><h2>${title}</h2>\n${body}</section>\n`;
}

/** A link to a file in the page's own folder. */
export function linkTo(path: string, label: string): Markup {
  return html`<a href="${encodeURIComponent(basename(path))}">${label}</a>`;
}
