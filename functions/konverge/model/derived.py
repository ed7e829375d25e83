"""The names of a manifest's parts: the manifests that derive from its fields, as a queue's policy does.

They follow from the spec as written, so the engine finds them with no call and with nothing stored.
"""

import hashlib
import re

from konverge.model.data import Json, dig
from konverge.model.manifest import GROUP, Key, Manifest

INLINE_POLICY = "inlinePolicy"
_POLICY_KINDS = {"SQSQueue": "SQSQueueInlinePolicy", "SNSTopic": "SNSTopicInlinePolicy"}


def derived_from(manifest: Manifest) -> list[Key]:
    """Without what only observes, which is a reference and declares nothing."""
    spec = manifest.spec
    if "policy" in spec and manifest.kind in _POLICY_KINDS and manifest.key.group == GROUP:
        return [Key.of(manifest.key.namespace, _POLICY_KINDS[manifest.kind], manifest.metadata.name)]
    if ".upbound.io/" not in manifest.apiVersion:
        return []
    key = manifest.key
    policies = () if manifest.policy.observe else inline_policies_in(spec)[1]
    return [
        *(secret_key(key, name) for name in connection_secrets_in(key, spec)),
        *(inline_policy_key(key, item["name"]) for item in policies),
    ]


def connection_secrets_in(owner: Key, spec: Json) -> dict[str, Json]:
    """The tags of each, by its name in AWS."""
    wanted: dict[str, Json] = {}
    if written := spec.get("writeConnectionSecretToRef"):
        wanted[f"{written.get('namespace', owner.namespace)}/{written['name']}"] = {}
    if published := spec.get("publishConnectionDetailsTo"):
        metadata = published.get("metadata", {})
        wanted[published["name"]] = metadata.get("annotations", {}) | metadata.get("labels", {})
    return wanted


def secret_key(owner: Key, name: str) -> Key:
    return Key.of(owner.namespace, "SecretsManagerSecret", name.replace("/", "."))


def inline_policies_in(spec: Json) -> tuple[str, list[Json]]:
    """The block that has them, and its items."""
    block = "forProvider" if dig(spec, f"forProvider.{INLINE_POLICY}") else "initProvider"
    return block, dig(spec, f"{block}.{INLINE_POLICY}") or []


def inline_policy_key(role: Key, name: str) -> Key:
    """IAM allows more characters than a manifest's name does. A digest keeps such names apart."""
    plain = re.sub(r"[^a-z0-9_-]", "-", name := name.lower())
    own = plain if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return Key.of(role.namespace, "IAMRolePolicy", f"{role.name}.{own}")
