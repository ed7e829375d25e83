"""Comparing the readable values that came from secrets. Only reconcile can learn what they should be."""

from dataclasses import replace

from konverge.aws.errors import classified
from konverge.lifecycle.ownership import is_ours
from konverge.model.data import Json
from konverge.model.errors import Failure
from konverge.model.kind import Aws, Live
from konverge.model.secret import REFERENCE, unversioned
from konverge.model.state import SecretPath
from konverge.model.text import some
from konverge.observe.assessment import Assessment
from konverge.observe.secret_outputs import OwnersValues
from konverge.runtime.deployment import Deployment
from konverge.secrets import checks
from konverge.secrets.checks import Checked, Digests
from konverge.secrets.masking import templates_in
from konverge.secrets.outdated import Outdated
from konverge.secrets.paths import at_place, masked, noting
from konverge.secrets.values import Revealed

# How long the sweep leaves it after a secret could not be fetched.
_RETRY_SECONDS = 3600


class SecretValues:
    def __init__(self, deployment: Deployment, aws: Aws, a: Assessment, live: Live, wanted: Json) -> None:
        """`live` is not masked yet."""
        self._deployment, self._aws, self._a, self._live, self._wanted = deployment, aws, a, live, wanted
        self._digests = Digests("", a.record.declared.uid)

    def check(self) -> None:
        """Notes in the assessment what the read says of them. A plan goes by what was last seen."""
        a, record = self._a, self._a.record
        if record.leaving or a.outgoing or record.manifest.policy.observe:
            return
        if is_ours(self._live, a.kind, record, a.mark):
            stored = [each.place for each in a.applied.secrecy]
            paths = map(self._checked, noting(a.applied.secrecy, self._wanted))
            a.secrecy = [each for each in paths if each.sent is not None or each.place in stored]
            a.outdated_secrets = self._outdated(a.secrecy)
            if names := some(f"spec.{'.'.join(it.place)}" for it in a.secrecy if checks.is_unverified(it)):
                a.notices.append(f"The secret in {names} could not be verified, so its value is not compared")

    def _outdated(self, secrecy: list[SecretPath]) -> list[Outdated]:
        """The changed values for which a write would not send the secret's present one."""
        a = self._a
        changed = [
            Outdated.of(path.place, template, values)
            for path in secrecy
            for template, values in checks.changed_values(path, self._live.fields).items()
        ]
        present = {
            unversioned(template)
            for template in templates_in((a.target.fields if a.target else a.draft) if changed else None)
            if all(it[2] and it[1] not in a.rotating for it in REFERENCE.finditer(template))
        }
        return [each for each in changed if each.template not in present]

    def compared_fields(self) -> Json:
        """Masked, but for the values that have been changed."""
        secrecy = self._a.secrecy or self._a.applied.secrecy
        return masked(self._live, secrecy, self._wanted, lambda path: Checked(path, self._digests)).fields

    def _checked(self, path: SecretPath) -> SecretPath:
        a = self._a
        if path.sent is not None:
            return self._compared(path)
        if not (a.may_reveal and a.target and a.applied.is_blank):
            return path
        # After an adoption or a loss of state, what AWS has already need not be sent.
        found = self._compared(path.having(sent=at_place(self._wanted, path.place)))
        return found if checks.is_all_seen(found) else path

    def _compared(self, path: SecretPath) -> SecretPath:
        a, fields = self._a, self._live.fields
        readable = checks.readable(path, fields)
        if not ((readable or path.checks) and (key := a.digest_key.outer())):
            return path
        self._digests = digests = replace(self._digests, key=key)
        path = checks.after_reading(path, fields, digests)
        # An earlier version may be gone, and is about to be replaced.
        current = set(templates_in(at_place(self._wanted, path.place)))
        known = {each: checks.check_of(path, each) for each in readable if each in current}
        if not a.may_reveal:
            lacking = (check for check in known.values() if not digests.made(check))
            a.lacks_digest |= any(a.now >= check.failed_at + _RETRY_SECONDS for check in lacking)
            return path
        # A parameter that is made again has its old version, so the secret itself has the last word on drift.
        doubted = [each for each, check in known.items() if check.differs or not digests.made(check)]
        return checks.after_reading(self._verified(path, doubted), fields, digests) if doubted else path

    def _verified(self, path: SecretPath, templates: list[str]) -> SecretPath:
        a = self._a
        tenant = a.record.key.namespace if a.record.is_tenant else None
        try:
            with classified():
                aws = self._aws.in_region(a.secrets_region)
                values = Revealed(aws, templates, tenant, OwnersValues(self._deployment, a)).into(templates)
        except Failure:
            return checks.with_failure(path, templates, self._digests, a.now)
        return checks.with_values_of(path, dict(zip(templates, values, strict=True)), self._digests)
