"""konverge with one safeguard taken out. The checks have to notice each."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from konverge.blueprints.expansion import Expansions
from konverge.ingest import sources
from konverge.kinds.cloudcontrol.data import losses
from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.kinds.cloudcontrol.updates import write_only
from konverge.lifecycle import converge
from konverge.lifecycle.situation import Situation
from konverge.lifecycle.status import drift
from konverge.lifecycle.updates import partial
from konverge.references import resolve
from konverge.removals.mass_removal import MassRemoval, SlowRemoval
from konverge.store import state as store
from konverge.store.table import Table
from konverge_sandbox.functions import Functions


def without_intent():
    """It is never stored."""
    stored = store._state

    def forgetful(record, news):
        if record.instance.pending_create:
            record = record.having(replace(record.instance, existence=None), write=None)
        return stored(record, news)

    return patch.object(store, "_state", forgetful)


def without_lease():
    """Every worker finds that it holds the lease."""
    request = Table._request

    def unguarded(table, write):
        always = "NOT (#owner = :owner AND attribute_not_exists(pk))"
        condition = write.condition and write.condition.replace("#owner = :owner", always)
        return request(table, write._replace(condition=condition))

    return patch.object(Table, "_request", unguarded)


def without_ownership():
    """Whatever has the name is ours."""
    return patch.object(Situation, "is_ours", property(lambda situation: bool(situation.live)))


def without_minimal_patch():
    """Every write-only value is sent again."""
    return patch.object(write_only, "when_resent", lambda *_: write_only.Resend.ALWAYS)


def without_generator_rule():
    """A generator counts as a setting, which is sent again."""
    when_resent = write_only.when_resent

    def as_a_setting(node, value=None):
        is_generator = node.path[0] == "GenerateSecretString"
        return write_only.Resend.ALWAYS if is_generator else when_resent(node, value)

    return patch.object(write_only, "when_resent", as_a_setting)


def without_replica_rule():
    """A replica holds no data."""
    return patch.dict(losses._RULES, copies=lambda _: None)


def without_loss_check():
    """No change loses data."""
    return patch.object(partial, "losses", lambda *_: {})


@contextmanager
def without_deployment_limit():
    """Removals are counted only by namespace. Either rule alone holds files that are deleted at once."""
    with (
        patch.object(MassRemoval, "hold", lambda *_: None),
        patch.object(SlowRemoval, "hold", lambda *_: None),
    ):
        yield


def without_secret_outputs():
    """No status field is secret."""
    return patch.object(CloudControlKind, "secret_outputs", lambda *_: ())


def without_partial_repair():
    """An edit that waits stops every repair."""
    return patch.object(converge, "repairs", lambda *_: ())


def without_drift_report():
    """Status says NoDrift, whatever was found."""
    return patch.object(drift, "condition", lambda *_: drift.Condition(False, "NoDrift", "None was seen"))


def without_acknowledgement():
    """A sweep's message is handed back although it was dealt with."""
    run = Functions._run

    def failing(functions, function, event):
        result = run(functions, function, event)
        if function.name == "sweep":
            return {"batchItemFailures": [{"itemIdentifier": it["messageId"]} for it in event["Records"]]}
        return result

    return patch.object(Functions, "_run", failing)


def without_last_members():
    """An instance that does not expand has no members."""
    last_good = Expansions._last_good

    def forgetful(expansions, *given):
        return last_good(replace(expansions, records=lambda _: {}), *given)

    return patch.object(Expansions, "_last_good", forgetful)


def without_share_check():
    """Everything is shared."""
    return patch.object(resolve, "is_shared_with", lambda *_: True)


def without_standing_use():
    """A use ends with its share."""

    def only_if_shared(resolver, link, target):
        user = resolver.record
        return not resolve.needs_share(user, target.key) or resolve.is_shared_with(
            target.manifest, user.key.namespace
        )

    return patch.object(resolve._Resolver, "_may_use", only_if_shared)


def without_recovery():
    """After a loss of state, what the bucket remembers is not used."""
    first_records = sources.first_records
    return patch.object(
        sources, "first_records", lambda *given, **named: first_records(*given, **named | {"instances": {}})
    )


