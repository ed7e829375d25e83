"""Telling whether AWS still holds the value of a secret that we sent, by a keyed digest of it.

A text is compared only once a read has returned it exactly, so what AWS masks or respells is never drift.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from konverge.model.data import Json, canonical, digest
from konverge.model.secret import HIDDEN, Sensitive
from konverge.model.state import SecretPath, ValueCheck
from konverge.model.text import document_in
from konverge.secrets.masking import Values, spelt, templates_in
from konverge.secrets.paths import fit_at
from konverge.secrets.seals import keyed

_UNCHECKED = ValueCheck()


@dataclass(frozen=True)
class Digests:
    """One resource's. A plan's have no key, and match nothing."""

    key: str
    salt: str
    """So that nobody can test a guess by putting it into a resource of their own."""

    def of(self, template: str, text: str) -> str:
        document = document_in(text)
        value = text if document is None else canonical(document)
        return self._origin + keyed(self.key, canonical([self.salt, template, value]))

    def made(self, check: ValueCheck) -> bool:
        """Under another key, a digest says nothing."""
        return bool(self.key) and check.digest.startswith(self._origin)

    @property
    def _origin(self) -> str:
        return keyed(self.key, self.salt)[:8]


class Checked(Values):
    """One place. It leaves a value that has been changed as it is, so that it shows as drift."""

    def __init__(self, path: SecretPath, digests: Digests) -> None:
        self._checks, self._digests = path.checks, digests
        self.found: dict[str, list[str]] = defaultdict(list)
        """By template, what AWS has in its stead."""

    def is_exact(self, actual: Any, template: str) -> bool:
        check = self._checks.get(digest(template), _UNCHECKED)
        return self._digests.made(check) and check.digest == self._digests.of(template, spelt(actual))

    def masked(self, actual: Any, template: str) -> Any:
        self.found[template].append(spelt(actual))
        if self._checks.get(digest(template), _UNCHECKED).differs and not self.is_exact(actual, template):
            return Sensitive.of(spelt(actual), HIDDEN)
        return template


def check_of(path: SecretPath, template: str) -> ValueCheck:
    return path.checks.get(digest(template), _UNCHECKED)


def readable(path: SecretPath, fields: Json) -> list[str]:
    """The templates for which AWS returns something."""
    return list(_read(path, fields, Digests("", "")).found)


def changed_values(path: SecretPath, fields: Json) -> dict[str, list[str]]:
    """For each template that differs, what AWS has in each of its uses."""
    if not any(each.differs for each in path.checks.values()):
        return {}
    found = _read(path, fields, Digests("", "")).found
    return {template: values for template, values in found.items() if check_of(path, template).differs}


def after_reading(path: SecretPath, fields: Json, digests: Digests) -> SecretPath:
    read, checks = _read(path, fields, digests), {}
    for template in templates_in(path.sent):
        if check := path.checks.get(digest(template)):
            found = read.found[template]
            exact = sum(read.is_exact(text, template) for text in found)
            differs = digests.made(check) and exact < min(check.seen, len(found))
            checks[digest(template)] = replace(check, seen=max(check.seen, exact), differs=differs)
    return path.having(checks=checks)


def with_values_of(path: SecretPath, values: Mapping[str, str], digests: Digests) -> SecretPath:
    """`values` has the real text of some templates."""
    learnt = {
        digest(template): ValueCheck(digests.of(template, value), check_of(path, template).seen)
        for template, value in values.items()
    }
    return path.having(checks=path.checks | learnt)


def with_failure(path: SecretPath, templates: list[str], digests: Digests, now: float) -> SecretPath:
    """The secrets could not be fetched. A digest that was made earlier still serves."""
    failed = {
        digest(template): ValueCheck(seen=check.seen, failed_at=now)
        for template in templates
        if not digests.made(check := check_of(path, template))
    }
    return path.having(checks=path.checks | failed)


def is_unverified(path: SecretPath) -> bool:
    """AWS returns a value for one of its texts, and never the secret's own, or that could not be fetched."""
    return any(not (check.digest and check.seen) for check in path.checks.values())


def is_all_seen(path: SecretPath) -> bool:
    uses = Counter(templates_in(path.sent))
    return all(check_of(path, template).seen >= count for template, count in uses.items())


def _read(path: SecretPath, fields: Json, digests: Digests) -> Checked:
    fit_at(fields, path, checked := Checked(path, digests))
    return checked
