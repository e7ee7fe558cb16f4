"""The facts and definitions are pinned. After a deliberate change, run this file as a script."""

import hashlib
from pathlib import Path

from verify import describe, registry
from verify.logic.printing import text
from verify.statements import DEFINITIONS, FACTS

PINNED = Path(__file__).with_name("trusted_base.txt")


def is_ours(write):
    return write.__module__.startswith(("theorems.", "verify.theory."))


def line(name, formula):
    return f"{name} {hashlib.sha256(formula.encode()).hexdigest()[:12]}"


def trusted_base():
    registry.select([])
    clauses = (clause for fact in FACTS.values() for clause in fact.clauses)
    return sorted(
        [
            *(line(f"{c.id}: {c.name}", text(c.formula)) for c in clauses if is_ours(c.write)),
            *(line(d.id, text(d.body)) for d in DEFINITIONS.values() if is_ours(d.write)),
        ]
    )


def test_the_trusted_base_is_the_pinned_one():
    assert trusted_base() == PINNED.read_text(encoding="utf-8").splitlines()


def test_no_fact_mentions_an_object_of_the_papers():
    registry.select([])
    for fact in FACTS.values():
        for clause in filter(lambda clause: is_ours(clause.write), fact.clauses):
            used = describe.definitions_in(clause.formula)
            homes = {symbol.write.__module__ for symbol in used}
            assert all(home.startswith(("theorems.facts.", "verify.")) for home in homes), fact.id


if __name__ == "__main__":
    PINNED.write_text("\n".join(trusted_base()) + "\n", encoding="utf-8")