MUTANTS = {
    "intent": without_intent,
    "lease": without_lease,
    "ownership": without_ownership,
    "minimal-patch": without_minimal_patch,
    "generator-rule": without_generator_rule,
    "replica-rule": without_replica_rule,
    "loss-check": without_loss_check,
    "deployment-limit": without_deployment_limit,
    "secret-outputs": without_secret_outputs,
    "partial-repair": without_partial_repair,
    "drift-report": without_drift_report,
    "acknowledgement": without_acknowledgement,
    "last-members": without_last_members,
    "share-check": without_share_check,
    "standing-use": without_standing_use,
    "recovery": without_recovery,
}


def _made(*kinds, trusting=False):
    return [("begin", list(kinds), trusting, 0), ("declare", list(kinds), "a"), ("wait", 60)]


def _with_teams(*deeds):
    opening = [("teams", "publish"), ("teams", "share", "blue"), ("teams", "ask_for", "blue", "web")]
    return [("begin", [], False, 0), *opening, ("rest",), *(("teams", *deed) for deed in deeds)]


_SECRET = "SecretsManagerSecret"
_LONGER_RETENTION = [*_made("LogGroup"), ("meddle", "tamper", "LogGroup"), ("wait", 5), ("sweep",)]
# For each, the promise that it keeps, words from the check that has to fail, and a short history.
STORIES = {
    "intent": (
        1,
        "a duplicate",
        [
            ("begin", ["VPC"], True, 20),
            ("trouble", "lose", "managed write", 0, "before", 1),
            ("declare", ["VPC"], "a"),
            ("wait", 60),
        ],
    ),
    "lease": (
        1,
        "a duplicate",
        [
            ("begin", ["VPC"], True, 0),
            ("trouble", "overlap", "managed", 0, "after", 1),
            ("declare", ["VPC"], "a"),
            ("wait", 60),
        ],
    ),
    "ownership": (
        2,
        "somebody else's",
        [
            ("begin", ["IAMRole"], True, 0),
            ("take_next_name", "IAMRole"),
            ("reshape", "IAMRole"),
            ("declare", ["IAMRole"], "a"),
        ],
    ),
    "minimal-patch": (
        5,
        "overwrites a rotated value",
        [*_made("SecretsManagerSecret"), ("rotate",), ("edit", "SecretsManagerSecret")],
    ),
    "generator-rule": (
        5,
        "GenerateSecretString",
        [*_made(_SECRET, trusting=True), ("reshape", _SECRET), ("wait", 120), ("rotate",), ("edit", _SECRET)],
    ),
    "replica-rule": (
        5,
        "drops a replica",
        [*_made(_SECRET), ("meddle", "tamper", _SECRET), ("wait", 5), ("sweep",)],
    ),
    "loss-check": (5, "shortens the retention", _LONGER_RETENTION),
    "deployment-limit": (5, "across namespaces", [("begin", [], False, 0), ("gather",)]),
    "secret-outputs": (9, "a generated secret", _made("CognitoUserPoolClient", "SSMParameter")),
    "partial-repair": (
        7,
        "drift is not repaired",
        [*_made("IAMRole"), ("obstruct", "IAMRole", "unresolved", False), ("wait", 10), ("tamper_beside",)],
    ),
    "drift-report": (8, "says NoDrift", _LONGER_RETENTION),
    # The denials leave a dead letter too, which is explained.
    "acknowledgement": (
        7,
        "a dead letter",
        [
            ("begin", ["VPC"], True, 0),
            ("trouble", "deny", "any", 0, "before", 8),
            ("declare", ["VPC"], "a"),
            ("wait", 7200),
            ("sweep",),
            ("wait", 7200),
        ],
    ),
    "last-members": (5, "neither removed nor replaced", _with_teams(("spoil", "withdrawn"))),
    "share-check": (2, "not shared with it", _with_teams(("ask_for", "red", "web"))),
    "standing-use": (7, "runs, and is not Ready", _with_teams(("share",), ("change_port",))),
    "recovery": (1, "a duplicate", [*_made("CognitoUserPoolClient"), ("lose_state", 0)]),
}
