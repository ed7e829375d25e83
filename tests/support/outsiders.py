"""What someone else does through Cloud Control."""

import json


def create(site, type_name, **state):
    """Returns the identifier."""
    client = site.client("cloudcontrol")
    event = client.create_resource(TypeName=type_name, DesiredState=json.dumps(state))["ProgressEvent"]
    site.box.advance(5)
    event = client.get_resource_request_status(RequestToken=event["RequestToken"])["ProgressEvent"]
    assert event["OperationStatus"] == "SUCCESS", event
    return event["Identifier"]


def update(site, type_name, **properties):
    """Of the type's only resource."""
    [identifier] = site.cloud.control.models(type_name)
    patch = [{"op": "add", "path": f"/{name}", "value": value} for name, value in properties.items()]
    site.client("cloudcontrol").update_resource(
        TypeName=type_name, Identifier=identifier, PatchDocument=json.dumps(patch)
    )
    site.box.advance(5)
