"""Reaching a deployment, and saying what to do when that fails."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import boto3
from botocore import exceptions as aws
from botocore.config import Config

from konverge.aws.accounts import Accounts, Reach
from konverge.aws.errors import code_of, describe, ignoring
from konverge.client.errors import Error
from konverge.client.grants import DENIED, WRITES, GrantedStore, advice_on_denial
from konverge.client.progress import Listener
from konverge.model.data import Json
from konverge.model.layout import discovery_parameter
from konverge.model.provider import Route
from konverge.model.settings import Discovery, Settings
from konverge.store.bucket import Bucket, Overwritten
from konverge.store.history import History
from konverge.store.inbox import Inbox
from konverge.store.rounds import Rounds
from konverge.store.sources import Sources
from konverge.store.table import NewerFormat

if TYPE_CHECKING:
    from konverge.runtime.deployment import Deployment

T = TypeVar("T")
R = TypeVar("R")

_THREADS = 10
_CONFIG = Config(connect_timeout=5, read_timeout=30, retries={"mode": "standard", "total_max_attempts": 3})
_SIGN_IN = "Set AWS_PROFILE or sign in again. To try konverge without an account, run `konverge sandbox`."
_LACKING = "your credentials lack a permission"
_BAD_CREDENTIALS = re.compile("Expired|Token|AccessKey|Signature|UnrecognizedClient")


class NoDeployment(Error):
    """The account and region have no deployment of that name."""


class Remote:
    def __init__(self, deployment: str, session: boto3.Session | None) -> None:
        self._session = session or _default_session()
        self.botocore = self._session._session
        place, _, name = deployment.rpartition("/")
        self.found = self._discover(name)
        if place and deployment != (actual := self.settings.owner):
            raise Error(
                f"your credentials and region lead to {actual}, not {deployment}",
                "Check AWS_PROFILE and AWS_REGION. A deployment is NAME, or ACCOUNT/REGION/NAME.",
            )
        self.has_written = False

    @cached_property
    def settings(self) -> Settings:
        try:
            return Settings.model_validate(self.found.settings)
        except ValueError:
            raise Error("the deployment is older than this command", "Deploy the stack again.") from None

    @property
    def home(self) -> Route:
        return Route(self.settings.account, self.settings.region)

    def reach(self, route: Route) -> Reach:
        """Clients for an account and region, from the caller's credentials or a role that they can assume."""
        return Accounts(self.botocore).at(route, retries=True)

    def engine(self) -> "Deployment":
        """The deployment as the engine sees it, with the caller's credentials."""
        # Imported here because the engine would slow every other method down.
        from konverge.runtime.deployment import Deployment

        deployment = Deployment(self.settings, self.botocore)
        deployment.store = self.store
        return deployment

    @cached_property
    def s3(self) -> Any:
        client = _client(self._session, "s3")
        for operation in WRITES:
            client.meta.events.register(f"after-call.s3.{operation}", self._note_write)
        return client

    @cached_property
    def bucket(self) -> Bucket:
        return Bucket(self.s3, self.found.bucket)

    @cached_property
    def store(self) -> GrantedStore:
        return GrantedStore(self._dynamodb, self.found.stateTable, lambda: self.bucket)

    @cached_property
    def rounds(self) -> Rounds:
        return Rounds(self._dynamodb, self.found.stateTable)

    @cached_property
    def history(self) -> History:
        return History(self._dynamodb, self.settings.history_table)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.bucket, Inbox(self._dynamodb, self.found.inboxTable))

    @cached_property
    def _dynamodb(self) -> Any:
        return _client(self._session, "dynamodb")

    def _note_write(self, parsed: Json, **_: Any) -> None:
        if parsed.get("Error", {}).get("Code") not in DENIED:
            self.has_written = True

    def _discover(self, deployment: str) -> Discovery:
        name = discovery_parameter(deployment)
        with ignoring("ParameterNotFound"):
            value = _client(self._session, "ssm").get_parameter(Name=name)["Parameter"]["Value"]
            try:
                return Discovery.model_validate_json(value)
            except ValueError:
                raise Error(
                    f"the SSM parameter {name} is not konverge's", "Deploy the stack again."
                ) from None
        raise NoDeployment(
            f"this account has no deployment named {deployment} in {self._session.region_name}",
            "Check the profile, the region and --deployment, or deploy one with `cdk deploy`.",
        )


