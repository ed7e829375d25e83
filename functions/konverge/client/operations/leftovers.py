"""Finding what has the deployment's tags and no manifest. It only reads."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from konverge.aws.tags import tagged
from konverge.client.errors import Error
from konverge.client.export.choice import chosen_kinds
from konverge.client.export.inventory import Inventory
from konverge.client.remote import Connection, Remote
from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.kinds.cloudcontrol.naming import kind_name
from konverge.model.errors import Terminal
from konverge.model.kind import Kind
from konverge.model.manifest import CLUSTER, GROUP, Key
from konverge.model.ownership import DEPLOYMENT_TAG, RESOURCE_TAG, mark_of
from konverge.model.provider import Route
from konverge.model.record import Record
from konverge.observe.tenants.properties import arn_mention
from konverge.references.providers import OWN_CREDENTIALS, Providers, UndeclaredProvider


class Leftover(NamedTuple):
    kind: str
    identifier: str
    made_for: str
    """The manifest that its tags name, or `-`."""


@dataclass(frozen=True)
class Leftovers:
    account: str
    region: str
    kinds: list[str]
    """Those that were checked."""
    resources: list[Leftover]
    unlisted: list[str]
    """The ARNs that have or had the tags, and whose types cannot be listed."""
    unread: dict[str, str]
    """What could not be read, and why. The check is complete only if this is empty."""


def leftovers(connection: Connection, kinds: str | None, provider: str | None) -> Leftovers:
    chosen = chosen_kinds(kinds)
    with connection.connect() as remote:
        owner, before = remote.settings.owner, remote.store.snapshot().records
        route = _route(remote, before, provider or OWN_CREDENTIALS)
        inventory = Inventory(remote.reach(route))
        inventory.read(chosen)
        unlisted: list[str] = []
        if kinds is None:
            more, unlisted = _tagged_kinds(inventory, owner, _declared(owner, before.values()))
            inventory.read(more := [kind for kind in more if kind not in chosen])
            chosen += more
        # What was declared at either end of the listing is no leftover.
        records = [*before.values(), *remote.store.snapshot().records.values()]
    declared = _declared(owner, records)
    left = sorted(
        Leftover(kind.name, each.live.identifier, each.live.tags.get(RESOURCE_TAG, "-"))
        for kind, found in inventory.found.items()
        for each in found
        if each.live.tags.get(DEPLOYMENT_TAG) == owner and each.live.tags.get(RESOURCE_TAG) not in declared
    )
    checked = [kind.name for kind in chosen]
    return Leftovers(route.account, route.region, checked, left, unlisted, inventory.unread)


def _declared(owner: str, records: Iterable[Record]) -> set[str]:
    return {mark_of(owner, r.key)[RESOURCE_TAG] for r in records if not r.declared.removal}


def _tagged_kinds(inventory: Inventory, owner: str, declared: set[str]) -> tuple[list[Kind], list[str]]:
    """The kinds in which the Tagging API suspects a leftover, and the suspects of no kind that can be listed.

    That API goes on listing what has been deleted, so a hit only says where to look.
    """
    kinds: dict[Kind, None] = {}
    unlisted = []
    with inventory.noting_failure("the Tagging API"):
        for arn, tags in tagged(inventory.aws, {DEPLOYMENT_TAG: [owner]}):
            if (made_for := tags.get(RESOURCE_TAG, "")) not in declared:
                found = _kinds_to_list(arn, made_for)
                kinds |= dict.fromkeys(found)
                unlisted += [] if found else [arn]
    return list(kinds), unlisted


def _kinds_to_list(arn: str, made_for: str) -> list[Kind]:
    """By the kind in its mark, or else by its ARN: the mark may have another tool's kind."""
    marked = made_for.split("/")[2:3] if made_for.split("/")[1:2] == [GROUP] else []
    for names in (marked, [kind_name(each.type) for each in arn_mention("", arn, arn).names]):
        with suppress(Error):
            chosen = chosen_kinds(",".join(names))
            if kinds := [
                it for it in chosen if not (isinstance(it, CloudControlKind) and it.type.bar_to_listing)
            ]:
                return kinds
    return []


def _route(remote: Remote, records: Mapping[Key, Record], provider: str) -> Route:
    cluster = {key: record.manifest for key, record in records.items() if key.namespace == CLUSTER}
    try:
        return Providers(cluster, remote.home).route(provider).for_reading()
    except (UndeclaredProvider, Terminal) as error:
        raise Error(str(error)) from error
