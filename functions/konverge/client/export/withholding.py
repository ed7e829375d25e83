"""Taking out of a spec the text that must not be in a manifest.

That is whatever may be a secret, and whatever konverge would take for a reference. Copied from AWS, such
text would have konverge fill in a value that whoever wrote it there may not be allowed to see.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from konverge.model.data import Json, Location, Tags
from konverge.model.secret import OPENING, PLACEHOLDER
from konverge.secrets.credentials import Screen

SECRET, REFERENCE = "may be a secret", "would be read as a reference"

_TEMPLATE = re.compile(r"\$\{\{(?:[^{}]*/|\s*aws\.)")


@dataclass
class Withholding(Screen):
    known: Collection[Location] = ()
    """Where the kind says that there are secrets."""
    places: dict[Location, str] = field(default_factory=dict)
    """Where text was taken out, and why."""

    def from_spec(self, spec: Json) -> Json:
        # An SSM parameter has a type that says so.
        secure = {"value": self._out(("value",), SECRET)} if spec.get("type") == "SecureString" else {}
        cleaned: Json = self.clean(spec | secure)
        return cleaned

    def from_tags(self, tags: Tags) -> Tags:
        """One that a manifest does not name stays as it is, so it needs no placeholder."""
        cleaned = self.clean(dict(tags), ("tags",))
        return {key: value for key, value in cleaned.items() if value == tags[key]}

    def secret(self, at: Location, text: str) -> str:
        return self._out(at, SECRET)

    def plain(self, at: Location, text: str) -> str:
        if at in self.known or text == PLACEHOLDER:
            return self.secret(at, text)
        return self._out(at, REFERENCE) if _reads_as_reference(text) else text

    def keeps(self, at: Location, key: str) -> bool:
        if _reads_as_reference(key):
            self._out(at, REFERENCE)
        return not _reads_as_reference(key)

    def _out(self, at: Location, why: str) -> str:
        self.places[at] = why
        return PLACEHOLDER


def _reads_as_reference(text: str) -> bool:
    return OPENING in text or bool(_TEMPLATE.search(text))
