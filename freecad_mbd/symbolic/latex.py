"""The derivation as a LaTeX document, which needs only the packages of a basic installation."""

from __future__ import annotations

import unicodedata
from typing import Any

_PREAMBLE = r"""\documentclass[10pt,a4paper,fleqn]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{amsmath,array,iftex,longtable}
% pdfLaTeX has no glyphs for other scripts, and shows their code points.
\ifPDFTeX \newcommand{\foreign}[2]{{\scriptsize[#2]}\allowbreak} \else \newcommand{\foreign}[2]{#1} \fi
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\mathindent}{1em}
\raggedright
\begin{document}"""
_WORDS = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde", "<": "less", ">": "greater", "|": "bar"}
_ESCAPES = {sign: rf"\text{word}{{}}" for sign, word in _WORDS.items()} | {
    sign: "\\" + sign for sign in "#$%&_{}"
}
_ESCAPES |= {
    '"': "''",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": "{`}",
    "\N{LATIN SMALL LETTER SHARP S}": r"\ss{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def escaped(text: str) -> str:
    """Users' text, with everything that TeX would act on escaped."""
    parts = []
    for i, character in enumerate(text := " ".join(text.split())):
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if character == "'" and text[i - 1 : i] in ("", " ", "("):
            parts.append("`")
        elif character in _ESCAPES or " " <= character <= "~":
            parts.append(_ESCAPES.get(character, character))
        elif letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
            parts.append(f"\\{_ACCENTS[marks[0]]}{{{letter}}}")
        elif character.isprintable():
            parts.append(rf"\foreign{{{character}}}{{{ord(character):04X}}}")
    return "".join(parts)


def shown_label(label: str, text: str) -> str:
    """The label of an equation, or nothing if that is its left side."""
    return "" if text.startswith(f"{label} = ") else label


def latex_number(text: str) -> str:
    """A formatted number, with any exponent written as a power of ten."""
    digits, _, exponent = text.partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits


def _value(row: dict[str, Any]) -> str:
    unit = row["unit"].replace(" ", r"\,").replace("^", "^{") + "}" * ("^" in row["unit"])
    number = "" if row["value"] is None else latex_number(f"{row['value']:.6g}")
    return rf"${number}\;\mathrm{{{unit}}}$"


def _symbols(rows: list[dict[str, Any]]) -> list[str]:
    lines = [r"\subsection*{Symbols}", r"\begin{longtable}[l]{ll>{\raggedright\arraybackslash}p{95mm}}"]
    for row in rows:
        meaning = row["meaning"] + f"; = {row['formula']}" * bool(row["formula"])
        lines.append(rf"${row['latex']}$ & {_value(row)} & {escaped(meaning)} \\")
    return [*lines, r"\end{longtable}"]


def _section(section: dict[str, Any], letters: dict[str, str]) -> list[str]:
    rows = []
    for equation in section["equations"]:
        label, body = equation["label"], " \\\\\n&\\qquad {}".join(equation["lines"])
        if shown_label(label, equation["text"]):
            body += rf" \tag*{{{f'(${letters[label]}$)' if label in letters else escaped(label)}}}"
        rows.append(f"&{body}")
    heading = rf"\subsection*{{{escaped(section['title'])}}}"
    return [heading, escaped(section["note"]), r"\begin{align*}", " \\\\[4pt]\n".join(rows), r"\end{align*}"]


def latex_document(derivation: dict[str, Any]) -> str:
    """`derivation` is what `Equations.to_json` gives."""
    lines = [_PREAMBLE, rf"\section*{{{escaped(derivation['title'])}}}"]
    lines += [f"{escaped(note)}\n" for note in derivation["notes"]]
    lines += [rf"\textbf{{Warning.}} {escaped(warning)}" + "\n" for warning in derivation["warnings"]]
    lines += _symbols(derivation["symbols"]) if derivation["symbols"] else []
    letters = {row["name"]: row["latex"] for row in derivation["symbols"]}
    for section in derivation["sections"]:
        lines += _section(section, letters)
    return "\n".join([*filter(None, lines), r"\end{document}", ""])
