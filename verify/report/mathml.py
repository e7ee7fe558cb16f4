"""Formulas and prose as HTML. MathML needs no script and no font from the network."""

from __future__ import annotations

import html
import math
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from verify.report.escaping import with_exponents

LONGEST_FORMULA = 4_000
# Only what affects layout is kept: LaTeX can also ask for links and styles.
_ATTRIBUTES = ("mathvariant", "width", "linethickness", "accent", "columnalign", "displaystyle")
# How many characters of MathML a piece must have before a new one starts at this sign.
_BREAK_AFTER = dict.fromkeys("=≠<>≤≥∧∨⟹⟺+−⊆", 150) | {"·": 600}
_BRACKETS = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉")
_DEPTH = {**dict.fromkeys("([{⟨", 1), **dict.fromkeys(")]}⟩", -1)}
# The converter's choice between identifier and operator, where it gives the wrong spacing.
_TAGS = dict.fromkeys([*"∂∅∞….", "max", "min"], "mi") | dict.fromkeys("⟹⟺↦", "mo")


def _text(element: Element) -> str:
    return html.unescape(element.text or "")


def _serialised(element: Element) -> str:
    tag, content = element.tag, _text(element)
    if content.startswith("\\") and len(content) > 1:
        raise ValueError(f"{content} is not a known command")
    if tag == "mrow" and len(element) == 1:
        return _serialised(element[0])
    if tag == "mrow" and len(element) and all(map(_is_upright_letter, element)):
        return f"<mi>{escape(''.join(map(_text, element)))}</mi>"
    if tag in ("mi", "mo") and content in _TAGS:
        tag = _TAGS[content]
    if content == "1" and element.get("mathvariant") == "bold":
        return "<mn>𝟏</mn>"
    attributes = {name: element.get(name) for name in _ATTRIBUTES if element.get(name)}
    if tag == "mo" and content in _BRACKETS and element.get("stretchy") != "true":
        attributes["stretchy"] = "false"
    opening = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    inside = html.escape(content, quote=False) + "".join(map(_serialised, element))
    return f"<{tag}{opening}>{inside}</{tag}>"


def _is_upright_letter(element: Element) -> bool:
    return element.tag == "mi" and element.get("mathvariant") == "normal"


def _pieces(row: Element) -> list[str]:
    """Browsers do not wrap MathML, so a long formula is cut before its outermost signs."""
    pieces, depth = [""], 0
    for child in row:
        sign = _text(child)
        if not depth and len(pieces[-1]) > _BREAK_AFTER.get(sign, math.inf):
            pieces.append("<mspace></mspace><mi></mi>")  # so that the sign is spaced as infix
        depth += _DEPTH.get(sign, 0)
        pieces[-1] += _serialised(child)
    return pieces


def plain(text: str) -> Markup:
    return Markup('<span class="plain">{}</span>').format(text)


@lru_cache(maxsize=10_000)
def typeset(latex: str, text: str) -> Markup:
    """The formula as MathML, or as its plain text if the LaTeX is missing or cannot be read."""
    if not latex or len(latex) > LONGEST_FORMULA:
        return plain(text)
    try:
        pieces = _pieces(convert_to_element(re.sub(r"\\tfrac\b", r"\\frac", latex))[0])
    except Exception:  # the converter's errors share no base class
        return plain(text)
    return Markup("<wbr>".join(f"<math>{piece}</math>" for piece in pieces))


def prose(text: str) -> Markup:
    return Markup(with_exponents(text, escape, "<sup>{}</sup>"))
