"""Secret status fields: hiding them as they are read, and fetching one again for a write that needs it."""

from konverge.model.abilities import Generated, within
from konverge.model.data import Json, strings
from konverge.model.errors import Retryable, Terminal
from konverge.model.kind import Live, Probe
from konverge.model.manifest import Key
from konverge.model.provider import Route
from konverge.model.record import Record
from konverge.model.secret import DISTINCTIVE, OPENING
from konverge.model.unknown import unknown
from konverge.observe.assessment import Assessment
from konverge.runtime.deployment import Deployment
from konverge.secrets.free_text import foreign_text, outsiders_text
from konverge.secrets.paths import noting
from konverge.secrets.seals import keyed
from konverge.secrets.stand_ins import stand_in, stand_ins_in, values_by_name, with_stand_ins

_LAG_SECONDS = 60
_HASH = "specHash"
_KEYED = "k"


def storable_outputs(deployment: Deployment, a: Assessment, live: Live) -> Json:
    assert a.kind
    spec = a.record.manifest.native_spec
    wanted = a.target.fields if a.target else a.kind.split_tags(spec)[0]
    outputs = a.kind.published(live.outputs, spec) if isinstance(a.kind, Generated) else live.outputs
    if _HASH in outputs:
        outputs = outputs | {_HASH: _storable_hash(a, live, wanted)}
    secrecy = noting(a.applied.secrecy, wanted)
    # A native kind chooses its status fields, and repeats no input in them.
    sent = _values_of_references(live) if a.kind.traits.long_operations else ()
    # Only a `CloudControlResource` shows properties that anyone can write. An observer asks to see those.
    is_managed = a.kind.traits.pinned and not a.record.manifest.policy.observe
    properties = outputs.get("properties") if is_managed else None
    private = list(foreign_text(a.kind, properties, [wanted, a.applied.fields])) if properties else []
    return with_stand_ins(a.kind, a.record, outputs, secrecy, deployment.digest_key, sent, private)


def _storable_hash(a: Assessment, live: Live, wanted: Json) -> str:
    """A revision's hash covers all its content. It is keyed where that has text which no manifest has."""
    assert a.kind
    status, arn, plain = a.record.status, a.kind.id_output, str(live.outputs[_HASH])
    seen = str(status.outputs.get(_HASH, "")) if status.outputs.get(arn) == live.outputs[arn] else ""
    # A revision never changes, so neither an edit nor a new key may change the hash that its users took.
    if seen == plain or (seen.startswith(_KEYED) and status.confirmed):
        return seen
    # A log's region is filled in by us.
    if not outsiders_text(a.kind, live.fields, [wanted, a.applied.fields, a.place and a.place.region]):
        return plain
    if secret := a.digest_key.outer():
        return _KEYED + keyed(secret, plain)
    # A plan has no key.
    return seen or unknown(f"{_HASH} of {a.record.key.label}")


def _values_of_references(live: Live) -> set[str]:
    masked = dict(strings(live.fields if live.unmasked else None))
    actual = strings(live.unmasked.fields if live.unmasked else None)
    return {text for at, text in actual if OPENING in masked.get(at, "") and len(text) >= DISTINCTIVE}


class OwnersValues:
    """The values behind stand-ins, each read with its owner's provider.

    Only the manifests that this one's templates name are asked, so a forged stand-in leads nowhere.
    """

    def __init__(self, deployment: Deployment, a: Assessment) -> None:
        self._deployment, self._a = deployment, a
        self._read: dict[Key, dict[str, str]] = {}

    def __call__(self, name: str) -> str:
        owner = self._owner_of(name)
        if owner.key not in self._read:
            self._read[owner.key] = values_by_name(self._outputs_of(owner))
        value, key = self._read[owner.key].get(name), self._deployment.digest_key
        # Only the owner's own pass can tell that a new value is not some namesake's.
        if value is None or stand_in(name, value, key) != stand_ins_in(owner.status.outputs)[name]:
            self._deployment.work_queue.send([owner.key])
            raise Retryable(f"A secret of {owner.key.label} has changed since it was read", _LAG_SECONDS)
        return value

    def _owner_of(self, name: str) -> Record:
        a = self._a
        for key, _ in (*a.resolved, *a.record.state.resolved):
            owner = a.graph.records.get(key) if key.namespace == a.record.key.namespace else None
            if owner and name in stand_ins_in(owner.status.outputs):
                return owner
        raise Terminal("A secret that it took by template is no longer in the status of what it refers to")

    def _outputs_of(self, owner: Record) -> Json:
        graph, state, observed = self._a.graph, owner.state, owner.manifest.policy.observe
        # During a replacement, status is the old resource's until the new one serves.
        source = state.shown
        kind = graph.kind_of(owner)
        if not (kind and source.place):
            return {}
        place = graph.providers.revisit(owner, source.place)
        route = Route(place.account, place.region or graph.providers.home.region, place.hops)
        aws = self._deployment.accounts.at(route, retries=True)
        kind, identifier = within(kind, aws), source.binding.identifier if source.binding else ""
        probe = Probe(identifier=identifier, name=None, mark={})
        if observed:
            live = kind.lookup(aws, probe, observed)
        else:
            live = kind.read(aws, [probe]).get(identifier) if identifier else None
        return live.outputs if live else {}
