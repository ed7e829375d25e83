"""SNS's listings of subscriptions, over Cloud Control's stored models. moto answers the rest."""

from konverge.model.data import Json
from konverge_sandbox.strict.service import Service, page
from konverge_sandbox.wire import Ask

_PAGE = 100


class Sns(Service):
    def list_subscriptions(self, ask: Ask) -> Json | None:
        models = self.world.control.stores[self.account, self.region, "AWS::SNS::Subscription"]
        found = [
            {"SubscriptionArn": arn}
            | {key: model.get(key, "") for key in ("TopicArn", "Protocol", "Endpoint")}
            for arn, model in models.items()
            if ask.params.get("TopicArn") in (None, model["TopicArn"])
        ]
        if not found:
            return None
        some, token = page(found, _PAGE, ask.params.get("NextToken"), "InvalidParameter")
        return {"Subscriptions": some} | ({"NextToken": token} if token else {})

    list_subscriptions_by_topic = list_subscriptions
