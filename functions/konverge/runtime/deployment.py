"""One deployment's tables, queues and accounts. Each client is made on first use."""

import time
from functools import cache, cached_property
from typing import Any

from aws_lambda_powertools import Logger

from konverge.aws.accounts import Accounts
from konverge.model.data import Json
from konverge.model.provider import Route
from konverge.model.secret import DigestKey
from konverge.model.settings import Settings
from konverge.runtime.messages import namespace_of
from konverge.store.arrivals import Arrivals
from konverge.store.bucket import Bucket, Content
from konverge.store.digest_key import digest_key
from konverge.store.handles import Handles
from konverge.store.history import History
from konverge.store.inbox import Inbox
from konverge.store.messaging import PackedQueue, Queue
from konverge.store.pages import Page
from konverge.store.rounds import Rounds
from konverge.store.sources import Sources
from konverge.store.state import Store
from konverge.store.table import Table

logger = Logger()

_TRUST_SECONDS = 120


class Deployment:
    def __init__(self, settings: Settings, session: Any) -> None:
        self.settings = settings
        self.home = Route(settings.account, settings.region)
        self.accounts = Accounts(session)
        self.last_reports: dict[str, Content] = {}
        """By source, the status objects that this process wrote most recently."""
        self._table_seen = ("", 0.0)

    def client(self, service: str) -> Any:
        return self.accounts.at(self.home, retries=True).client(service)

    def table_identity(self) -> str:
        """It is trusted for a few minutes, which is less than a restore takes."""
        if not 0 <= time.time() - self._table_seen[1] < _TRUST_SECONDS:
            self._table_seen = self.store.identity(), time.time()
        return self._table_seen[0]

    def is_state_table(self, identity: str) -> bool:
        """Only a match is trusted."""
        if identity != self._table_seen[0]:
            self._table_seen = "", 0.0
        return identity == self.table_identity()

    @cached_property
    def store(self) -> Store:
        return Store(self.client("dynamodb"), self.settings.state_table)

    @cached_property
    def lagging_store(self) -> Store:
        return Store(self.client("dynamodb"), self.settings.state_table, is_consistent=False)

    def page(self, consistent: bool, start: Json | None = None) -> Page:
        return Page(Table(self.client("dynamodb"), self.settings.state_table), consistent, start)

    @cached_property
    def rounds(self) -> Rounds:
        return Rounds(self.client("dynamodb"), self.settings.state_table)

    @cached_property
    def arrivals(self) -> Arrivals:
        return Arrivals(self.client("dynamodb"), self.settings.state_table)

    @cached_property
    def handles(self) -> Handles:
        return Handles(self.client("dynamodb"), self.settings.state_table)

    @cached_property
    def digest_key(self) -> DigestKey:
        if not (table := self.settings.keys_table):
            return DigestKey()
        return DigestKey(self.settings.digest_key, cache(lambda: digest_key(self.client("dynamodb"), table)))

    @cached_property
    def history(self) -> History:
        return History(self.client("dynamodb"), self.settings.history_table)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.bucket, Inbox(self.client("dynamodb"), self.settings.inbox_table))

    @cached_property
    def bucket(self) -> Bucket:
        return Bucket(self.client("s3"), self.settings.bucket)

    @cached_property
    def sources_queue(self) -> Queue:
        return Queue(self.client("sqs"), self.settings.sources_queue)

    @cached_property
    def work_queue(self) -> Queue:
        return PackedQueue(self.client("sqs"), self.settings.work_queue, namespace_of)

    @cached_property
    def sweeps_queue(self) -> Queue:
        return Queue(self.client("sqs"), self.settings.sweeps_queue)
