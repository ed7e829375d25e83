"""Internet gateways and route tables. moto forgets most of a route's targets, so routes are made here."""

from functools import cached_property
from ipaddress import ip_network
from types import SimpleNamespace
from typing import Any

from botocore import xform_name
from moto.ec2.utils import generate_route_id

from konverge.model.data import Json
from konverge_sandbox.strict.service import Answer, Service
from konverge_sandbox.wire import Ask, AwsError

_DESTINATIONS = ("DestinationCidrBlock", "DestinationIpv6CidrBlock", "DestinationPrefixListId")
# What moto looks at in any route.
_UNSET = (
    "destination_cidr_block",
    "destination_prefix_list_id",
    "gateway_id",
    "local",
    "gateway",
    "nat_gateway",
    "transit_gateway",
    "vpc_pcx",
)


def _route(members: Json) -> SimpleNamespace:
    """It stands among moto's own."""
    named = {xform_name(key): value for key, value in members.items()}
    return SimpleNamespace(**dict.fromkeys(_UNSET) | named, state="active")


class Routing(Service):
    most_routes = 500

    @cached_property
    def _tables_by_token(self) -> dict[str, Any]:
        return {}

    def attach_internet_gateway(self, ask: Ask) -> None:
        vpc = self.moto.get_vpc(ask.params["VpcId"])
        ours = self.moto.get_internet_gateway(ask.params["InternetGatewayId"])
        if any(other.vpc is vpc and other is not ours for other in self.moto.internet_gateways.values()):
            raise AwsError(
                "InvalidParameterValue", f"Network {vpc.id} already has an internet gateway attached"
            )

    def detach_internet_gateway(self, ask: Ask) -> None:
        vpc = ask.params["VpcId"]
        if any(nic.public_ip and nic.subnet.vpc_id == vpc for nic in self.moto.enis.values()):
            raise AwsError("DependencyViolation", f"Network {vpc} has some mapped public address(es).")

    def create_route_table(self, ask: Ask) -> Answer:
        token, tables = ask.params.get("ClientToken", ""), self.moto.route_tables
        if table := self._tables_by_token.get(token):
            if table.vpc_id != ask.params["VpcId"]:
                raise AwsError("IdempotentParameterMismatch", "The token was used with other parameters")
            return {"RouteTable": {"RouteTableId": table.id, "VpcId": table.vpc_id}, "ClientToken": token}
        before, reply = set(tables), ask.forward()
        if token and reply.ok:
            self._tables_by_token[token] = tables[(tables.keys() - before).pop()]
        return reply

    def delete_route_table(self, ask: Ask) -> None:
        """moto already refuses while it has other associations."""
        table = self.moto.get_route_table(ask.params["RouteTableId"])
        if table.main_association_id:
            raise AwsError("DependencyViolation", f"The routeTable '{table.id}' has dependencies.")

    def associate_route_table(self, ask: Ask) -> None:
        table = self.moto.get_route_table(ask.params["RouteTableId"])
        if subnet := ask.params.get("SubnetId"):
            if self.moto.get_subnet(subnet).vpc_id != table.vpc_id:
                raise _different_networks(table, subnet)
            others = (other for other in self.moto.route_tables.values() if other is not table)
            if any(subnet in other._associations.values() for other in others):
                raise AwsError("Resource.AlreadyAssociated", f"{subnet} has another route table")

    def replace_route_table_association(self, ask: Ask) -> None:
        table, association = (
            self.moto.get_route_table(ask.params["RouteTableId"]),
            ask.params["AssociationId"],
        )
        for other in self.moto.route_tables.values():
            if association in other.all_associations_ids and other.vpc_id != table.vpc_id:
                raise _different_networks(table, association)

    def create_route(self, ask: Ask) -> Json:
        table, key, destination = self._locate(ask)
        if key in table._routes:
            raise AwsError(
                "RouteAlreadyExists", f"The route identified by {_text(destination)} already exists."
            )
        # IPv4 and IPv6 routes have a quota each.
        family = xform_name(next(iter(destination)))
        if sum(bool(getattr(route, family, None)) for route in table._routes.values()) >= self.most_routes:
            raise AwsError("RouteLimitExceeded", "The maximum number of routes has been reached.")
        table._routes[key] = _route(destination | self._target(ask, table) | {"Origin": "CreateRoute"})
        return {"Return": True}

    def replace_route(self, ask: Ask) -> Json:
        table, key, destination = self._locate(ask)
        if key not in table._routes:
            raise AwsError("InvalidParameterValue", f"There is no route defined for {_text(destination)}.")
        origin = {"Origin": table._routes[key].origin}
        table._routes[key] = _route(destination | self._target(ask, table) | origin)
        return {}

    def delete_route(self, ask: Ask) -> Json:
        table, key, destination = self._locate(ask)
        if (route := table._routes.get(key)) is None:
            raise AwsError("InvalidRoute.NotFound", f"no route to {_text(destination)} in {table.id}")
        of_endpoint = route.destination_prefix_list_id and (route.gateway_id or "").startswith("vpce-")
        if route.origin != "CreateRoute" or of_endpoint:
            raise AwsError("InvalidParameterValue", f"cannot remove the route to {_text(destination)}")
        del table._routes[key]
        return {}

    def _locate(self, ask: Ask) -> tuple[Any, str, Json]:
        """The table, moto's key for the route, and the destination as EC2 stores it."""
        table = self.moto.get_route_table(ask.params["RouteTableId"])
        name, value = _one(
            {key: ask.params[key] for key in _DESTINATIONS if key in ask.params}, "destination"
        )
        if "Cidr" in name:
            try:
                value = str(ip_network(value, strict=False))
            except ValueError as error:
                raise AwsError("InvalidParameterValue", f"({value}) is not a valid CIDR block.") from error
        return table, generate_route_id(table.id, value), {name: value}

    def _target(self, ask: Ask, table: Any) -> Json:
        """As it reads back."""
        given = {
            key: value for key, value in ask.params.items() if key not in (*_DESTINATIONS, "RouteTableId")
        }
        name, value = _one(given, "target")
        match name:
            case "LocalTarget":
                return {"GatewayId": "local"}
            case "VpcEndpointId":
                return {"GatewayId": value}
            case "InstanceId":
                return {name: value, "NetworkInterfaceId": self.moto.get_instance(value).nics[0].id}
            case "NetworkInterfaceId":
                instance = self.moto.get_network_interface(value).instance
                return {name: value, "InstanceId": instance and instance.id}
            case "GatewayId" if value.startswith("igw-"):
                vpc = self.moto.get_internet_gateway(value).vpc
                if not vpc or vpc.id != table.vpc_id:
                    raise _different_networks(table, value)
        return {name: value}


def _one(given: Json, what: str) -> tuple[str, Any]:
    if len(given) != 1:
        raise AwsError("InvalidParameterCombination", f"A route takes exactly one {what}")
    return next(iter(given.items()))


def _text(destination: Json) -> str:
    return "".join(destination.values())


def _different_networks(table: Any, other: str) -> AwsError:
    return AwsError(
        "InvalidParameterValue", f"route table {table.id} and {other} belong to different networks"
    )
