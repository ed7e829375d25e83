"""Keying the digests that a record has of what was read from AWS, where they may be open to guesses.

Each gives way to a seal of the same value, so nothing looks changed and nothing is written to AWS.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from konverge.model.data import Json, digest, with_values
from konverge.model.kind import Kind
from konverge.model.record import Record
from konverge.model.secret import DigestKey
from konverge.model.state import Applied, Instance, PendingWrite, Replacement, State
from konverge.secrets.free_text import outsiders_text
from konverge.secrets.paths import touches_secret
from konverge.secrets.seals import is_seal, seal, with_key


def resealed(record: Record, kind: Kind, key: DigestKey) -> tuple[State, set[str]] | None:
    """Its state, and what messages may quote of what was taken out. None if there is nothing to key."""
    state, sealer = record.state, _Sealer(record, kind, key)
    instance = sealer.instance(state.instance)
    write, replacement = sealer.write(state.write), sealer.replacement(state.replacement)
    if (instance, write, replacement) == (state.instance, state.write, state.replacement):
        return None
    return replace(state, instance=instance, write=write, replacement=replacement), sealer.quotable


@dataclass
class _Sealer:
    """Every drift check asks, so a part that has no digest is given back as it is."""

    record: Record
    kind: Kind
    key: DigestKey
    quotable: set[str] = field(default_factory=set)

    def instance(self, instance: Instance) -> Instance:
        applied, refusals = self._applied(instance.applied), instance.refusals
        if refusals:
            refusals = replace(
                refusals,
                messages={with_key(update, self.key): text for update, text in refusals.messages.items()},
                not_updatable=refusals.not_updatable and with_key(refusals.not_updatable, self.key),
            )
        elif applied is instance.applied:
            return instance
        return replace(instance, applied=applied, refusals=refusals)

    def write(self, write: PendingWrite | None) -> PendingWrite | None:
        return write and replace(
            write,
            on_success=write.on_success and self._applied(write.on_success),
            update=write.update and replace(write.update, digest=with_key(write.update.digest, self.key)),
        )

    def replacement(self, ongoing: Replacement | None) -> Replacement | None:
        return ongoing and replace(
            ongoing, old=self.instance(ongoing.old), earlier=self.replacement(ongoing.earlier)
        )

    def _applied(self, applied: Applied) -> Applied:
        if not (applied.before or applied.uncleared or applied.echoes):
            return applied
        return applied.having(
            before=self._values(applied.before),
            uncleared=self._values(applied.uncleared),
            echoes={path: self._echo(path, echo, applied) for path, echo in applied.echoes.items()},
        )

    def _values(self, values: Json) -> Json:
        """Tags are stored as they are."""
        return {
            path: with_key(value, self.key) if is_seal(value) and not path.startswith("tags.") else value
            for path, value in values.items()
        }

    def _echo(self, path: str, echo: Any, applied: Applied) -> Any:
        if echo is None or is_seal(echo):
            return echo
        if isinstance(echo, str) and touches_secret(path, applied.secrecy):
            if (hidden := with_key(echo, self.key)) != echo:
                self.quotable.add(echo)
            return hidden
        written = [self.record.manifest.native_spec, applied.fields]
        texts = outsiders_text(self.kind, with_values({}, {path: echo}), written)
        self.quotable |= texts
        return seal(digest(echo), "", self.key) if texts else echo
