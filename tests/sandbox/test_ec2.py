import pytest

from tests.sandbox.helpers import make_vpc, refused


@pytest.fixture
def ec2(cloud):
    return cloud.client("ec2")


@pytest.fixture
def vpc(cloud):
    return make_vpc(cloud)


def make_group(ec2, vpc, name="a"):
    return ec2.create_security_group(GroupName=name, Description=name, VpcId=vpc)["GroupId"]


def make_subnet(ec2, vpc, block="10.0.1.0/24", **more):
    return ec2.create_subnet(VpcId=vpc, CidrBlock=block, **more)["Subnet"]["SubnetId"]


def read_group(ec2, group):
    return ec2.describe_security_groups(GroupIds=[group])["SecurityGroups"][0]


def https(**peers):
    return [{"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, **peers}]


def attach_gateway(ec2, vpc):
    gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)


@pytest.mark.parametrize("fill", [make_group, make_subnet, attach_gateway])
def test_a_vpc_must_be_empty_to_be_deleted(ec2, vpc, fill):
    fill(ec2, vpc)
    with refused("DependencyViolation"):
        ec2.delete_vpc(VpcId=vpc)


def test_an_interface_holds_its_subnet_and_its_group(ec2, vpc):
    subnet, group = make_subnet(ec2, vpc), make_group(ec2, vpc)
    interface = ec2.create_network_interface(SubnetId=subnet, Groups=[group])["NetworkInterface"]
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=subnet)
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=group)
    ec2.delete_network_interface(NetworkInterfaceId=interface["NetworkInterfaceId"])
    ec2.delete_subnet(SubnetId=subnet)
    ec2.delete_security_group(GroupId=group)
    ec2.delete_vpc(VpcId=vpc)


def test_a_group_is_held_by_anothers_rule_but_not_by_its_own(ec2, vpc):
    one, other = make_group(ec2, vpc), make_group(ec2, vpc, "b")
    for group in (one, other):
        ec2.authorize_security_group_egress(
            GroupId=group, IpPermissions=https(UserIdGroupPairs=[{"GroupId": one}])
        )
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=one)
    ec2.revoke_security_group_egress(GroupId=other, IpPermissions=https(UserIdGroupPairs=[{"GroupId": one}]))
    ec2.delete_security_group(GroupId=one)


def test_a_duplicate_of_the_default_egress_rule_fails_the_whole_call(ec2, vpc):
    group, anywhere = make_group(ec2, vpc), [{"CidrIp": "0.0.0.0/0", "Description": "all"}]
    with refused("InvalidPermission.Duplicate"):
        ec2.authorize_security_group_egress(
            GroupId=group,
            IpPermissions=[*https(IpRanges=anywhere), {"IpProtocol": "-1", "IpRanges": anywhere}],
        )
    assert [rule["IpProtocol"] for rule in read_group(ec2, group)["IpPermissionsEgress"]] == ["-1"]
    with refused("InvalidGroup.Duplicate"):
        make_group(ec2, vpc, "A")


@pytest.mark.parametrize(
    ("key", "kind", "peer"),
    [
        ("IpRanges", "CidrIp", "10.0.0.0/8"),
        ("Ipv6Ranges", "CidrIpv6", "::/0"),
        ("PrefixListIds", "PrefixListId", "pl-1"),
        ("UserIdGroupPairs", "GroupId", None),
    ],
)
def test_a_description_is_kept_and_changed_but_is_not_part_of_the_rule(ec2, vpc, key, kind, peer):
    group = make_group(ec2, vpc)

    def rule(**description):
        return {"GroupId": group, "IpPermissions": https(**{key: [{kind: peer or group, **description}]})}

    [made] = ec2.authorize_security_group_ingress(**rule(Description="old"))["SecurityGroupRules"]
    with refused("InvalidPermission.Duplicate"):
        ec2.authorize_security_group_ingress(**rule(Description="new"))
    ec2.update_security_group_rule_descriptions_ingress(**rule(Description="new"))
    assert read_group(ec2, group)["IpPermissions"][0][key][0]["Description"] == "new"
    [alone] = ec2.describe_security_group_rules(SecurityGroupRuleIds=[made["SecurityGroupRuleId"]])[
        "SecurityGroupRules"
    ]
    assert made | {"Description": "new"} == {name: alone[name] for name in made}
    ec2.revoke_security_group_ingress(**rule())
    with refused("InvalidPermission.NotFound"):
        ec2.revoke_security_group_ingress(**rule())


