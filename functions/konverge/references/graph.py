"""Who refers to whom, and so who waits for whom."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import repeat

from konverge.model.data import as_text, dig
from konverge.model.kind import Kind
from konverge.model.manifest import ANY, CLUSTER, Key
from konverge.model.marks import Edge
from konverge.model.provider import Route
from konverge.model.record import Record
from konverge.model.renames import former_keys
from konverge.model.state import STUCK
from konverge.references.parents import parent_edges
from konverge.references.providers import Providers, aws_values
from konverge.references.records import Records
from konverge.references.resolve import resolve

# How long a new user of a role waits for the role's policies, which may in turn be waiting for it.
_ATTACHING_SECONDS = 120


class Graph:
    def __init__(self, records: Records, kind_of: Callable[[Record], Kind | None], home: Route) -> None:
        """`records` must already know every provider and namespace."""
        self.records, self.kind_of = records, kind_of
        cluster = {key: records.known[key].manifest for key in records.known if key.namespace == CLUSTER}
        removed = {key for key in cluster if records.known[key].declared.removal}
        self.providers = Providers(cluster, home, removed)
        # It must not refer to `self`, or the records would wait for the garbage collector.
        records.aws_of = partial(aws_values, self.providers)
        self._named: dict[Key, dict[Key, Edge]] = {}
        self.acyclic: set[Key] = set()
        """Those that lead to no cycle, so that no later search follows them again."""

    def named_by(self, record: Record) -> dict[Key, Edge]:
        """The edges that its manifest needs."""
        if record.key not in self._named:
            found = resolve(self.kind_of(record), record, self.records)
            named = (key for key in found.unresolved if key.name != ANY and key not in found.unshared)
            missing = (key for key in named if not self.records.get(key))
            awaited = {newcomers_to(key.namespace): Edge.OUTLIVES for key in missing}
            if not (record.state.may_exist or record.declared.removal):
                # It is woken when the manifest that it is to take over from is dropped.
                awaited |= {k: Edge.OUTLIVES for k in former_keys(record.manifest) if self.records.get(k)}
            parents = dict.fromkeys(parent_edges(record, self.kind_of, self.records), Edge.OUTLIVES)
            self._named[record.key] = awaited | found.uses | parents | self.providers.uses(record)
        return self._named[record.key]

    def users(self, key: Key) -> Iterator[tuple[Record, Edge]]:
        return self._users_among(self.records.with_edge_to(key), key)

    def _users_among(self, records: Iterable[Record], key: Key) -> Iterator[tuple[Record, Edge]]:
        """An edge counts only if its user still knows of it: a crash can leave one behind."""
        for user in records:
            edge = user.state.uses.get(key) or self.named_by(user).get(key)
            if edge and edge is not Edge.OUTLIVES and user.key != key:
                yield user, edge

    def relying_on(self, record: Record) -> Iterator[tuple[Record, Edge]]:
        """Its users, and those that took it up before it was moved and have not left it yet."""
        yield from self.users(record.key)
        if (former := record.declared.moved_from) and not self.records.get(former):
            for user, edge in self.users(former):
                if user.key != record.key and record.key not in user.state.uses and _took_from(user, former):
                    yield user, edge

    def all_users(self, key: Key) -> Iterator[Key]:
        """Its users, theirs and so on, with a look-up for each. It never ends if `key` is among them."""
        seen = set(queue := [key])
        for each in queue:
            users = self.records.user_keys(each)
            if key in users:
                yield from repeat(key)
            queue += (fresh := [user for user in users if user not in seen])
            seen.update(fresh)
            yield each

    def still_attaching(self, record: Record, now: float) -> list[Key]:
        """What is being attached to the resources that `record` is about to take up."""
        if self.records.is_planned:
            return []
        waiting = []
        for key, edge in self.named_by(record).items():
            target = self.records.get(key) if edge is Edge.NEEDS else None
            if not (target and (kind := self.kind_of(target)) and kind.traits.takes_attachments):
                continue
            if not record.state.may_exist or not is_on(record, target):
                waiting += [
                    user.key
                    for user, how in self._users_among(self.records.attachable_to(key), key)
                    if how is Edge.ATTACHES
                    and not (user.usable and is_on(user, target))
                    and not (
                        user.declared.removal or user.status.reason in STUCK or record.key in user.state.uses
                    )
                    and now < max(target.status.since, user.declared.current.at) + _ATTACHING_SECONDS
                ]
        return waiting

    def follows_its_host(self, record: Record) -> bool:
        """It is attached to something that is being replaced, which was allowed for the two together."""
        return any(host.state.replacement and not is_on(record, host) for host in self._hosts(record))

    def live_users(self, record: Record) -> list[Key]:
        users = self.relying_on(record)
        return [user.key for user, edge in users if user.state.may_exist and edge is not Edge.ATTACHES]

    def not_moved(self, record: Record) -> list[Record]:
        """The users that may still be on the predecessor. An attachment's are those of its host."""
        hosts = [host for host in self._hosts(record) if host.state.replacement]
        return [
            user
            for target in (record, *hosts)
            for user, edge in self.relying_on(target)
            if user.state.may_exist
            and (target is record or edge is not Edge.ATTACHES)
            # Two that name each other may be replaced together, and then neither is Ready first.
            and not (is_on(user, target) and (user.usable if edge is Edge.LATE else user.ready))
        ]

    def _hosts(self, record: Record) -> list[Record]:
        keys = (key for key, edge in record.state.uses.items() if edge is Edge.ATTACHES)
        return [host for key in keys if (host := self.records.get(key))]


def _took_from(user: Record, key: Key) -> bool:
    return any(output.key == key for output in user.state.resolved)


def is_on(user: Record, target: Record, but_for: Collection[str] = ()) -> bool:
    """Every value that it last took from the target is still the target's."""
    return all(
        as_text(dig(target.status.outputs, output)) == value
        for (key, output), value in user.state.resolved.items()
        if key == target.key and output and output not in but_for
    )


def newcomers_to(namespace: str) -> Key:
    """What a resource hangs an edge on while something that it names there is not declared."""
    return Key.of(namespace, ANY, ANY)


def ordering(uses: Mapping[Key, Edge]) -> list[Key]:
    """The targets that must exist first."""
    first = (key for key, edge in uses.items() if edge in (Edge.NEEDS, Edge.ATTACHES))
    return [key for key in first if key.name != ANY and key.namespace != CLUSTER]
