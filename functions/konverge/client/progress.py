"""How the client reports while it works: a row for each resource, and the listener that gets them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, TypeAlias

from konverge.kinds.registry import kind_of
from konverge.lifecycle.status.conditions import standing
from konverge.model.manifest import Key
from konverge.model.record import Record
from konverge.model.secret import as_shown
from konverge.model.source import Problem

READY = "Ready"


class Row(NamedTuple):
    state: str
    message: str = ""
    done: bool = False


Rows: TypeAlias = Mapping[Key, Row]
HIDDEN = Row("Unknown", "Your grant does not cover it")
UNDECLARED = Row("NotDeclared")
GONE = Row("Gone", done=True)


def row_of(record: Record) -> Row:
    """The record's row, which is done once the record is Ready."""
    if record.wholly_ready:
        return Row(READY, identifier(record), done=True)
    return Row(standing(record).reason, message_of(record))


def message_of(record: Record) -> str:
    """The status message, after Cloud Control's operation if one is in flight."""
    state, message = record.state, standing(record).message
    if state.operation and state.status.progress:
        return f"{state.status.progress['operation']} {state.status.progress['operationStatus']}. {message}"
    return message


def identifier(record: Record) -> str:
    kind = kind_of(record)
    return str(as_shown(record.status.outputs).get(kind.id_output if kind else "accountId", ""))


def spelt_out(key: Key, row: Row) -> str:
    return f"{key.label}: {row.state}" + (f": {row.message}" if row.message else "")


class Listener:
    """Ignores everything. Override what you need."""

    def problems(self, problems: Sequence[Problem]) -> None:
        """The manifests were checked, and these are their errors, warnings and notes."""

    def step(self, subject: str, action: str, detail: str = "") -> None:
        """A source was uploaded, or a request was accepted. Uploads report from several threads."""

    def warning(self, message: str) -> None:
        """Something needs a look, but the call goes on."""

    def note(self, message: str) -> None:
        """Something is worth knowing, and needs no action."""

    def progress(self) -> AbstractContextManager[Callable[[Rows], None]]:
        """Is entered for each wait, and gives the function to call with every resource's row."""
        return nullcontext(lambda rows: None)
