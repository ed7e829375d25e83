"""Connection details, as secrets in Secrets Manager."""

import json
from collections.abc import Iterator, Sequence

from konverge.model.data import Json, dig, present
from konverge.model.derived import connection_secrets_in, secret_key
from konverge.model.kind import Finding
from konverge.model.manifest import (
    API_VERSION,
    Key,
    Link,
    ManagementPolicy,
    Manifest,
    Meaning,
    Metadata,
    qualified,
)


def connection_secrets(owner: Key, spec: Json, outputs: Sequence[str], provider: Json) -> Iterator[Manifest]:
    """They hold nothing that status does not, so they are disposable."""
    for name, tags in connection_secrets_in(owner, spec).items():
        shown = [each for each in ("id", "arn") if each in outputs] or outputs[:1]
        label = f"{qualified(owner.group, owner.kind)}/{owner.name}"
        links = [Link(target=owner, output=each, text=f"${{{{ {label}.{each} }}}}") for each in shown]
        details = json.dumps({link.output: link.text for link in links})
        yield Manifest(
            apiVersion=API_VERSION,
            kind="SecretsManagerSecret",
            metadata=Metadata(name=secret_key(owner, name).name, namespace=owner.namespace),
            spec=present(name=name, secretString=details, tags=tags or None, providerRef=provider),
            meaning=Meaning(policy=ManagementPolicy(disposable=True, may_update=True), links=links),
        )


def other_stores(spec: Json) -> Iterator[Finding]:
    at = ("publishConnectionDetailsTo", "configRef", "name")
    if (store := dig(spec, ".".join(at))) not in (None, "default"):
        message = f"the details go to Secrets Manager in the resource's own account, and not to {store}"
        yield Finding(at, message, "remove configRef", warning=True)
