"""Taking outsiders' text out of the messages and history that format 1 wrote.

The text itself is long forgotten, so this goes by where a value stands.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from konverge.model.data import canonical, strings, under, with_values
from konverge.model.errors import Terminal
from konverge.model.history import Difference, Entry
from konverge.model.kind import Kind
from konverge.model.record import Record
from konverge.model.secret import HIDDEN, concealed
from konverge.secrets.credentials import is_plainly_harmless
from konverge.secrets.free_text import hiding, outsiders_text, takes_free_text
from konverge.secrets.paths import quotes_aws, withheld

# A value was cut short at this length.
_CUT = 200
_BEFORE_VALUE = re.compile(r"spec\.(\S+) (?:from|as) (?:unset to )?")
_BETWEEN_VALUES = " to "


@dataclass(frozen=True)
class Unquoter:
    kind: Kind | None = None
    """Without it, any text counts as free text."""
    written: Any = None
    """The manifest's values. None once the resource is gone."""

    @classmethod
    def of(cls, record: Record, kind: Kind | None) -> Self:
        return cls(kind, [record.manifest.native_spec, record.instance.applied.fields])

    def entry(self, entry: Entry) -> Entry:
        diff = list(map(self._difference, entry.diff))
        return entry.having(diff=diff, message=self.message(entry.message, of_update=bool(diff)))

    def message(self, text: str, of_update: bool) -> str:
        """Only an update sends back what others have set, so only its errors can quote that."""
        if of_update and quotes_aws(text) and self._has_free_text:
            return str(withheld(Terminal(text)))
        clean, rest = "", text
        while found := _BEFORE_VALUE.search(rest):
            clean, rest = clean + rest[: found.end()], rest[found.end() :]
            while end := _parsed(rest)[1]:
                clean, rest = clean + self._value(found[1], rest[:end]), rest[end:]
                if not rest.startswith(_BETWEEN_VALUES):
                    break
                clean, rest = clean + _BETWEEN_VALUES, rest.removeprefix(_BETWEEN_VALUES)
        return clean + rest

    def _difference(self, it: Difference) -> Difference:
        if self.written is None and it.new:
            # Nothing tells any more whether it is a secret that was taken by template.
            it = it.having(new=self._value(it.path, it.new))
        return it.having(old=self._value(it.path, it.old, _parsed(it.new or "")[0])) if it.old else it

    @property
    def _has_free_text(self) -> bool:
        return self.kind is None or takes_free_text(self.kind)

    def _value(self, path: str, text: str, wanted: Any = None) -> str:
        value, end = _parsed(text)
        if not end or under(path, "tags") or not self._has_free_text:
            return text
        if value is ...:
            return canonical(HIDDEN)
        written = [self.written, wanted]
        if self.kind:
            theirs = set(outsiders_text(self.kind, with_values({}, {path: value}), written))
        else:
            theirs = {it for _, it in strings(value) if not is_plainly_harmless(it)}
            theirs -= {it for _, it in strings(written)}
        return canonical(concealed(hiding(value, theirs))) if theirs else text


def _parsed(text: str) -> tuple[Any, int]:
    """The value that `text` starts with, or an ellipsis for one that was cut short, and its length."""
    with suppress(ValueError):
        return json.JSONDecoder().raw_decode(text[:_CUT])
    return ..., min(len(text), _CUT + 1) if text.startswith(("{", "[", '"')) else 0
