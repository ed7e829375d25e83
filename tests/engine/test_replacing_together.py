"""A resource and what holds it can both be edited into a replacement, at once or one after the other."""

from tests.kinds.cases.ecs import cluster, definition, service
from tests.support.manifests import manifest, subnet, vpc

ALLOW = {"konverge/replace": "allow"}


def network(vpc_block, subnet_block, annotations=None):
    return [
        vpc(cidrBlock=vpc_block, annotations=annotations),
        subnet(cidrBlock=subnet_block, annotations=annotations),
        manifest("RouteTable", "main", annotations=ALLOW, vpcRef={"name": "main"}, subnetAssociations=["a"]),
    ]


def test_a_subnet_and_its_vpc_in_one_upload_are_each_replaced_once(site):
    site.apply(*network("10.0.0.0/16", "10.0.1.0/24", ALLOW))
    with site.writes() as writes:
        site.apply(*network("10.0.0.0/17", "10.0.2.0/24", ALLOW))
    assert [call.operation for call in writes].count("CreateSubnet") == 1
    assert (len(site.vpcs()), set(site.reasons().values())) == (1, {"Synced"})


def test_a_subnet_asks_for_approval_only_once_its_new_vpc_is_there(site):
    site.apply(*network("10.0.0.0/16", "10.0.1.0/24"))
    site.apply(*network("10.0.0.0/17", "10.0.2.0/24"))
    assert site.message("Subnet/a").endswith("needs a replacement, which waits for VPC/main")
    site.approve("VPC/main")
    site.approve("Subnet/a")
    assert (len(site.vpcs()), set(site.reasons().values())) == (1, {"Synced"})


def test_a_successor_whose_cluster_is_replaced_under_it_is_replaced_again(site):
    def stack(cluster_name, service_name):
        return [
            cluster(clusterName=cluster_name, annotations=ALLOW),
            definition(),
            service(serviceName=service_name, annotations=ALLOW),
        ]

    site.apply(*stack("old", "web"))
    site.start(*stack("old", "shop"))
    site.apply(*stack("new", "shop"))
    assert set(site.reasons().values()) == {"Synced"}
    assert site.status("ECSService/web")["serviceArn"].endswith("/new/shop")


def test_a_subnet_is_replaced_again_when_its_route_table_has_left_for_a_new_vpc(site):
    site.apply(*network("10.0.0.0/16", "10.0.1.0/24", ALLOW))
    site.cloud.faults.refuse("ec2", "AssociateRouteTable", times=None)
    site.upload(*network("10.0.0.0/16", "10.0.2.0/24", ALLOW))
    site.settle(20)
    site.upload(*network("10.0.0.0/17", "10.0.2.0/24", ALLOW))
    site.settle(20)
    site.cloud.faults.clear()
    site.sweep()
    (only,) = site.vpcs()
    subnets = site.client("ec2").describe_subnets(Filters=[{"Name": "default-for-az", "Values": ["false"]}])
    assert [each["VpcId"] for each in subnets["Subnets"]] == [only["VpcId"]]
    assert set(site.reasons().values()) == {"Synced"}


def stuck_halfway(site):
    """The new subnet serves, and the route table cannot move to it."""
    site.apply(*network("10.0.0.0/16", "10.0.1.0/24", ALLOW))
    site.cloud.faults.refuse("ec2", "AssociateRouteTable", times=None)
    site.upload(*network("10.0.0.0/16", "10.0.2.0/24", ALLOW))
    site.settle(20)


def blocks_once_calm(site):
    site.cloud.faults.clear()
    site.settle(3600)
    site.sweep()
    assert set(site.reasons().values()) == {"Synced"}
    subnets = site.client("ec2").describe_subnets(Filters=[{"Name": "default-for-az", "Values": ["false"]}])
    return [each["CidrBlock"] for each in (*site.vpcs(), *subnets["Subnets"])]


def test_a_spec_that_fits_neither_the_old_nor_the_new_one_gets_a_third(site):
    stuck_halfway(site)
    site.upload(*network("10.0.0.0/16", "10.0.3.0/24", ALLOW))
    site.settle(20)
    assert blocks_once_calm(site) == ["10.0.0.0/16", "10.0.3.0/24"]


def test_a_second_successor_that_is_called_off_does_not_strand_the_first(site):
    stuck_halfway(site)
    site.cloud.faults.refuse("ec2", "CreateSubnet", times=None)
    for block in ("10.0.0.0/17", "10.0.0.0/18"):
        site.upload(*network(block, "10.0.2.0/24", ALLOW))
        site.settle(20)
    assert blocks_once_calm(site) == ["10.0.0.0/18", "10.0.2.0/24"]
