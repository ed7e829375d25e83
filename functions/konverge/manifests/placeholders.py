"""Where export's placeholder may stand: only where it is never sent to AWS."""

from collections.abc import Iterator

from konverge.diff.ignore import is_ignored, reaches
from konverge.kinds.registry import ANY_TYPE, kind_for
from konverge.manifests.annotations import ADOPT, IGNORE
from konverge.manifests.reading import Reading
from konverge.model.data import Location, canonical, strings
from konverge.model.kind import Finding
from konverge.model.manifest import Manifest
from konverge.model.secret import PLACEHOLDER

_ADVICE = "write the real value or a secret reference"


def check_placeholders(manifest: Manifest, reading: Reading) -> Iterator[Finding]:
    """Findings are located within the spec."""
    written = [at for at, text in strings(manifest.spec) if PLACEHOLDER in text]
    for each in (manifest, *reading.derived) if written else ():
        for at, when, remedy in _sent(each):
            origin = reading.origin(at) if each is manifest else written[0]
            message = f"{PLACEHOLDER} stands for a value that export withheld, and would be sent to AWS{when}"
            yield Finding(origin, message, f"{_ADVICE}, or {remedy}")


def _sent(manifest: Manifest) -> Iterator[tuple[Location, str, str]]:
    kind, policy, spec = kind_for(manifest), manifest.policy, manifest.native_spec
    if not kind or policy.observe:
        return
    fields, tags = kind.split_tags(spec)
    within = ("desiredState",) if kind.name == ANY_TYPE else ()
    places = {
        (*within, *at): any(reaches(path, fields, at) for path in policy.ignore)
        for at, text in strings(fields)
        if PLACEHOLDER in text
    }
    places |= {
        ("tags", key): is_ignored(f"tags.{key}", policy.ignore)
        for key, value in tags.items()
        if PLACEHOLDER in canonical(value)
    }
    for at, ignored in places.items():
        if policy.may_create:
            yield at, " at creation", f"keep {ADOPT} and {IGNORE}"
        elif not ignored:
            yield at, "", f"list the field in {IGNORE}"
