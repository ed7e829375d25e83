"""Reading a record's state of format 1. It is stored in the current format at its next save."""

from konverge.model.data import Json, present

_STATUS = "revision generation confirmed reason message since drift outputs progress"
_PHASES = {
    (True, False): "DeletingFirst",
    (False, False): "Creating",
    (False, True): "Serving",
    (True, True): "Retiring",
}


def from_format_1(old: Json) -> Json:
    approval, streak, replaced = old.get("approval"), old.get("streak"), old.get("predecessor")
    attempts = streak and {"goal": streak["target"], "at": streak["at"], "counts": streak["updates"]}
    return _picked(old, "uses claim pinned") | present(
        status=_picked(old, _STATUS) | present(approval=approval and {"id": approval}),
        instance=_instance(old) | present(spec_hash=old.get("aim")),
        write=_write(old),
        replacement=replaced and _replacement(replaced, old.get("serving", False)),
        schedule=_picked(old, "due checked_at retry waits failures failing_since")
        | present(attempts=attempts),
        journal=present(open=old.get("doing"), entries=old.get("journal")),
        resolved=[[*name.split("#", 1), value] for name, value in old.get("resolved", {}).items()],
        approvals_spent=old.get("replacements"),
        unscrubbed=bool(old),
    )


def _instance(old: Json) -> Json:
    create = (intent := old.get("intent")) and intent | {"spec_hash": intent["aim"]}
    return _picked(old, "place aws_name applied memo deleting synced_at") | present(
        existence=old.get("binding") or create
    )


def _write(old: Json) -> Json | None:
    if operation := old.get("operation"):
        stage = {"id": operation, "at": old.get("operation_at", 0), "first_poll": old.get("first_poll", 0)}
    elif call := old.get("intent") or old.get("attempt"):
        stage = {"token": call["token"], "request_hash": call["aim"]}
    else:
        return None
    return present(stage=stage, on_success=old.get("sent"))


def _replacement(old: Json, serving: bool) -> Json:
    return present(
        phase=_PHASES[old.get("going", False), serving],
        old=_instance(old),
        change_id=old["occasion"],
        spec_hash=old["aim"],
        earlier=old.get("earlier") and _replacement(old["earlier"], serving=False),
    )


def _picked(old: Json, names: str) -> Json:
    return {name: old[name] for name in names.split() if name in old}