def test_rules_are_stored_in_ec2s_own_spelling(ec2, vpc):
    group = make_group(ec2, vpc)
    ec2.authorize_security_group_ingress(
        GroupId=group, IpProtocol="6", FromPort=1, ToPort=2, CidrIp="10.0.0.1/8"
    )
    [rule] = read_group(ec2, group)["IpPermissions"]
    assert (rule["IpProtocol"], rule["IpRanges"]) == ("tcp", [{"CidrIp": "10.0.0.0/8"}])


def test_blocks_may_not_overlap_and_stay_while_a_subnet_uses_them(ec2, vpc):
    for block, code in (("10.0.1.0/24", "CidrConflict"), ("192.168.0.0/16", "InvalidVpc.Range")):
        with refused(code):
            ec2.associate_vpc_cidr_block(VpcId=vpc, CidrBlock=block)
    second = ec2.associate_vpc_cidr_block(VpcId=vpc, CidrBlock="10.1.0.0/16")["CidrBlockAssociation"]
    subnet = make_subnet(ec2, vpc, "10.1.0.0/24")
    with refused("InvalidSubnet.Conflict"):
        make_subnet(ec2, vpc, "10.1.0.0/25")
    with refused("InvalidCidrBlock.InUse"):
        ec2.disassociate_vpc_cidr_block(AssociationId=second["AssociationId"])
    ec2.delete_subnet(SubnetId=subnet)
    ec2.disassociate_vpc_cidr_block(AssociationId=second["AssociationId"])
    with refused("InvalidSubnet.Range"):
        make_subnet(ec2, vpc, "10.1.0.0/24")


def test_ipv6_blocks_come_and_go(ec2, cloud):
    vpc = make_vpc(cloud, AmazonProvidedIpv6CidrBlock=True)

    def blocks():
        return ec2.describe_vpcs(VpcIds=[vpc])["Vpcs"][0]["Ipv6CidrBlockAssociationSet"]

    [block] = blocks()
    subnet = make_subnet(ec2, vpc, Ipv6CidrBlock=block["Ipv6CidrBlock"].replace("/56", "/64"))
    [part] = ec2.describe_subnets(SubnetIds=[subnet])["Subnets"][0]["Ipv6CidrBlockAssociationSet"]
    assert part["Ipv6CidrBlockState"] == {"State": "associated"}
    with refused("InvalidCidrBlock.InUse"):
        ec2.disassociate_vpc_cidr_block(AssociationId=block["AssociationId"])
    ec2.delete_subnet(SubnetId=subnet)
    ec2.disassociate_vpc_cidr_block(AssociationId=block["AssociationId"])
    assert [each["Ipv6CidrBlockState"]["State"] for each in blocks()] == ["disassociated"]
    ec2.associate_vpc_cidr_block(VpcId=vpc, AmazonProvidedIpv6CidrBlock=True)
    assert [each["Ipv6CidrBlockState"]["State"] for each in blocks()] == ["associated"]


def test_tenancy_changes_only_to_default(ec2, cloud):
    with refused("InvalidParameterValue"):
        make_vpc(cloud, InstanceTenancy="host")
    vpc = make_vpc(cloud, InstanceTenancy="dedicated")
    ec2.modify_vpc_tenancy(VpcId=vpc, InstanceTenancy="default")
    with refused("UnsupportedTenancy"):
        ec2.modify_vpc_tenancy(VpcId=vpc, InstanceTenancy="dedicated")


def test_a_new_subnet_is_private_and_changes_one_attribute_at_a_time(ec2, vpc):
    subnet, on = make_subnet(ec2, vpc, AvailabilityZoneId="use1-az1"), {"Value": True}
    with refused("InvalidParameterCombination"):
        ec2.modify_subnet_attribute(SubnetId=subnet, MapPublicIpOnLaunch=on, EnableDns64=on)
    ec2.modify_subnet_attribute(SubnetId=subnet, EnableDns64=on)
    [read] = ec2.describe_subnets(SubnetIds=[subnet])["Subnets"]
    assert (read["MapPublicIpOnLaunch"], read["EnableDns64"]) == (False, True)


def test_a_filter_takes_200_values(ec2):
    with refused("FilterLimitExceeded"):
        ec2.describe_vpcs(Filters=[{"Name": "vpc-id", "Values": [f"vpc-{n}" for n in range(201)]}])


