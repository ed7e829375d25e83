"""A plan as text for a terminal. The Markdown form uses the same lines."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from rich.text import Text

from konverge.client.formats import count, printable
from konverge.client.operations.plan import Plan
from konverge.lifecycle.fate import with_its_data
from konverge.model.secret import HIDDEN
from konverge.model.text import document_in
from konverge.model.unknown import is_unknown
from konverge.plan.changes import Action, FieldChange, PlannedChange
from konverge_cli.render.terminal import line

_NARROWEST = 40
_PAUSED = "The deployment is paused, so nothing happens in AWS until it is resumed."


class Look(NamedTuple):
    sign: str
    style: str
    phrase: str


LOOKS = {
    Action.CREATE: Look("+", "green", "will be created"),
    Action.ADOPT: Look("+", "cyan", "will be adopted"),
    Action.MOVE: Look("~", "cyan", "will be moved, and keeps its AWS resource"),
    Action.UPDATE: Look("~", "yellow", "will be updated"),
    Action.REPLACE: Look("!", "magenta", "will be replaced"),
    Action.DELETE: Look("-", "red", "will be deleted"),
    Action.ABANDON: Look("-", "yellow", "will be abandoned, and left in AWS"),
    Action.FORGET: Look("-", "yellow", "will be forgotten, with no change in AWS"),
    Action.RECORD: Look("~", "cyan", "will be recorded, with no change in AWS"),
    Action.WAIT: Look("?", "yellow", "will wait"),
    Action.CONFLICT: Look("!", "red", "is in conflict"),
    Action.ERROR: Look("!", "red", "cannot be planned or applied"),
    Action.NONE: Look("=", "dim", "stays as it is"),
}


class Line(NamedTuple):
    sign: str
    """What the line adds, removes or changes, or a space."""
    text: str
    style: str = ""


def as_review(plan: Plan, width: int) -> list[Text]:
    """The plan as `apply --approve` shows it, before it asks."""
    shown = _body(plan, max(width, _NARROWEST))
    if others := sum(bool(each.approval) for each in plan.changes) - len(plan.approvable):
        shown.append(line(f"{count(others, 'change')} would still wait for `konverge approve`."))
    return shown + ([line(_PAUSED)] if plan.paused else [])


def _body(plan: Plan, width: int) -> list[Text]:
    shown = []
    for planned in (*plan.remarks, *plan.changes):
        shown += [line((f"{sign} {text}", style)) for sign, text, style in lines(planned, width - 2)]
        shown.append(line())
    return shown + [line((row, "bold")) for row in textwrap.wrap(plan.summary, width)]


def as_text(plan: Plan, width: int) -> list[Text]:
    shown = _body(plan, width := max(width, _NARROWEST))
    shown += [line((row, "bold red")) for row in textwrap.wrap(loss_warning(plan), width)]
    shown += [line(row) for text in advice(plan) for row in textwrap.wrap(text, width)]
    if plan.changes and plan.digest:
        shown.append(line("To do exactly this, apply with ", (f"--plan {plan.digest}", "bold")))
    return shown


def loss_warning(plan: Plan) -> str:
    """Empty if nothing loses data."""
    if not (losing := [each for each in plan.changes if each.loses_data]):
        return ""
    would = "could" if any(each.data_unknown for each in losing) else "would"
    warning = f"{count(len(losing), 'change')} {would} lose data."
    if plan.digest and (replacing := sum(each.action is Action.REPLACE for each in losing)):
        return f"{warning} Applying with --plan approves that for {count(replacing, 'replacement')}."
    return warning


def advice(plan: Plan) -> Iterator[str]:
    if asking := sum(bool(each.approval) for each in plan.changes):
        yield f"{count(asking, 'change')} would wait for approval."
    if plan.paused:
        yield _PAUSED
    if plan.needs_prune:
        yield "This drops declarations, so apply needs --prune."
    if foreign := len(plan.foreign_sources):
        yield (
            f"This overwrites or removes {count(foreign, 'file')} from another git repository, or git cannot "
            "tell this checkout's origin, so apply would refuse it here. Unless this is the same repository "
            "or a fork, give each repository its own --project."
        )
    if plan.changes and not plan.digest:
        yield "Not all of it can be foreseen, so it has no digest for apply --plan."


def phrase(planned: PlannedChange) -> str:
    if planned.action in (Action.UPDATE, Action.ADOPT) and planned.loses_data:
        return f"{'will be repaired' if planned.is_repair else LOOKS[planned.action].phrase}, and loses data"
    if planned.action is Action.REPLACE and planned.loses_data:
        return f"{LOOKS[planned.action].phrase}, and {'may lose' if planned.data_unknown else 'loses'} data"
    if planned.is_repair:
        return "has drifted, and will be repaired"
    loses_data = planned.action is Action.DELETE and planned.loses_data
    return LOOKS[planned.action].phrase + with_its_data(loses_data, planned.data_unknown)


def lines(planned: PlannedChange, width: int) -> Iterator[Line]:
    """`width` leaves out the sign and the space after it."""
    look = LOOKS[planned.action]
    yield from _wrapped(look.sign, f"{planned.key.label} {phrase(planned)}", f"bold {look.style}", 0, width)
    for note, style in _notes(planned):
        yield from _wrapped(" ", note, style, 2, width)
    for change in planned.fields:
        yield from _field(change, width)


def _notes(planned: PlannedChange) -> Iterator[tuple[str, str]]:
    if planned.action is not Action.NONE:
        yield f"in {planned.declaration.source}", "dim"
    if planned.identifier and planned.action not in (Action.NONE, Action.RECORD):
        yield f"is {planned.identifier}", "dim"
    if planned.because:
        yield f"Follows {', '.join(key.label for key in planned.because)}", ""
    if planned.action is Action.REPLACE and (succession := planned.succession):
        deleted = f"deleted{with_its_data(True, planned.data_unknown)}," if planned.loses_data else "deleted"
        fate = "abandoned" if succession.old_is_kept else deleted
        order = (
            "before the new one is created" if succession.old_goes_first else "after the new one takes over"
        )
        yield f"The old one is {fate} {order}", "red" if planned.loses_data else ""
    if planned.approval:
        # The fields below say why a replacement does.
        yield "Needs approval" + ("" if planned.succession else f": {planned.approval}"), "bold yellow"
    yield from ((note, "") for note in planned.notes)


def _field(change: FieldChange, width: int) -> Iterator[Line]:
    if change.unchanged:
        yield from _wrapped(" ", f"{change.path}: unchanged, but AWS needs it in the update", "dim", 2, width)
        return
    sides = [("-", "red", change.before), ("+", "green", change.after)]
    sides = [side for side in sides if side[2] is not None] or sides[1:]
    sign, style = ("~", "yellow") if len(sides) == 2 else sides[0][:2]
    text = printable(f"  {change.path}: {' -> '.join(_spelt(value) for *_, value in sides)}")
    if len(text) <= width:
        yield Line(sign, text, style)
    else:
        yield from _wrapped(sign, f"{change.path}:", style, 2, width)
        for sign, style, value in sides:
            for row in _rows(value, width - 4):
                text = row.lstrip(" ")
                indent = min(4 + len(row) - len(text), width // 2)
                yield from (each._replace(sign=sign) for each in _wrapped(sign, text, style, indent, width))
    if change.drift:
        yield Line(" ", "    changed outside konverge", "dim")
    if change.forces:
        yield from _wrapped(" ", f"forces replacement: {change.forces}", "magenta", 4, width)
    if change.may_force:
        yield from _wrapped(" ", "may force replacement: AWS decides when it is asked", "magenta", 4, width)


def _spelt(value: Any) -> str:
    """Text is quoted, so that it cannot pass for a stand-in, or hide its spaces."""
    bare = value == HIDDEN or is_unknown(value)
    return str(value) if bare else json.dumps(value, ensure_ascii=False, default=str)


def _rows(value: Any, width: int, lead: str = "") -> Iterator[str]:
    """On one row where it fits, and otherwise member by member, as in YAML."""
    document = document_in(value) if isinstance(value, str) else value
    if len(whole := lead + _spelt(value)) <= width or not (document and isinstance(document, dict | list)):
        yield whole
    elif isinstance(document, list):
        yield from [lead.rstrip()] if lead else ()
        for item in document:
            for number, row in enumerate(_rows(item, width - 2)):
                yield f"{'  ' if number else '- '}{row}"
    else:
        yield from [lead.rstrip()] if lead else ()
        indent = "  " if lead else ""
        for name, member in document.items():
            yield from (indent + row for row in _rows(member, width - len(indent), f"{name}: "))


def _wrapped(sign: str, text: str, style: str, indent: int, width: int) -> Iterator[Line]:
    indents = {"initial_indent": " " * indent, "subsequent_indent": " " * (indent + 2)}
    rows = textwrap.wrap(printable(text), width, break_on_hyphens=False, **indents)  # type: ignore[arg-type]
    for number, row in enumerate(rows):
        yield Line(" " if number else sign, row, style)
