"""A plan for a pull request.

Whatever a user or AWS wrote stands inside a fence, where neither Markdown, HTML nor a mention has any effect.
Each line there starts with a sign, so none can close it.
"""

from collections.abc import Sequence

from konverge.client.formats import count
from konverge.client.operations.plan import Plan
from konverge.plan.changes import FAILURES, Action, PlannedChange
from konverge_cli.render import plan as wording

# GitHub takes 65,536 characters in a comment. The rest is for whatever a workflow adds.
MAX_BYTES = 60_000
_WIDTH = 100
# What is cut short loses these last.
_BY_RISK = (Action.ERROR, Action.CONFLICT, Action.DELETE, Action.REPLACE, Action.ABANDON, Action.WAIT)
_FENCE = "```"


def as_markdown(plan: Plan) -> str:
    loss = [f"**{warning}**"] if (warning := wording.loss_warning(plan)) else []
    head = [f"### {plan.summary.removesuffix('.')}", *loss, *wording.advice(plan)]
    foot = [f"To do exactly this, apply with `--plan {plan.digest}`."] if plan.digest else []
    planned_changes = sorted((*plan.changes, *plan.remarks), key=_risk)
    blocks, shortened, left_out = _fitted(planned_changes, MAX_BYTES - 1000)
    body = ["\n".join([f"{_FENCE}diff", "\n\n".join(blocks), _FENCE])] if blocks else []
    if shortened or left_out:
        body.append(
            f"**Cut to fit a comment:** {count(shortened, 'resource')} shown without details, and {left_out} "
            "left out. `konverge plan` prints it all."
        )
    return "\n\n".join([*head, *body, *(foot if plan.changes else ())]) + "\n"


def _risk(planned: PlannedChange) -> tuple[bool, bool, int]:
    return planned.action not in FAILURES, not planned.loses_data, (*_BY_RISK, *Action).index(planned.action)


def _fitted(planned_changes: Sequence[PlannedChange], room: int) -> tuple[list[str], int, int]:
    """Every heading that fits, and then the details that do. Also how many lost those, and how many both."""
    whole = [[_row(line) for line in wording.lines(each, _WIDTH)] for each in planned_changes]
    blocks = []
    for rows in whole:
        if _size(rows[0]) > room:
            break
        blocks.append(rows[0])
        room -= _size(rows[0])
    shortened = 0
    for at, heading in enumerate(blocks):
        full = "\n".join(whole[at])
        if (more := _size(full) - _size(heading)) <= room:
            blocks[at], room = full, room - more
        else:
            shortened += 1
    return blocks, shortened, len(whole) - len(blocks)


def _row(line: wording.Line) -> str:
    """A diff colours `!`, and a closing fence may be indented by three spaces but no more."""
    sign = "!" if line.sign == "~" and line.text.startswith(" ") else line.sign
    return f"{sign} {line.text}" if sign != " " else f"    {line.text.removeprefix('  ')}"


def _size(text: str) -> int:
    return len(text.encode()) + 2