def test_only_aws_can_write_or_remove_its_own_tags(ec2, vpc, cloud):
    tags = [{"Key": "aws:cloudformation:stack-name", "Value": "a"}]
    cloud.plant_tags(vpc, {tags[0]["Key"]: "a"})
    for change in (ec2.create_tags, ec2.delete_tags):
        with refused("InvalidParameterValue", "reserved"):
            change(Resources=[vpc], Tags=tags)
    assert ec2.describe_vpcs(VpcIds=[vpc])["Vpcs"][0]["Tags"] == tags


def test_new_resources_are_hidden_from_konverges_reads_for_a_while(ec2, vpc, cloud):
    def seen():
        inside = {"Filters": [{"Name": "vpc-id", "Values": [vpc]}]}
        reads = {
            "Vpcs": ec2.describe_vpcs,
            "Subnets": ec2.describe_subnets,
            "SecurityGroups": ec2.describe_security_groups,
        }
        return [len(read(**inside)[key]) for key, read in reads.items()]

    make_subnet(ec2, vpc)
    cloud.faults.read_lag(60)
    assert seen() == [1, 1, 1]
    with cloud.acting_as("reconcile"):
        assert seen() == [0, 0, 0]
        with refused("InvalidVpcID.NotFound"):
            ec2.describe_vpcs(VpcIds=[vpc])
        cloud.clock.advance(60)
        assert seen() == [1, 1, 1]


def make_table(ec2, vpc, **more):
    return ec2.create_route_table(VpcId=vpc, **more)["RouteTable"]["RouteTableId"]


def test_a_vpc_takes_one_gateway_and_a_route_needs_that_one(ec2, vpc):
    attached, loose = (ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"] for _ in "ab")
    ec2.attach_internet_gateway(InternetGatewayId=attached, VpcId=vpc)
    with refused("InvalidParameterValue"):
        ec2.attach_internet_gateway(InternetGatewayId=loose, VpcId=vpc)
    with refused("InvalidParameterValue", "different networks"):
        ec2.create_route(RouteTableId=make_table(ec2, vpc), DestinationCidrBlock="0.0.0.0/0", GatewayId=loose)


def test_the_local_route_can_be_neither_made_nor_deleted(ec2, vpc):
    local = {"RouteTableId": make_table(ec2, vpc), "DestinationCidrBlock": "10.0.0.0/16"}
    with refused("RouteAlreadyExists"):
        ec2.create_route(NatGatewayId="nat-0123abcd", **local)
    with refused("InvalidParameterValue"):
        ec2.delete_route(**local)


def test_a_subnet_has_one_table_and_takes_its_association_with_it(ec2, vpc):
    subnet, table = make_subnet(ec2, vpc), make_table(ec2, vpc, ClientToken="once")
    assert make_table(ec2, vpc, ClientToken="once") == table
    ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)
    with refused("Resource.AlreadyAssociated"):
        ec2.associate_route_table(RouteTableId=make_table(ec2, vpc), SubnetId=subnet)
    ec2.delete_subnet(SubnetId=subnet)
    assert ec2.describe_route_tables(RouteTableIds=[table])["RouteTables"][0]["Associations"] == []


def test_a_placement_group_has_a_name_of_its_own_and_only_its_strategys_settings(ec2):
    ec2.create_placement_group(GroupName="a", Strategy="spread")
    with refused("InvalidPlacementGroup.Duplicate"):
        ec2.create_placement_group(GroupName="a", Strategy="cluster")
    with refused("InvalidParameterCombination"):
        ec2.create_placement_group(GroupName="b", Strategy="cluster", PartitionCount=2)


def test_an_association_moves_within_its_vpc_and_gets_a_new_id(cloud, ec2, vpc):
    one, two, far = (
        ec2.create_route_table(VpcId=each)["RouteTable"]["RouteTableId"]
        for each in (vpc, vpc, make_vpc(cloud))
    )
    old = ec2.associate_route_table(RouteTableId=one, SubnetId=make_subnet(ec2, vpc))["AssociationId"]
    with refused("InvalidParameterValue"):
        ec2.replace_route_table_association(AssociationId=old, RouteTableId=far)
    assert ec2.replace_route_table_association(AssociationId=old, RouteTableId=two)["NewAssociationId"] != old
    with refused("InvalidAssociationID.NotFound"):
        ec2.replace_route_table_association(AssociationId=old, RouteTableId=one)
