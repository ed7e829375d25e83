"""A kind's calls for one resource. Secrets go in at the last moment, and nothing comes out to quote one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from konverge.aws.errors import classified
from konverge.model.abilities import Exclusive, Polls, sent_with
from konverge.model.data import Json
from konverge.model.delta import Delta
from konverge.model.errors import Failure, Retryable, Terminal, Uncertain
from konverge.model.handover import HandsOver
from konverge.model.kind import Live, Probe, Target, WriteResult
from konverge.model.secret import concealed, each_text
from konverge.observe.assessment import Assessment, unexpected
from konverge.observe.secret_outputs import OwnersValues
from konverge.references.parents import peers_of
from konverge.runtime.deployment import Deployment
from konverge.secrets.credentials import credential_texts
from konverge.secrets.free_text import foreign_text, hiding, outsiders_text, without_quotes_of
from konverge.secrets.paths import quotes_a_key, withheld
from konverge.secrets.values import Revealed, references_in, without_references


class Calls:
    def __init__(self, deployment: Deployment, a: Assessment) -> None:
        assert a.kind
        assert a.route
        self.kind, self._discreet = a.kind, a.has_secrets
        self._aws = deployment.accounts.at(a.route, retries=False)
        self._secrets_at = self._aws.in_region(a.secrets_region)
        self._tenant = a.record.key.namespace if a.record.is_tenant else None
        state = a.record.state
        # An operation can fail after the manifest has been edited, and quote what was sent.
        sent = (state.instance.applied, state.write and state.write.on_success)
        self._typed = [a.record.manifest.native_spec, *(each.fields for each in sent if each)]
        self._live, self._wanted = a.live, a.target and a.target.fields
        self._memo = state.instance.memo
        self._sendable = [self._wanted, a.draft, state.instance.applied.fields]
        self._updating = state.instance.identifier if state.write and state.write.update else None
        self._from_status = OwnersValues(deployment, a)
        peers = partial(peers_of, a.record, a.graph.kind_of, a.graph.records)
        self._informed = partial(replace, peers=peers)

    def instead_of_create(self, target: Target) -> WriteResult | None:
        kind = self.kind
        if isinstance(kind, Exclusive) and kind.create_takes_over and not target.replayed:
            target = replace(target, fields=self._revealed(target.fields).into(target.fields))
            with classified():
                return kind.bar_to_taking(self._aws, target, kind.items_in(target.fields))
        if not isinstance(kind, HandsOver):
            return None
        with classified():
            return kind.instead_of_create(self._aws, self._informed(target))

    def create(self, target: Target) -> WriteResult:
        fields = self._revealed(target.fields).into(target.fields)
        return self._call(lambda: self.kind.create(self._aws, self._informed(target, fields=fields)))

    def write(self, target: Target, live: Live, delta: Delta) -> WriteResult:
        secrets, live = self._revealed_for(target, live, delta), live.unmasked or live
        # A native kind may note in its memo what it sends, which includes what others have set.
        is_native = not self.kind.traits.long_operations
        theirs = outsiders_text(self.kind, live.fields, [self._typed, self._wanted]) if is_native else ()
        changes = {
            path: replace(change, new=secrets.into(hiding(change.new, theirs)))
            for path, change in delta.changes.items()
        }
        target = self._informed(target, fields=secrets.into(hiding(target.fields, theirs)))
        live, delta = replace(live, fields=hiding(live.fields, theirs)), replace(delta, changes=changes)
        return self._call(lambda: self.kind.write(self._aws, target, live, delta))

    def delete(self, target: Target, live: Live) -> WriteResult:
        target = self._informed(target)
        return self._call(lambda: self.kind.delete(self._aws, target, live.unmasked or live))

    def release(self, target: Target, live: Live, mark_keys: Sequence[str]) -> WriteResult:
        return self._call(
            lambda: self.kind.release(self._aws, target, live.unmasked or live, mark_keys) or WriteResult()
        )

    def poll(self, operation: str) -> WriteResult:
        assert isinstance(self.kind, Polls)
        return self._call(partial(self.kind.poll, self._aws, operation))

    def _revealed_for(self, target: Target, live: Live, delta: Delta) -> Revealed:
        """A patch carries only some fields, so a secret elsewhere that cannot be fetched does not stop it."""
        fields = self._without_typed_references(target, live)
        try:
            return self._revealed(fields)
        except Failure:
            if not self.kind.traits.long_operations:
                raise
        carried = {
            path.partition(".")[0] for path in (*delta.changes, *sent_with(self.kind, target, live, delta))
        }
        return self._revealed({name: value for name, value in fields.items() if name in carried})

    def _without_typed_references(self, target: Target, live: Live) -> Json:
        """A write may carry what others have set. If that reads as a reference, it must fetch nothing."""
        # A kind may fill in live fields from its memo, which has our own references.
        typed = references_in((live.unmasked or live).fields) - references_in(self._memo)
        # Only a reference that has its version is ever filled in.
        if any("#" in each for each in typed & references_in(self._sendable)):
            raise Terminal("AWS holds the text of one of its secret references. Take that text out in AWS")
        return dict(each_text(target.fields, lambda text: without_references(text, typed)))

    def _revealed(self, fields: Json) -> Revealed:
        try:
            with classified():
                return Revealed(
                    self._secrets_at, fields if self._discreet else None, self._tenant, self._from_status
                )
        except Uncertain as failure:
            # The write itself has certainly not been made.
            raise Retryable(str(failure)) from None

    def _call(self, call: Callable[[], WriteResult]) -> WriteResult:
        try:
            with classified():
                step = call()
        except Failure as failure:
            raise self._safe(failure) from None
        except Exception as error:
            discreet = self._discreet or self._unquoted(repr(error)) != repr(error)
            raise Uncertain(str(unexpected(error, discreet)), patience=60) from None
        return replace(step, memo=concealed(step.memo), failure=step.failure and self._safe(step.failure))

    def _safe(self, failure: Failure) -> Failure:
        """AWS's words may quote a secret, a password in the manifest, or a variable that others set."""
        if self._discreet or quotes_a_key(failure):
            return withheld(failure)
        failure.args = (self._unquoted(str(failure)),)
        return failure

    def _unquoted(self, message: str) -> str:
        return without_quotes_of(self._set_by_others(), message, credential_texts(self._typed))

    def _set_by_others(self) -> list[str]:
        live = self._live
        if not live and self._updating:
            # An operation's result is taken before the pass reads the resource.
            with suppress(Failure), classified():
                probe = Probe(identifier=self._updating, name=None, mark={})
                live = self.kind.read(self._aws, [probe]).get(self._updating)
        found = foreign_text(self.kind, live.fields, self._typed) if live else {}
        return [text for texts in found.values() for text in texts]
