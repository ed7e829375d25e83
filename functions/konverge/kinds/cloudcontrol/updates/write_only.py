"""Which unchanged write-only values an update sends again.

Cloud Control patches what it reads, so a handler takes every write-only value in a patch for a new one, and
cannot see one that is left out. Sending a setting again is harmless, while leaving it out may clear it.
Sending a credential, code, a restore source or a command again does harm. Schemas do not say which a
property is, so its name decides, unless the table of facts has a `resend` row.
"""

import re
from dataclasses import replace
from enum import StrEnum
from functools import cache
from typing import Any

from konverge.kinds.cloudcontrol.facts import facts
from konverge.kinds.cloudcontrol.schema import Path, Property, ResourceType
from konverge.model.data import Json, canonical
from konverge.model.secret import HIDDEN, OPENING, concealed


class Resend(StrEnum):
    ALWAYS = "always"
    EDITS = "edits"
    """With any change other than one of tags."""
    NEVER = "never"


_CREDENTIAL = re.compile(
    r"(?i)(pass(word|phrase)s?|secret(string|value)?|token|credentials?|keytab|sasconfiguration"
    r"|(secret|private|access|api|shared|signing|license|encryption)key(value)?)$|^(seed|salt|psk)$"
)
_CODE = re.compile(
    r"(Code|Script|Body|Definition|Template|Zip|Files?|Contents?|Archive|Artifact|Image|Data|Text|Markdown"
    r"|Ur[il]|UR[IL]|Certificate(Chain)?|PublicKey|Logo|Favicon|Wallpaper)$"
    r"|S3(Bucket|Key|Object|Location)|^Definition|^(Source|SourceEntity|Attachments|Value|Key)$"
)
_ORIGIN = re.compile(
    r"Snapshot|Restor|RecoveryPoint|Clone|Import|^Seed|^Initial|^Source\w*(Id|Identifier|Arn|Number)$"
    r"|(Source|Primary\w*)Arn$|(?<!Format)Version$|StartTime$|ResumePosition|UploadId"
)
_ON_CREATE_OR_DELETE = re.compile(r"Delet|OnCreation$|AfterCreation$|^CreateWith|^PendingWindow|^MaxDrain")
_COMMAND = re.compile(
    r"^(Rotate|Restart|Reenroll|Add|Remove|Generate)[A-Z]|^Force(New|Re)|To(Add|Remove)$|VersionBump|UpdateToLatest"
)
_HOW_TO_UPDATE = re.compile(
    r"^(Apply(Immediately|Capacity)|Bypass|Force|Skip|Validat|FailOn|Wait|DryRun|Replace|Publish|Commit)"
    r"|^Auto(Publish|Prepare|Build)|^Update(Method|Policy|Strategy)|^(Mode|ResolveConflicts|OperationPreferences)$"
    r"|(Upgrade|Validation|Stabilize|Restart|OnUpdate)$"
)
_FIRST_WORD = re.compile(r".[a-z0-9]*")


def when_resent(node: Property, value: Any = None) -> Resend:
    """With no `value`, the answer for a typical one."""
    rows = {row.steps: Resend(row.value) for row in facts(node.type.name, "resend")}
    if node.path in rows:
        return rows[node.path]
    name = node.name
    if holds_credential(node, value) or is_code(node, value):
        return Resend.NEVER
    if _ORIGIN.search(name) or _ON_CREATE_OR_DELETE.search(name):
        return Resend.NEVER
    if value is False and (_COMMAND.search(name) or _HOW_TO_UPDATE.search(name)):
        # Left out, some default to true, such as ApplyImmediately.
        return Resend.ALWAYS
    if _COMMAND.search(name):
        return Resend.NEVER
    return Resend.EDITS if _HOW_TO_UPDATE.search(name) else rows.get((), Resend.ALWAYS)


def may_be_stale(node: Property, value: Any) -> bool:
    """Whether sending it again could undo a rotation or a deployment. A secret reference is current."""
    return when_resent(node, value) is Resend.NEVER and not holds_reference(value)


def settings_at_risk(type: ResourceType, fields: Json) -> list[str]:
    """The write-only settings that this resource may have. An update that leaves one out may clear it.

    Those that the schema requires count whatever they hold, since no update goes without them.
    """
    return [
        spelt for spelt, path in _settings(type) if type.root.only(fields, frozenset({path[:-1]})) is not None
    ]


@cache
def _settings(type: ResourceType) -> list[tuple[str, Path]]:
    """Each path as manifests spell it, and as CloudFormation does."""
    found = []
    for path in type.write_only - type.sealed - type.read_only if type.updatable else ():
        node, holder, keys = type.root, type.root, []
        for name in path:
            holder = node if node.members else node.item
            keys.append(holder.manifest_key(name))
            node = holder.by_aws_name.get(name) or replace(node, path=(*node.path, name))
        if when_resent(node) is Resend.ALWAYS or path[-1] in holder.schema.get("required", ()):
            found.append((".".join(keys), path))
    return sorted(found)


def is_credential(node: Property, value: Any) -> bool:
    if isinstance(value, bool) or node.types == {"boolean"}:
        return False
    return bool(_CREDENTIAL.search(node.name)) or (isinstance(value, str) and holds_reference(value))


def holds_credential(node: Property, value: Any) -> bool:
    return is_credential(node, value) or holds_reference(value) or _names_a_credential(value)


def holds_reference(value: Any) -> bool:
    """Whether it has a secret reference in it, revealed or not."""
    text = canonical(concealed(value))
    return OPENING in text or HIDDEN in text


def is_code(node: Property, value: Any = None) -> bool:
    """Code or other content that AWS loads, or a part of where it is loaded from."""
    if isinstance(value, bool) or node.types == {"boolean"}:
        return False
    is_text = isinstance(value, str) and "\n" in value
    return is_text or "Code" in node.path or bool(_CODE.search(node.name))


def same_code(node: Property, sibling: Property) -> bool:
    """Whether two members of an object describe one piece of code, as a bucket and a key do."""
    if not (is_code(node) and is_code(sibling)):
        return False
    words = {_FIRST_WORD.findall(each.name)[0] for each in (node, sibling)}
    return len(node.path) > 1 or len(words) == 1


def _names_a_credential(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_names_a_credential, value))
    return isinstance(value, dict) and any(
        (_CREDENTIAL.search(key) and not isinstance(inner, bool)) or _names_a_credential(inner)
        for key, inner in value.items()
    )
