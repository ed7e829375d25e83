"""Values in AWS that may be newer than the secret that we would send, as in the middle of a rotation."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from konverge.model.data import Json, under
from konverge.model.secret import HIDDEN, OPENING, Sensitive, each_text, unversioned
from konverge.model.text import document_in
from konverge.secrets.masking import templates_in
from konverge.secrets.paths import at_place


@dataclass(frozen=True)
class Outdated:
    """One text with secret references, at one place."""

    place: Sequence[str]
    template: str
    """With no versions."""
    value: str | None
    """What AWS has in its stead. None if its uses at this place disagree."""

    @classmethod
    def of(cls, place: Sequence[str], template: str, values: Sequence[str]) -> "Outdated":
        value = Sensitive.of(values[0], HIDDEN) if len(set(values)) == 1 else None
        return cls(place, unversioned(template), value)

    @property
    def path(self) -> str:
        return ".".join(self.place)

    def is_in(self, fields: Json) -> bool:
        return self.template in map(unversioned, templates_in(at_place(fields, self.place)))

    def filled(self, text: str) -> str:
        if OPENING not in text or (document := document_in(text)) is None:
            return self.value if self.value and unversioned(text) == self.template else text
        inner = each_text(document, self.filled)
        return text if inner == document else Sensitive.of(json.dumps(inner, ensure_ascii=False), HIDDEN)


def with_their_values(data: Any, outdated: Iterable[Outdated], at: str = "") -> Any:
    """A copy of fields, nested or by dotted path, with AWS's values in place of these texts."""
    here = [each for each in outdated if not at or under(each.path, at) or under(at, each.path)]
    if here and isinstance(data, dict):
        return {
            name: with_their_values(it, here, f"{at}.{name}" if at else name) for name, it in data.items()
        }
    for each in here:
        data = each_text(data, each.filled)
    return data
