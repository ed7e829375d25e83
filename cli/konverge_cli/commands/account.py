"""`konverge export` and `konverge leftovers`, which list what an account holds. They only read."""

from konverge.client.errors import Error
from konverge.client.export.manifests import Export
from konverge.client.formats import count
from konverge.client.operations.leftovers import Leftovers
from konverge_cli.render.terminal import columns, emit, line, say, warn, write

_JOINS = {"exported": " as ", "part of": " ", "not covered": ": "}


def export(found: Export) -> None:
    emit(found.yaml)
    for warning in found.warnings:
        warn(warning)
    write(
        [line(f"{each.address}: {each.result}{_JOINS[each.result]}{each.detail}") for each in found.outcomes],
        stderr=True,
    )
    say(f"Exported {count(len(found.documents), 'resource')} from {found.account} in {found.region}")
    if found.left_out:
        say("Left out ", ", ".join(f"{number} {keeper}" for keeper, number in found.left_out.items()))
    if uncovered := sum(each.result == "not covered" for each in found.outcomes):
        say(f"Not covered: {uncovered} of the {len(found.outcomes)} listed above")
    if found.unlisted is not None:
        examples = f", such as {', '.join(found.unlisted)}" if found.unlisted else ""
        say(f"Did not look at other Cloud Control types{examples}. Name them with --kinds")
    if found.steps:
        heading = "Before you adopt them, make the old tool let go without deleting:"
        write([line(), line((heading, "bold")), *map(line, found.steps)], stderr=True)
    if found.unread:
        raise Error(
            "the export is incomplete, since these could not be read",
            "Mend that, or choose other --kinds. What could be read is on standard output.",
            (f"{what}: {why}" for what, why in sorted(found.unread.items())),
        )


def leftovers(found: Leftovers, named_kinds: bool) -> None:
    left, where = found.resources, f"{found.account} in {found.region}"
    if left:
        write(columns([[(heading, "bold") for heading in ("KIND", "ID", "MADE FOR")], *left]))
    for arn in found.unlisted:
        warn(f"{arn} has or had konverge's tags, and its type cannot be listed. Check it yourself")
    say(
        "Not checked: other kinds, other regions, and resources without tags."
        if named_kinds
        else "Not checked: other regions, resources without tags, and types that the Tagging API leaves out."
    )
    if found.unread:
        details = (f"{what}: {why}" for what, why in sorted(found.unread.items()))
        raise Error("the check is incomplete, since these could not be read", details=details)
    if left:
        raise Error(
            f"{where} has {count(len(left), 'leftover')}",
            "`konverge get -A` shows those that are still being removed. "
            "Declare the others again, or delete them yourself.",
        )
    say(f"No leftovers of {count(len(found.kinds), 'kind')} in {where}.")
