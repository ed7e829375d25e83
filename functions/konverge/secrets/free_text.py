"""Text in places where any value could be a secret, whatever its name: variables, headers and arguments.

Such text is shown only if a manifest has it. What someone typed into AWS's console is not.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from konverge.model.data import Json, Location, dig, digest, scalars, strings
from konverge.model.delta import Change
from konverge.model.kind import Kind
from konverge.model.marks import FreeText
from konverge.model.secret import DISTINCTIVE, HIDDEN, OPENING, DigestKey, Sensitive, each_text
from konverge.model.spec import Shape, fields_of
from konverge.model.unknown import is_unknown
from konverge.secrets.credentials import credential_texts, is_plainly_harmless, is_secret
from konverge.secrets.seals import is_seal, is_seal_of, seal

_NATIVE_FIELDS = re.compile(
    r"environment|env|parameters|options|driverOpts|dockerLabels|labels|annotations|header|hookDetails"
    r"|command|entryPoint|args"
)


def free_text(leaf: str, shape: Shape, value: Any, counts: Callable[[str, str], bool]) -> Iterator[str]:
    """The free text in a compared field's value, where `counts` accepts its name and the text."""
    if mark := shape.get(FreeText):
        yield from mark.find(value, counts)
        return
    for at, text in strings(value):
        names = [*leaf.split("."), *(step for step in at if isinstance(step, str))]
        if names[-1] != "name" and any(map(_NATIVE_FIELDS.fullmatch, names)) and counts(names[-1], text):
            yield text


def with_private_text(
    change: Change, leaf: str, shape: Shape, wanted: Any, last: Any, actual: Any, written: Any = None
) -> Change:
    """Notes the free text that no manifest has, now or as last applied, or that looks secret.

    `written` has the manifest's own values, where `wanted` and `last` have AWS's in an ignored part.
    """
    known = {text.lower() for _, text in strings(written or [wanted, last])}

    def is_private(name: str, text: str) -> bool:
        if is_plainly_harmless(text) or OPENING in text or is_unknown(text):
            return False
        return text.lower() not in known or is_secret(name, text, variable=True)

    found = (text for value in (wanted, last, actual) for text in free_text(leaf, shape, value, is_private))
    return replace(change, private=frozenset(found))


def foreign_text(kind: Kind, fields: Json, written: Any) -> dict[str, list[str]]:
    """By compared field, the free text in `fields` that is not in `written`, the manifest's values."""
    known = {text.lower() for _, text in strings(written)}

    def is_foreign(_name: str, text: str) -> bool:
        return text.lower() not in known and not is_plainly_harmless(text)

    return {
        leaf: texts
        for leaf, shape in kind.leaves.items()
        if (texts := list(free_text(leaf, shape, dig(fields, leaf), is_foreign)))
    }


def outsiders_text(kind: Kind, fields: Json, written: Any) -> frozenset[str]:
    """The text in `fields` that no unkeyed digest may cover. `written` has the manifest's values."""
    known = {text.lower() for _, text in strings(written)}
    others = {
        text
        for _, text in strings(fields)
        if not (text.lower() in known or isinstance(text, Sensitive) or OPENING in text)
        and not is_plainly_harmless(text)
    }
    if not others:
        return frozenset()
    free = (text for texts in foreign_text(kind, fields, written).values() for text in texts)
    # JSON text is a credential's holder, and only the whole can be left out.
    credentials = credential_texts(fields)
    holders = (text for text in others if any(each in text for each in credentials))
    return frozenset(others.intersection(free).union(holders))


def hiding(data: Any, texts: Collection[str]) -> Any:
    """The same to compare and to send, but digests and memos leave these texts out."""
    return each_text(data, lambda it: Sensitive.of(it, HIDDEN) if it in texts else it) if texts else data


def without_quotes_of(texts: Iterable[str], message: str, credentials: Collection[str] = ()) -> str:
    """A short text could be part of a longer word by chance, so it is hidden only as a whole one."""
    forms = {form for text in texts for form in (text, *_escaped(text))}.union(credentials)
    quoted = sorted((form for form in forms if form.strip() and form in message), key=len, reverse=True)
    patterns = [re.escape(HIDDEN), *(re.escape(it) if it in credentials else _as_quoted(it) for it in quoted)]
    return re.sub("|".join(patterns), HIDDEN, message)


def _escaped(text: str) -> tuple[str, ...]:
    return json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1], repr(text)[1:-1]


def _as_quoted(text: str) -> str:
    literal = re.escape(text)
    return literal if len(text) >= DISTINCTIVE else rf"(?<!\w){literal}(?!\w)"


def takes_free_text(kind: Kind) -> bool:
    shapes = list(kind.leaves.items())
    for name, shape in shapes:
        if shape.get(FreeText) or any(map(_NATIVE_FIELDS.fullmatch, name.split("."))):
            return True
        shapes += fields_of(shape.block).items() if shape.block else ()
    return False


def likely_secrets(kind: Kind, fields: Json) -> set[Location]:
    """Where free text has the name or the shape of a credential. An export has to keep the rest."""
    texts = {
        text
        for leaf, shape in kind.leaves.items()
        for text in free_text(leaf, shape, dig(fields, leaf), partial(is_secret, variable=True))
        if not is_plainly_harmless(text)
    }
    return {at for at, text in strings(fields) if text in texts}


def sealed(value: Any, private: Collection[str], key: DigestKey) -> Any:
    """What state keeps of a live value that it only has to recognise. The order of lists does not count."""
    if not (texts := {text for _, text in strings(value)}):
        return value
    whole = _unordered_digest(value)
    return seal(whole, whole if texts.isdisjoint(private) else "", key)


def is_sealed_from(stored: Any, value: Any, key: DigestKey) -> bool:
    return is_seal(stored) and any(strings(value)) and is_seal_of(stored, _unordered_digest(value), "", key)


def _unordered_digest(value: Any) -> str:
    unplaced = (([step for step in at if isinstance(step, str)], each) for at, each in scalars(value))
    return digest(sorted(map(digest, unplaced)))
