"""The page round a report's sections. It has no script, and names no other file."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from .html_writer import HtmlWriter

# The policy has the browser itself refuse to fetch or run anything.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_STYLE = """
html { color-scheme: light; background: #fff; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { max-width: 56rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; color: #1f2429;
  font: 15px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: break-word }
h1 { font-size: 2em; line-height: 1.2; margin: 0 }
h2 { font-size: 1.35em; margin: 2.2em 0 .6em; padding-bottom: .2em; border-bottom: 2px solid #204a87 }
h2 span { color: #204a87; margin-right: .4em }
h3 { font-size: 1.02em; margin: 1.4em 0 .3em }
h2, h3, p:has(+ figure), p:has(+ table) { break-after: avoid }
p, ul { margin: .5em 0 }
ul { padding-left: 1.3em }
ul.plain { list-style: none }
header p, figcaption, .note, summary, dt { color: #59636e }
figcaption, .note, dt { font-size: .88em }
.good, .doubtful, .bad { padding: .7em 1em; margin: 1.2em 0; border-left: 5px solid }
.good { background: #edf7e8; border-color: #3c7d0e }
.doubtful { background: #fff6df; border-color: #c4a000 }
.bad { background: #fdecec; border-color: #c00 }
dl { display: flex; flex-wrap: wrap; gap: .6em; margin: 1.2em 0 }
dl div { flex: 1 1 auto; padding: .5em .8em; background: #f3f5f7; border-radius: 4px }
dd { margin: 0; font-size: 1.25em; font-weight: 600 }
nav ol { columns: 3 13em; margin: 0; padding: 0; list-style-position: inside }
a { color: #204a87; text-decoration: none }
table { width: 100%; margin: .4em 0 .8em; border-collapse: collapse; font-size: .87em }
.wide { font-size: .76em }
.wide td { padding: .25em .45em }
th, td { padding: .25em .6em; border-bottom: 1px solid #dfe3e8; vertical-align: baseline }
th { background: #f3f5f7; border-bottom-color: #9aa4af; font-weight: 600; vertical-align: bottom }
td[align=right] { white-space: nowrap; font-variant-numeric: tabular-nums }
tr, figure, .formula { break-inside: avoid }
.swatch { display: inline-block; width: .8em; height: .8em; margin-right: .5em; border: 1px solid #0006 }
figure { margin: 1em 0; text-align: center }
figure > svg { max-width: 100%; height: auto }
summary { cursor: pointer }
.glyphs { position: absolute }
.math { font-size: 1.2em }
.note .math { font-size: 1.36em }
.math svg { fill: currentColor; vertical-align: middle; overflow: visible; max-width: 100% }
.formula { margin: .5em 0; padding-left: 4em; text-indent: -2em }
@page { margin: 16mm }
@media print {
  body { max-width: none; padding: 0; font-size: 10pt }
  nav { display: none }
  details::details-content { content-visibility: visible }
}
"""


def page(
    title: str, subtitle: str, verdict: str, figures: Sequence[tuple[str, str]], html: HtmlWriter
) -> str:
    """`verdict` is HTML. `figures` are the few numbers at the top, each with its caption."""
    numbers = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>" for name, value in figures
    )
    contents = "".join(
        f'<li><a href="#s{number}">{escape(name)}</a></li>' for number, name in enumerate(html.contents, 1)
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<header><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>
{verdict}
<dl>{numbers}</dl>
<nav><ol>{contents}</ol></nav>
{html.body}
{html.definitions()}
</body>
</html>
"""
