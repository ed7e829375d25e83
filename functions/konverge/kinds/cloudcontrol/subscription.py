"""An SNS subscription. SNS answers a create with the existing one that has the same topic and endpoint."""

from collections.abc import Collection

from konverge.aws.errors import ignoring
from konverge.aws.paging import listed
from konverge.kinds.cloudcontrol.kind import CloudControlKind
from konverge.model.abilities import Exclusive
from konverge.model.data import Json, digest
from konverge.model.errors import Conflict
from konverge.model.kind import Aws, Target, WriteResult
from konverge.model.unknown import holds_unknown

SUBSCRIPTION = "AWS::SNS::Subscription"
_KEY = ("TopicArn", "Protocol", "Endpoint")


class Subscription(CloudControlKind, Exclusive):
    create_takes_over = True

    def items_in(self, fields: Json) -> set[str]:
        """The endpoint is not spelt out, since it may hold a key."""
        topic, _, _ = key = self._key_in(fields)
        return set() if holds_unknown(key) else {f"the subscription {digest(key)[:6]} to {topic}"}

    def bar_to_taking(self, aws: Aws, target: Target, items: Collection[str]) -> WriteResult | None:
        topic, _, _ = key = self._key_in(target.fields)
        if topic.count(":") != 5:
            return None
        *_, region, account, _ = topic.split(":")
        sns = aws.in_region(region).client("sns")
        # Only a topic's owner may list its subscriptions. Anyone may list their own.
        found = (
            listed(sns, "list_subscriptions_by_topic", "Subscriptions", TopicArn=topic)
            if account == aws.account
            else listed(sns, "list_subscriptions", "Subscriptions")
        )
        with ignoring("NotFound", "InvalidParameter"):
            # One that awaits its confirmation, or has been deleted, has a word in place of its ARN.
            arns = (it["SubscriptionArn"] for it in found if [it.get(name) for name in _KEY] == key)
            if arn := next((each for each in arns if each.startswith("arn:")), None):
                why = "This endpoint is already subscribed to the topic, and not by this manifest"
                advice = f"Take it over with the annotation konverge/adopt: {arn}"
                return WriteResult(identifier=arn, failure=Conflict(f"{why}. {advice}"))
        return None

    def _key_in(self, fields: Json) -> list[str]:
        model = self.type.root.to_aws(fields)
        return [str(model.get(name, "")) for name in _KEY]
