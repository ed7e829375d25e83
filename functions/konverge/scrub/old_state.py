"""Taking out of a record what format 1 kept of outsiders' text, as it was or as an unkeyed digest.

What has to be recognised gives way to a seal of the same value, so nothing is written to AWS.
"""

from dataclasses import dataclass, replace
from typing import Any

from konverge.model.data import Json, digest, with_values
from konverge.model.kind import Kind
from konverge.model.record import Record
from konverge.model.secret import DigestKey
from konverge.model.state import Applied, Instance, Replacement, State
from konverge.scrub.old_history import Unquoter
from konverge.secrets.free_text import hiding, outsiders_text, sealed
from konverge.secrets.paths import touches_secret
from konverge.secrets.seals import is_seal, seal
from konverge.store.history import id_of


def without_outsiders_text(record: Record, kind: Kind | None, key: DigestKey) -> State:
    state, unquoter = record.state, Unquoter.of(record, kind)
    status, journal, write = state.status, state.journal, state.write
    message = unquoter.message(status.message, of_update=bool(journal.open and journal.open.diff))
    state = replace(
        state,
        unscrubbed=False,
        status=replace(status, message=message, outputs=_outputs(record)),
        journal=replace(
            journal,
            open=journal.open and unquoter.entry(journal.open),
            entries=[unquoter.entry(each).having(id=id_of(each)) for each in journal.entries],
        ),
    )
    if kind is None:
        return state
    sealer = _Sealer(record, kind, key)
    return replace(
        state,
        instance=sealer.instance(state.instance),
        write=write and replace(write, on_success=write.on_success and sealer.applied(write.on_success)),
        replacement=sealer.replacement(state.replacement),
    )


def _outputs(record: Record) -> Json:
    """Without a hash that may be of someone else's revision. The next read gives it, keyed if need be."""
    status, policy = record.status, record.manifest.policy
    is_own = record.ready and not (policy.observe or policy.ignore or (status.drift and status.drift.active))
    return {name: value for name, value in status.outputs.items() if is_own or name != "specHash"}


@dataclass(frozen=True)
class _Sealer:
    record: Record
    kind: Kind
    key: DigestKey

    def instance(self, instance: Instance) -> Instance:
        return replace(instance, applied=self.applied(instance.applied), memo=self._memo(instance))

    def replacement(self, ongoing: Replacement | None) -> Replacement | None:
        return ongoing and replace(
            ongoing, old=self.instance(ongoing.old), earlier=self.replacement(ongoing.earlier)
        )

    def applied(self, applied: Applied) -> Applied:
        def seals(values: Json) -> Json:
            return {
                path: sealed(value, theirs, self.key)
                if (theirs := self._theirs(path, value, applied))
                else value
                for path, value in values.items()
            }

        echoes = {path: self._echo(path, echo, applied) for path, echo in applied.echoes.items()}
        return applied.having(before=seals(applied.before), uncleared=seals(applied.uncleared), echoes=echoes)

    def _echo(self, path: str, echo: Any, applied: Applied) -> Any:
        if isinstance(echo, str) and touches_secret(path, applied.secrecy):
            # It is a digest already.
            return echo if is_seal(echo) else seal(echo, "", self.key)
        theirs = self._theirs(path, echo, applied)
        return seal(digest(echo), digest(hiding(echo, theirs)), self.key) if theirs else echo

    def _memo(self, instance: Instance) -> Json:
        """An ECS service's. Others' text is only in a list that is not compared, which needs no spelling."""
        memo = instance.memo
        if "spellings" not in memo:
            return memo
        spellings = {
            path: spelling
            for path, spelling in memo["spellings"].items()
            if not self._theirs(path, spelling["sent"], instance.applied)
        }
        # The digest of its fields covers whatever is ignored within one.
        is_open = any("." in path for path in self.record.manifest.policy.ignore)
        return memo | {"spellings": spellings} | ({"fields": ""} if is_open else {})

    def _theirs(self, path: str, value: Any, applied: Applied) -> frozenset[str]:
        if is_seal(value):
            return frozenset()
        written = [self.record.manifest.native_spec, applied.fields]
        return outsiders_text(self.kind, with_values({}, {path: value}), written)
