"""Finding our secrets in what AWS returns, by what surrounds them and without knowing their values."""

import json
from collections.abc import Iterator
from typing import Any

from konverge.model.data import canonical, one_or_many, strings
from konverge.model.secret import HIDDEN, OPENING, REFERENCE, Sensitive, each_text
from konverge.model.text import document_in


class Values:
    """What is known of the values behind templates, which are texts with references. Here, nothing."""

    def is_exact(self, actual: Any, template: str) -> bool:
        return False

    def masked(self, actual: Any, template: str) -> Any:
        """What takes the place of a value that fits."""
        return template


UNKNOWN_VALUES = Values()


def templates_in(sent: Any) -> Iterator[str]:
    """Each use of each. Those in JSON text count singly."""
    for _, text in strings(sent):
        if OPENING in text:
            yield from [text] if (document := document_in(text)) is None else templates_in(document)


def fitted(actual: Any, sent: Any, values: Values = UNKNOWN_VALUES) -> Any:
    """`actual` in its own shape and order, with `sent`'s references wherever the text around them fits."""
    if actual in (None, "") or OPENING not in canonical(sent):
        return actual
    if (document := document_in(sent)) is not None:
        inner = fitted(actual, document, values)
        return sent if document_in(inner) == document else inner
    if not isinstance(sent, str) and (document := document_in(actual)) is not None:
        return json.dumps(fitted(document, sent, values), ensure_ascii=False)
    if isinstance(actual, list):
        return _paired(actual, one_or_many(sent), values)
    if isinstance(sent, list):
        # IAM returns a list of one as its item.
        return _paired([actual], sent, values)[0]
    if isinstance(sent, dict):
        if isinstance(actual, dict):
            return {name: fitted(value, sent.get(name), values) for name, value in actual.items()}
        return actual
    return values.masked(actual, sent) if _fits(actual, sent) else actual


def guarded(actual: Any, sent: Any) -> Any:
    """Any text that we did not send may be a secret that has moved. It can be compared, but not kept."""
    known = {text for _, text in strings(sent)}
    return each_text(actual, lambda text: text if text in known else Sensitive.of(text, HIDDEN))


def _paired(actual: list[Any], sent: list[Any], values: Values) -> list[Any]:
    """The most alike are paired first, and among those the nearest."""
    pairs = sorted(
        (-sum(likeness), abs(ours - theirs), ours, theirs)
        for ours, item in enumerate(sent)
        for theirs, live in enumerate(actual)
        if min(likeness := _likeness(live, item, values) or [0]) >= 0 or max(likeness) > 0
    )
    partners: dict[int, int] = {}
    for *_, ours, theirs in pairs:
        if theirs not in partners and ours not in partners.values():
            partners[theirs] = ours
    return [
        fitted(live, sent[partners[at]], values) if at in partners else live for at, live in enumerate(actual)
    ]


def _likeness(actual: Any, sent: Any, values: Values) -> list[float]:
    """For each value in `sent`: how much of it agrees, from 0 for a bare secret to 1, or -1 if it differs."""
    if actual is None:
        return []
    if isinstance(sent, list):
        items = one_or_many(actual)
        return [
            each
            for one in sent
            for each in max((_likeness(i, one, values) for i in items), key=sum, default=[])
        ]
    if isinstance(sent, dict):
        members = document_in(actual) if isinstance(actual, str) else actual
        if not isinstance(members, dict):
            return [-1]
        return [each for name, value in sent.items() for each in _likeness(members.get(name), value, values)]
    if not (isinstance(sent, str) and OPENING in sent):
        return [1 if spelt(actual) == spelt(sent) else -1]
    if (document := document_in(sent)) is not None:
        return _likeness(actual, document, values)
    if values.is_exact(actual, sent):
        return [1]
    return [len(REFERENCE.sub("", sent)) / (len(spelt(actual)) + 1) if _fits(actual, sent) else -1]


def _fits(actual: Any, sent: str) -> bool:
    text, literals = spelt(actual), REFERENCE.split(sent)[:: REFERENCE.groups + 1]
    if document_in(text) is not None:
        # JSON reads back respaced.
        text, *literals = ("".join(each.split()) for each in (text, *literals))
    if not text.startswith(literals[0]):
        return False
    rest = text.removeprefix(literals[0])
    for literal in literals[1:-1]:
        if literal not in rest:
            return False
        rest = rest[rest.index(literal) + len(literal) :]
    return rest.endswith(literals[-1])


def spelt(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