@dataclass(frozen=True)
class Connection:
    """A client's settings. Each call connects afresh, so making one calls no AWS."""

    deployment: str = "default"
    """NAME, or ACCOUNT/REGION/NAME, which also checks where the credentials lead."""
    session: boto3.Session | None = None
    timeout: float = 900
    """The seconds that one call may spend waiting. The deployment's work goes on after that."""
    listener: Listener = field(default_factory=Listener)

    @contextmanager
    def connect(self, if_denied: str = "") -> Iterator[Remote]:
        """Turns AWS's errors inside the block into `Error`. `if_denied` replaces the usual advice."""
        remote = None
        try:
            yield (remote := Remote(self.deployment, self.session))
        except (aws.ClientError, aws.BotoCoreError) as error:
            if isinstance(error, aws.ClientError) and code_of(error) in DENIED:
                advice, details = if_denied or advice_on_denial(error.operation_name), [describe(error)]
                if remote and remote.has_written:
                    raise Error(_LACKING, advice, details) from error
                # Without the cause, whose notes speak of work that is half done.
                raise Error(f"{_LACKING}, so nothing was changed", advice, details) from None
            raise _stop_for(error) from error
        except Overwritten as error:
            raise Error(
                f"someone changed {error} meanwhile", "Their version stands. Look at it first."
            ) from error
        except NewerFormat as error:
            raise Error(str(error)) from error


def own_account(session: boto3.Session | None) -> Reach:
    """The account and region of the caller's credentials, which need have no deployment."""
    try:
        if not (session := session or _default_session()).region_name:
            raise Error("no region is set", "Set AWS_REGION, or a region in your profile.")
        account = _client(session, "sts").get_caller_identity()["Account"]
    except (aws.ClientError, aws.BotoCoreError) as error:
        raise _stop_for(error) from error
    return Accounts(session._session).at(Route(account, session.region_name), retries=True)


def in_parallel(call: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """After a failure or an interrupt, no more calls are started."""
    pool = ThreadPoolExecutor(_THREADS)
    try:
        return list(pool.map(call, items))
    finally:
        pool.shutdown(cancel_futures=True)


def _default_session() -> boto3.Session:
    # boto3 reads only AWS_DEFAULT_REGION, where the AWS CLI prefers AWS_REGION.
    return boto3.Session(region_name=os.environ.get("AWS_REGION") or None)


def _client(session: boto3.Session, service: str) -> Any:
    try:
        return session.client(service, config=_CONFIG)
    except ValueError as error:
        raise Error(str(error), "Check your AWS_ variables and profile.") from error


def _stop_for(error: Exception) -> Error:
    said = describe(error) if isinstance(error, aws.ClientError) else " ".join(str(error).split())
    return Error(said, _advice_on(error))


def _advice_on(error: Exception) -> str:
    if isinstance(error, aws.ClientError) and not _BAD_CREDENTIALS.search(code := code_of(error)):
        if code in ("NoSuchBucket", "ResourceNotFoundException"):
            return "A part of the deployment is missing. Look at its CloudFormation stack."
        return "Check the arguments, and try again."
    if isinstance(error, aws.NoRegionError | aws.InvalidRegionError):
        return "Set AWS_REGION, or a region in your profile, to the deployment's region."
    if isinstance(error, aws.ConnectionError | aws.HTTPClientError):
        return "Check the network and AWS_ENDPOINT_URL. If that is a sandbox, check that it still runs."
    return _SIGN_IN
