"""Kinds whose manifests hand items to each other, as route tables and associations do subnets."""

from konverge.model.data import Json
from konverge.model.delta import Delta
from konverge.model.kind import Aws, Live, Target, WriteResult


class HandsOver:
    """They agree on a handover through their memos, which each reads in `Target.peers`."""

    item_prefix: str
    """How an item's id starts. Each such id in a manifest or a memo gets an edge, by which peers find it."""

    @property
    def bar_to_moves(self) -> str | None:
        """For a plan: why it hands over, and is handed, only an item that stays where it is."""
        return None

    def noted(self, memo: Json, live: Live, applied: Json, wanted: Json | None, delta: Delta) -> Json:
        """The memo after a read. `wanted` is set if AWS has it, or is about to be given it with `delta`."""
        return memo

    def instead_of_create(self, aws: Aws, target: Target) -> WriteResult | None:
        """Reads only, and comes before the create is stored. None lets that go ahead."""
        return None
