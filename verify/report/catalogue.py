"""Every name that a statement or a derivation can use, with the line that imports it."""

from __future__ import annotations

import inspect
import os
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_origin

import verify
from verify.kernel.definitions import Definition
from verify.kernel.goals import Goal, Kind
from verify.kernel.terms import Symbol, Term, variable
from verify.language import loading
from verify.language.kinds import kind_of
from verify.language.results import Result
from verify.language.settings import Setting
from verify.language.statements import Clause, Corollary, Fact, Statement
from verify.printing import describe
from verify.printing.notation import text
from verify.printing.verbatim import symbols_of
from verify.proof.derivation import Derivation
from verify.proof.steps import Tactic

_DECLARED = re.compile(r"^(?:def |class )?([^\W\d_]\w*)(?:\(| =|:)", re.MULTILINE)
_METHODS = ("apply", "calc", "induct", "obtain", "suppose", "take")
_LEADING = ("verify", "theorems.facts", "theorems.library")  # what is of use beyond the two papers


@dataclass(frozen=True)
class Entry:
    id: str
    category: str
    title: str
    module: str
    name: str
    thing: Any

    @property
    def import_line(self) -> str:
        return f"from {self.module} import {self.name}"

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "category": self.category,
            "title": self.title,
            "statement": _statement(self.name, self.thing),
            "notation": _notation(self.thing),
            "import": self.import_line,
        }


def _summary(thing: Any) -> str:
    return (thing.__doc__ or "").strip().partition("\n")[0]


def _described(name: str, thing: Any) -> tuple[str, str, str] | None:
    """Its id, category and title, if it is something to write mathematics with."""
    if isinstance(thing, Result):
        return thing.id, "lemma" if thing.auxiliary else "result", thing.title
    if isinstance(thing, Clause) or (isinstance(thing, Fact) and len(thing.clauses) > 1):
        return thing.id, "fact", thing.title
    if isinstance(thing, Corollary):
        return f"corollary.{name}", "lemma", thing.title
    if isinstance(thing, Definition):
        return thing.id, "definition", thing.title
    if isinstance(thing, Symbol):
        return f"symbol.{name}", "symbol", ""
    if isinstance(thing, Tactic):
        return f"tactic.{name}", "tactic", thing.description
    if get_origin(thing) is Annotated and any(isinstance(n, Kind) for n in thing.__metadata__):
        return f"kind.{name}", "kind", kind_of(name, thing).description
    if isinstance(thing, type) and issubclass(thing, Setting) and thing is not Setting:
        return f"setting.{name}", "setting", _summary(thing)
    if inspect.isfunction(thing) and thing.__annotations__.get("return") in (Term, "Term"):
        return f"notation.{name}", "notation", _summary(thing)
    return None


def entries() -> Iterator[Entry]:
    loading.load_installed()
    homes = {"verify": list(verify.__all__)}
    for name, module in sorted(sys.modules.items()):
        file = Path(getattr(module, "__file__", None) or "/")
        if any(map(file.is_relative_to, loading.installed_packages())):
            homes[name] = _DECLARED.findall(file.read_text(encoding="utf-8-sig"))
    for home, names in homes.items():
        for name in dict.fromkeys(names):
            thing = getattr(sys.modules[home], name, None)
            if described := _described(name, thing):
                yield Entry(*described, home, name, thing)
            elif home == "verify" and inspect.isfunction(thing):
                yield Entry(f"function.{name}", "function", _summary(thing), home, name, thing)
    for name in _METHODS:
        method = getattr(Derivation, name)
        yield Entry(f"tactic.{name}", "tactic", _summary(method), "verify", "Derivation", method)


def _claim(name: str, goal: Goal) -> list[str]:
    lines = [f"{name}({', '.join(v.name for v in goal.variables)})"]
    lines += [f"{v.name}: {describe.kind_of(v)}" for v in goal.variables]
    lines += [f"if {text(formula)}" for formula in goal.given.values()]
    several = len(goal.parts) > 1
    return lines + [
        f"{f'[{part!r}]' if several else 'then'} {text(formula)}"
        for part, formula in goal.parts.items()
    ]


