"""Claims keep two manifests from driving one AWS resource, even before it exists."""

import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

from konverge.model.errors import Conflict, Retryable
from konverge.model.kind import Kind, Live
from konverge.model.record import Record
from konverge.model.state import AccountRegion
from konverge.store.state import Store

_MAX_NAME = 900


def claim_on(place: AccountRegion, kind: Kind, name: str) -> str:
    return f"{place.scope} {kind.aws_type}/{name}".encode()[:_MAX_NAME].decode(errors="ignore")


def name_to_claim(live: Live, wanted: str | None = None) -> str:
    """A slot has many spellings, so only its identifier keeps another manifest from adopting it."""
    return live.identifier if live.fills_slot else live.name or wanted or live.identifier


def hold_claim(store: Store, record: Record, kind: Kind, name: str | None, slot: str | None = None) -> None:
    """Hold the claim on this AWS name or identifier, and no other but that on the slot which it fills."""
    if not ((place := record.instance.place) and name):
        return
    wanted = {claim_on(place, kind, each): each for each in (name, slot) if each}
    store.unclaim((claim, record.key) for claim in record.state.claims if claim not in wanted)
    held = [claim for claim in record.state.claims if claim in wanted]
    try:
        for claim in wanted:
            if claim not in held:
                _take(store, record, claim, wanted[claim])
                held.append(claim)
    finally:
        _note(record, *(claim for claim in wanted if claim in held))


def _take(store: Store, record: Record, claim: str, name: str) -> None:
    key, holder = record.key, store.claim(claim, record.key)
    if holder == key:
        return
    who = "Another namespace" if record.is_tenant and holder.namespace != key.namespace else holder.label
    other = store.records([holder]).get(holder)
    if other and claim in other.state.claims:
        raise Conflict(f"{who} already names {name}. Choose another name, or keep one manifest")
    # Its record does not show the claim: either it is about to, or a crash left the claim behind.
    is_at_work = other and (other.leased_until or 0) > time.time()
    if is_at_work or store.claim(claim, key, taking_from=holder) != key:
        raise Retryable(f"{who} is claiming {name}")


def _note(record: Record, claim: str | None = None, slot_claim: str | None = None) -> None:
    record.state = replace(record.state, claim=claim, slot_claim=slot_claim)


def try_claims(store: Store, wanted: Iterable[tuple[Record, Kind, str | None]]) -> None:
    """Take the first claims of many records at once. `hold_claim` deals with any that this does not get."""
    claims = [
        (record, claim_on(record.instance.place, kind, name))
        for record, kind, name in wanted
        if record.instance.place and name and not record.state.claim
    ]
    held = store.claim_each([(claim, record.key) for record, claim in claims])
    for record, claim in compress(claims, held):
        _note(record, claim)


def drop_claim(store: Store, *records: Record) -> None:
    store.unclaim((claim, record.key) for record in records for claim in record.state.claims)
    for record in records:
        _note(record)
