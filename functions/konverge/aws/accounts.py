"""Clients for managed accounts, with assumed credentials cached and renewed."""

import gc
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

from botocore.config import Config

from konverge.aws.pacing import TRIES, Limits, Pace
from konverge.model.data import Json, present
from konverge.model.provider import Hop, Route

_RENEW_EARLY_SECONDS = 120
# Each takes a megabyte or so, and a deployment may reach hundreds of accounts.
_KEPT_CLIENTS = 64


@dataclass
class _Login:
    keys: Json = field(default_factory=dict)
    expires_at: float = float("inf")


class Accounts:
    def __init__(self, session: Any) -> None:
        self._session = session
        self._logins: dict[tuple[Hop, ...], _Login] = {(): _Login()}
        # A lock for each chain, so that one slow account does not hold up the others.
        self._logging_in: dict[tuple[Hop, ...], Lock] = defaultdict(Lock)
        self._making_client = Lock()
        self._clients: dict[tuple[object, ...], tuple[_Login, Any]] = {}
        """The one that was used last comes last."""
        self._paces: dict[tuple[tuple[Hop, ...], str, str], Pace] = defaultdict(
            lambda: Pace(lambda: self._limits)
        )
        self._limits = Limits()
        self._dropped = 0

    def at(self, route: Route, retries: bool) -> "Reach":
        """Writers retry only throttles: a repeated create that takes no token makes a duplicate."""
        return Reach(self, route, retries)

    @contextmanager
    def within(self, limits: Limits) -> Iterator[None]:
        """They apply to every client, in every thread."""
        before, self._limits = self._limits, limits
        try:
            yield
        finally:
            self._limits = before

    def forget(self) -> None:
        self._logins = {(): self._logins[()]}
        for pace in self._paces.values():
            pace.reset()

    def client(self, hops: tuple[Hop, ...], service: str, region: str, retries: bool) -> Any:
        login, wanted = self._login(hops), (hops, service, region, retries)
        with self._making_client:
            made_for, client = self._clients.pop(wanted, (None, None))
            if made_for is not login:
                config = Config(
                    connect_timeout=5,
                    read_timeout=20,
                    retries={"mode": "standard", "total_max_attempts": TRIES if retries else 1},
                )
                client = self._session.create_client(service, region, config=config, **login.keys)
                self._paces[hops, service, region].govern(client, impatient=not retries)
            self._clients[wanted] = login, client
            if len(self._clients) > _KEPT_CLIENTS:
                del self._clients[next(iter(self._clients))]
                self._dropped += 1
                if self._dropped % _KEPT_CLIENTS == 0:
                    # A client refers to itself, and by this age only a full collection frees it.
                    gc.collect()
            return client

    def _login(self, hops: tuple[Hop, ...]) -> _Login:
        with self._logging_in[hops]:
            login = self._logins.get(hops)
            if login is None or time.time() > login.expires_at - _RENEW_EARLY_SECONDS:
                login = self._logins[hops] = self._assume(hops)
            return login

    def _assume(self, hops: tuple[Hop, ...]) -> _Login:
        hop = hops[-1]
        given = self.client(hops[:-1], "sts", hop.sts_region, retries=True).assume_role(
            RoleArn=hop.role_arn,
            RoleSessionName=hop.session_name,
            DurationSeconds=hop.seconds,
            **present(ExternalId=hop.external_id),
        )["Credentials"]
        keys = {
            "aws_access_key_id": given["AccessKeyId"],
            "aws_secret_access_key": given["SecretAccessKey"],
            "aws_session_token": given["SessionToken"],
        }
        return _Login(keys, given["Expiration"].timestamp())


@dataclass(frozen=True)
class Reach:
    """One account and region, as a kind sees it."""

    accounts: Accounts
    route: Route
    retries: bool

    @property
    def account(self) -> str:
        return self.route.account

    @property
    def region(self) -> str:
        return self.route.region

    def in_region(self, region: str) -> "Reach":
        return replace(self, route=replace(self.route, region=region))

    def client(self, service: str) -> Any:
        return self.accounts.client(self.route.hops, service, self.route.region, self.retries)