def _use(symbol: Symbol) -> tuple[str, Term]:
    """How it is typed, and the term that this makes."""
    letters = [variable(chr(ord("a") + k), sort) for k, sort in enumerate(symbol.takes)]
    arguments = symbol.parameters if isinstance(symbol, Definition) else letters
    typed = f"{symbol.name}({', '.join(a.name for a in arguments)})"
    return typed, symbol.build(symbol.variables, tuple(arguments))


def _statement(name: str, thing: Any) -> list[str]:
    if isinstance(thing, Statement):
        return _claim(name, thing.goal)
    if isinstance(thing, Fact):
        return [f"all of: {', '.join(clause.write.__name__ for clause in thing.clauses)}"]
    if isinstance(thing, Symbol):
        typed, term = _use(thing)
        body = [f"= {text(thing.body)}"] if isinstance(thing, Definition) else []
        return [f"{typed}, printed as {text(term)}", *body]
    if inspect.isfunction(thing) or isinstance(thing, type):
        parameters = list(inspect.signature(thing).parameters)
        if parameters[:1] == ["self"]:
            return [f"p.{thing.__name__}({', '.join(parameters[1:])})"]
        return [f"{name}({', '.join(parameters)})"]
    return [f"x: {name}"] if get_origin(thing) is Annotated else [f"p.have(claim, {name})"]


def _notation(thing: Any) -> dict[str, str]:
    """What to type for each notion that its statement prints in another way."""
    terms: list[Term] = [thing.body] if isinstance(thing, Definition) else []
    if isinstance(thing, Statement):
        terms += [*thing.goal.given.values(), *thing.goal.parts.values()]
    uses = (_use(symbol) for symbol in symbols_of(*terms) if symbol.text and not symbol.operation)
    return {text(term): typed for typed, term in uses if text(term) != typed}


def _words(phrase: str) -> list[str]:
    """Without case or accents, so that Holder finds Hölder."""
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", phrase))
    plain = "".join(letter for letter in apart if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", plain.casefold())


def _alike(asked: str, word: str) -> float:
    """Words that differ only in their endings count too, as inequality and inequalities do."""
    shared = len(os.path.commonprefix([asked, word]))  # noqa: RUF071 (words, not paths)
    shorter = min(len(asked), len(word))
    is_close = shared == shorter >= 4 or shared >= max(5, shorter - 2)
    return 1 if asked == word else 0.7 * is_close


def _scores(entry: Entry, phrases: Sequence[str]) -> Iterator[float]:
    """For each word asked, how well the entry has it."""
    printed = getattr(entry.thing, "text", None) or ""
    fields = [
        (3, _words(f"{entry.name} {entry.id}")),
        (2, _words(f"{entry.title} {entry.category} {printed}")),
        (1, _words(f"{entry.module} {_summary(sys.modules[entry.module])}")),
    ]
    for phrase in phrases:
        if phrase in printed and not phrase.isascii():
            yield 3
            continue
        for asked in _words(phrase) if len(phrase) > 1 else [phrase]:
            yield max(
                (weight * _alike(asked, word) for weight, words in fields for word in words),
                default=0,
            )


def matching(phrases: Sequence[str]) -> list[Entry]:
    """The entries that have the most of the words, the best first."""
    ranked = []
    for entry in entries():
        scores = list(_scores(entry, phrases))
        if any(score > 1 for score in scores):
            is_named = _words(entry.name) == _words(" ".join(phrases))
            merit = sum(scores) + 3 * is_named + entry.module.startswith(_LEADING)
            ranked.append((sum(map(bool, scores)), merit, -len(entry.name), entry))
    ranked.sort(key=lambda row: row[:3], reverse=True)
    return [entry for found, *_, entry in ranked if found == ranked[0][0]]
