"""The values that a service chooses: names that were left out, and read-only properties."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from secrets import token_hex
from typing import Any
from uuid import UUID

from konverge.model.data import Json
from konverge_sandbox.strict.cloudcontrol.forms import ARN_SERVICES, FORMS
from konverge_sandbox.strict.cloudcontrol.paths import holders, values_at
from konverge_sandbox.strict.cloudcontrol.schema import ResourceType

_SETTLED = ("ACTIVE", "AVAILABLE", "READY", "ENABLED")
_UNSETTLED = re.compile(
    r"(?i)creat(?!ed|e.?(complete|succe))|provisioning|initializing|pending|fail|error|delet"
)
_PORTS = {"postgres": 5432, "aurora-postgresql": 5432}
_MAX_DEPTH = 3


@dataclass
class Inventor:
    kind: ResourceType
    model: Json
    account: str
    region: str
    serial: int = 1
    """One more than the number of resources of this type that there have been."""
    id: str = field(default_factory=lambda: token_hex(8))

    def name(self) -> None:
        kind = self.kind
        named = [(kind.name_property,)] if kind.name_property else []
        for path in (*named, *kind.primary):
            if path not in kind.read_only and not values_at(self.model, path):
                node, holder = kind.at(path), self.model
                for step in path[:-1]:
                    holder = holder.setdefault(step, {})
                free = node.get("type") == "string" and "enum" not in node
                suffix = ".fifo" if self.model.get("FifoQueue") or self.model.get("FifoTopic") else ""
                name = f"{kind.noun[:12].lower()}{self.id}"[-node.get("maxLength", 0) :] + suffix
                holder[path[-1]] = name if free else self._value(node, path[-1])

    def describe(self) -> None:
        """Fill in the read-only properties that are missing, wherever their parents exist."""
        for path in self.kind.read_only:
            if path == ("MasterUserSecret", "SecretArn"):
                # It names a real secret, or none.
                continue
            for holder in holders(self.model, path):
                if path[-1] not in holder and (node := self.kind.at(path)):
                    holder[path[-1]] = self._value(node, path[-1])

    def _value(self, node: Json, name: str, depth: int = 0) -> Any:
        if choices := node.get("enum"):
            return min(
                choices, key=lambda it: (str(it).upper() not in _SETTLED, bool(_UNSETTLED.search(str(it))))
            )
        types = node.get("type", "object" if "properties" in node else "string")
        match types if isinstance(types, str) else types[0]:
            case "object":
                members = node.get("properties", ()) if depth < _MAX_DEPTH else ()
                return {key: self._value(self.kind.child(node, key), key, depth + 1) for key in members}
            case "array":
                return []
            case "boolean":
                return False
            case "integer" | "number":
                unique = (name,) in self.kind.primary
                return int(self.id[:7], 16) if unique else int(time.time()) if _is_time(name) else 1
        return self._text(name)

    def _text(self, name: str) -> str:
        kind = self.kind
        noun = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", kind.noun).lower()
        given = self.model.get(kind.name_property or "", self.id)
        # A name that is unique only within its parent cannot make an ARN unique.
        last = f"{given}/{self.id}" if any(values_at(self.model, it) for it in kind.parents) else given
        start = (
            f"arn:aws:{ARN_SERVICES.get(kind.service, kind.service.lower())}:{self.region}:{self.account}:"
        )
        if form := FORMS.get(f"{kind.service}::{kind.noun}", {}).get(name):
            return form.format_map(
                defaultdict(str, self.model | self._parts() | {"start": start, "name": given})
            )
        word = name.lower()
        if word.endswith("arn"):
            return f"{start}{noun}/{last}"
        if word.endswith(("accountid", "ownerid")) or (kind.service, name) == ("ECR", "RegistryId"):
            return self.account
        if name == "Region":
            return self.region
        if _is_time(name):
            return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        if word.endswith(("status", "state")):
            return "ACTIVE"
        if word.endswith(("secret", "password")):
            # Whatever quotes a secret is hidden, so it must differ from the id and the name.
            return f"{word}-{self.id[::-1]}"
        host = f"{self.id}.{kind.service.lower()}.{self.region}.amazonaws.com"
        if word.endswith(("url", "uri")):
            return f"https://{host}"
        return (
            host if word.endswith(("endpoint", "address", "dnsname", "domainname")) else f"{noun}-{self.id}"
        )

    def _parts(self) -> Json:
        """What the forms are made of."""
        model = self.model
        function = str(model.get("FunctionName") or model.get("TargetFunctionArn"))
        return {
            "account": self.account,
            "region": self.region,
            "id": self.id,
            "ID": self.id.upper(),
            "uuid": UUID(self.id * 2, version=4),
            "octets": f"{int(self.id[:2], 16)}.{int(self.id[2:4], 16)}",
            "serial": self.serial,
            "now": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S}",
            "identifier": str(self.kind.identifier(model)).lower(),
            "function": function.rpartition("function:")[2],
            "qualifier": f":{model['Qualifier']}" if "Qualifier" in model else "",
            "parent": str(model.get("LoadBalancerArn") or model.get("ListenerArn")).partition("/")[2],
            "balancer": {"network": "net", "gateway": "gwy"}.get(str(model.get("Type")), "app"),
            "port": model.get("Port") or _PORTS.get(str(model.get("Engine")), 3306),
        }


def _is_time(name: str) -> bool:
    return name.endswith(("At", "Time", "Date", "Timestamp"))
