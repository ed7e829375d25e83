"""Evaluating the rules in force against one resource."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from konverge.expressions import ExpressionError
from konverge.guardrails.reads import Read, reads_of
from konverge.guardrails.schema import compile_rule
from konverge.guardrails.subject import Subject, View
from konverge.model.data import Location, canonical, digest, scalars, spell, strings
from konverge.model.guardrail import GuardrailAction, Violation, is_guardrail
from konverge.model.manifest import Manifest
from konverge.model.secret import HIDDEN
from konverge.model.text import document_in
from konverge.references.graph import Graph

_QUOTED = 120


class Rule(NamedTuple):
    guardrail: str
    action: GuardrailAction
    expression: str
    message: str
    kinds: tuple[str, ...]
    namespaces: tuple[str, ...]

    @property
    def reads(self) -> frozenset[Read]:
        return reads_of(compile_rule(self.expression))

    def concerns(self, field: str) -> bool:
        return any(read.concerns(("object", "spec", field)) for read in self.reads)

    def first_read(self, places: Iterable[Location]) -> Location | None:
        return next((at for at in places if any(read.depends_on(at) for read in self.reads)), None)


@dataclass(frozen=True)
class Breach:
    rule: Rule
    violation: Violation
    view: View
    private: frozenset[str] = frozenset()
    """Text that the view has from AWS, and that the fingerprint leaves out."""

    def fingerprint(self) -> str:
        """Changes with the spec as written, and with a referenced value only if the rule reads that."""
        subject, rule = self.view.subject, self.rule
        # A rule sees JSON text parsed.
        private = self.private | {it for text in self.private for _, it in strings(document_in(text))}
        try:
            seen = {canonical(HIDDEN if value in private else value) for _, _, value in self._read()}
        except ExpressionError:
            seen = set()
        written, scope = subject.manifest.native_spec, subject.place and subject.place.scope
        return digest([rule.guardrail, rule.expression, self.violation.action, written, scope, sorted(seen)])

    def evidence(self) -> set[str]:
        """What the rule reads: a digest for each item of a list, and one for all that is in no list."""
        groups: dict[Location, list[object]] = defaultdict(list, {(0,): []})
        for view, at, value in self._read():
            end = next((n + 1 for n, step in enumerate(at) if isinstance(step, int)), 0)
            groups[(view, *at[:end])].append([[step for step in at if isinstance(step, str)], value])
        return {digest(sorted(map(canonical, group))) for group in groups.values()}

    def _read(self) -> Iterator[tuple[int, Location, Any]]:
        """Each value that the rule reads, with the number of its view: several parts may break one rule."""
        views = (view for view in self.view.subject.views if _applies(self.rule, view))
        for number, view in enumerate(views):
            yield from (
                (number, at, value) for at, value in scalars(view.values) if self.rule.first_read([at])
            )


@dataclass
class Findings:
    breaches: dict[Rule, Breach] = field(default_factory=dict)
    undecided: list[Rule] = field(default_factory=list)
    """The rules that read a value which is not known yet."""

    @property
    def violations(self) -> list[Violation]:
        return list(dict.fromkeys(breach.violation for breach in self.breaches.values()))


def rules_in(guardrails: Iterable[Manifest]) -> tuple[Rule, ...]:
    return tuple(
        Rule(
            guardrail.metadata.name,
            guardrail.spec.get("action", "deny"),
            rule["expression"],
            rule.get("message") or f"this must hold: {' '.join(rule['expression'].split())[:_QUOTED]}",
            tuple(guardrail.spec.get("match", {}).get("kinds", ["*"])),
            tuple(guardrail.spec.get("match", {}).get("namespaces", ["*"])),
        )
        for guardrail in sorted(guardrails, key=lambda each: each.metadata.name)
        for rule in guardrail.spec["rules"]
    )


def rules_in_force(graph: Graph) -> tuple[Rule, ...]:
    """A guardrail holds until its removal is cleared, so a move between two files leaves no gap."""
    records = (graph.records.known[key] for key in graph.providers.cluster if is_guardrail(key))
    return rules_in(record.manifest for record in records if not record.leaving)


def check(rules: Sequence[Rule], subject: Subject, discreet: bool = False) -> Findings:
    """With `discreet`, no message quotes a value."""
    findings, namespace = Findings(), subject.manifest.key.namespace
    if not (rules := [rule for rule in rules if _matches(rule.namespaces, (namespace,))]):
        return findings
    for view in subject.views:
        for rule in rules:
            if rule not in findings.breaches and _matches(rule.kinds, view.names):
                _check(rule, view, findings, discreet)
    return findings


def _applies(rule: Rule, view: View) -> bool:
    return _matches(rule.kinds, view.names) and (not view.part or rule.concerns(view.part))


def _check(rule: Rule, view: View, findings: Findings, discreet: bool) -> None:
    action, message = rule.action, rule.message
    try:
        if view.part and not _applies(rule, view):
            return
        variables = view.variables
        if secret := rule.first_read(view.secrets):
            message = f"the rule cannot check {spell(secret[1:])}, which is secret: write the value itself"
        elif rule.first_read(view.unknowns):
            findings.undecided.append(rule)
            return
        elif (result := compile_rule(rule.expression).evaluate(variables)) is True:
            return
        elif result is not False:
            raise ExpressionError("its result is not true or false")
    except ExpressionError as error:
        action, message = "deny", f"{message}; the rule failed to evaluate{'' if discreet else f': {error}'}"
    findings.breaches[rule] = Breach(rule, Violation(rule.guardrail, action, message), view)


@lru_cache(maxsize=16384)
def _matches(patterns: tuple[str, ...], names: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns for name in names)
