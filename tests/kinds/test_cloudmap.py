import json
from collections import Counter

import pytest

from konverge.kinds.native import deleted
from konverge.kinds.registry import KINDS
from konverge.manifests.parse import parse
from konverge.model.errors import Conflict
from konverge.model.kind import Probe, Target
from tests.support.estate import Estate
from tests.support.manifests import manifest, vpc
from tests.support.permissions import ungranted
from tests.support.site import operations

NAMESPACE, SERVICE = "CloudMapNamespace/main", "CloudMapService/api"
PRIVATE = {"type": "PRIVATE_DNS", "vpcRef": {"name": "main"}}


def namespace(name="main", /, **spec):
    return manifest("CloudMapNamespace", name, **{"name": f"{name}.example", "type": "PUBLIC_DNS"} | spec)


def service(name="api", /, **spec):
    defaults = {"name": name, "namespaceRef": {"name": "main"}, "dnsConfig": {"recordType": "A", "ttl": 60}}
    return manifest("CloudMapService", name, **defaults | spec)


def problems(document):
    return [(p.severity, p.path) for p in parse([("map.json", json.dumps(document).encode())]).problems]


@pytest.fixture
def cloud_map(site):
    with site.calls() as calls:
        yield site.client("servicediscovery")
    assert not ungranted(calls)


def service_in_aws(site):
    return site.client("servicediscovery").get_service(Id=site.status(SERVICE)["serviceId"])["Service"]


def register(site, *instances):
    for instance in instances:
        site.client("servicediscovery").register_instance(
            ServiceId=site.status(SERVICE)["serviceId"],
            InstanceId=instance,
            Attributes={"AWS_INSTANCE_IPV4": "192.0.2.1"},
        )
    site.box.advance(60)


def test_a_create_shows_its_operation_until_it_ends(site, cloud_map):
    site.start(namespace())
    operation = cloud_map.get_operation(OperationId=site.status(NAMESPACE)["operationId"])["Operation"]
    assert site.reason(NAMESPACE) == "Provisioning"

    site.settle()
    status = site.status(NAMESPACE)
    assert (site.reason(NAMESPACE), status["namespaceId"]) == ("Synced", operation["Targets"]["NAMESPACE"])
    assert status["arn"].endswith(status["namespaceId"])
    assert "operationId" not in status


def test_a_failed_operation_shows_its_code_and_message(site, cloud_map):
    site.upload(namespace(type="PRIVATE_DNS", vpcRef={"id": "vpc-0123456789abcdef0"}))
    site.settle(30)
    assert site.reason(NAMESPACE) == "Error"
    assert "CANNOT_CREATE_HOSTED_ZONE: The VPC: vpc-0123456789abcdef0" in site.message(NAMESPACE)


def test_a_create_that_may_not_have_arrived_is_repeated_with_the_same_request_id(site, cloud_map):
    site.cloud.faults.refuse("servicediscovery", "CreatePublicDnsNamespace", "InternalFailure", 500)
    with site.writes() as writes:
        site.apply(namespace())
    first, second = (call.params["CreatorRequestId"] for call in writes)
    assert first == second
    assert site.reason(NAMESPACE) == "Synced"


def test_a_namespace_that_already_exists_is_ours_only_if_our_request_made_it(site, cloud_map):
    def create(token):
        return KINDS["CloudMapNamespace"].create(site, Target(namespace()["spec"], {}, token))

    assert create("ours").operation
    under_way = create("theirs")
    assert under_way.waiting
    assert (under_way.identifier, under_way.operation) == (None, None)

    site.box.advance(60)
    (made,) = cloud_map.list_namespaces()["Namespaces"]
    assert create("ours").identifier == made["Id"]
    with pytest.raises(Conflict, match=made["Id"]):
        create("theirs")


def test_a_service_that_already_exists_is_ours_only_if_our_request_made_it(site, cloud_map):
    site.apply(namespace())
    fields = service(namespaceRef=site.status(NAMESPACE)["namespaceId"])["spec"]
    create = KINDS["CloudMapService"].create
    assert create(site, Target(fields, {}, "ours")) == create(site, Target(fields, {}, "ours"))
    with pytest.raises(Conflict):
        create(site, Target(fields, {}, "theirs"))


def test_an_update_waits_for_someone_elses_operation(site, cloud_map):
    site.apply(namespace())
    theirs = cloud_map.update_public_dns_namespace(
        Id=site.status(NAMESPACE)["namespaceId"], Namespace={"Description": "Theirs"}
    )
    site.start(namespace(description="Ours"))
    assert site.status(NAMESPACE)["operationId"] == theirs["OperationId"]
    site.settle()
    assert cloud_map.list_namespaces()["Namespaces"][0]["Description"] == "Ours"


def test_one_private_name_may_exist_in_two_vpcs(site, cloud_map):
    twin = namespace("twin", name="main.example", type="PRIVATE_DNS", vpcRef={"name": "other"})
    site.apply(vpc(), vpc("other"), namespace(**PRIVATE))
    site.apply(vpc(), vpc("other"), namespace(**PRIVATE), twin)
    assert set(site.reasons().values()) == {"Synced"}
    assert len(cloud_map.list_namespaces()["Namespaces"]) == 2


def test_only_a_private_namespace_has_a_vpc():
    assert problems(namespace(type="PRIVATE_DNS")) == [("error", "spec.vpcRef")]
    assert problems(namespace(type="private")) == [("error", "spec.type")]

    needless = namespace(type="HTTP", vpcRef={"name": "main"})
    assert problems(needless) == [("warning", "spec.vpcRef")]
    assert "vpcRef" not in parse([("map.json", json.dumps(needless).encode())]).documents[0].manifest.spec


def test_a_namespace_waits_for_someone_elses_service_and_names_it(site, cloud_map):
    site.apply(namespace())
    theirs = cloud_map.create_service(Name="theirs", NamespaceId=site.status(NAMESPACE)["namespaceId"])[
        "Service"
    ]
    site.remove()
    site.settle()
    assert f"{theirs['Id']} (theirs)" in site.message(NAMESPACE)

    cloud_map.delete_service(Id=theirs["Id"])
    site.settle()
    assert (site.reasons(), cloud_map.list_namespaces()["Namespaces"]) == ({}, [])


def test_a_service_waits_for_its_instances_and_its_namespace_waits_for_it(site, cloud_map):
    site.apply(namespace(), service())
    register(site, "task-1")
    with site.writes() as writes:
        site.remove()
        site.settle()
    assert set(operations(writes)) == {"DeleteService"}
    assert site.reasons() == {NAMESPACE: "Deleting", SERVICE: "Deleting"}
    assert "task-1" in site.message(SERVICE)

    cloud_map.deregister_instance(ServiceId=site.status(SERVICE)["serviceId"], InstanceId="task-1")
    site.settle()
    assert (site.reasons(), cloud_map.list_namespaces()["Namespaces"]) == ({}, [])


def test_instances_are_deregistered_if_the_manifest_asks(site, cloud_map):
    site.apply(namespace(), service(deregisterInstancesOnDelete=True))
    register(site, *(f"task-{n}" for n in range(30)))
    site.remove()
    site.settle()
    assert (site.reasons(), cloud_map.list_services()["Services"]) == ({}, [])


@pytest.mark.parametrize(
    ("check", "warnings"),
    [({}, []), ({"failureThreshold": 5}, [("warning", "spec.healthCheckCustomConfig.failureThreshold")])],
)
def test_a_custom_health_check_is_made_once_whatever_its_threshold(site, cloud_map, check, warnings):
    assert problems(service(healthCheckCustomConfig=check)) == warnings
    site.apply(namespace())
    with site.writes() as writes:
        site.apply(namespace(), service(healthCheckCustomConfig=check))
        site.sweep()
    assert operations(writes) == ["CreateService"]
    assert site.reason(SERVICE) == "Synced"
    assert service_in_aws(site)["HealthCheckCustomConfig"] == {"FailureThreshold": 1}


def test_a_new_description_keeps_the_records_and_someone_elses_health_check(site, cloud_map):
    site.apply(namespace(), service())
    theirs = {
        "DnsConfig": {"DnsRecords": [{"Type": "A", "TTL": 60}]},
        "HealthCheckConfig": {"Type": "HTTPS", "ResourcePath": "/health", "FailureThreshold": 3},
    }
    cloud_map.update_service(Id=site.status(SERVICE)["serviceId"], Service=theirs)
    site.box.advance(60)
    before = service_in_aws(site)

    site.apply(namespace(), service(description="The API"))
    assert service_in_aws(site) == before | {"Description": "The API"}
    site.apply(namespace(), service())
    assert service_in_aws(site) == before


def test_a_new_ttl_keeps_a_second_record(site, cloud_map):
    site.apply(namespace(), service())
    status, records = site.status(SERVICE), [{"Type": "AAAA", "TTL": 5}, {"Type": "A", "TTL": 60}]
    cloud_map.delete_service(Id=status["serviceId"])
    mark = {"konverge:deployment": site.box.settings.owner, "konverge:resource": site.record(SERVICE).key}
    cloud_map.create_service(
        Name="api",
        NamespaceId=site.status(NAMESPACE)["namespaceId"],
        DnsConfig={"DnsRecords": records},
        Tags=[{"Key": key, "Value": value} for key, value in mark.items()],
    )
    site.apply(namespace(), service(dnsConfig={"recordType": "A", "ttl": 10}))
    assert site.reason(SERVICE) == "Synced"
    assert service_in_aws(site)["DnsConfig"]["DnsRecords"] == [{"Type": "A", "TTL": 10}, records[0]]


def test_a_record_that_an_outside_update_dropped_is_put_back(site, cloud_map):
    site.apply(namespace(), service())
    cloud_map.update_service(Id=site.status(SERVICE)["serviceId"], Service={"Description": "Theirs"})
    site.box.advance(60)
    site.sweep()
    found = service_in_aws(site)
    assert (found["DnsConfig"]["DnsRecords"], found["Description"]) == ([{"Type": "A", "TTL": 60}], "Theirs")


def test_a_service_without_records_in_a_dns_namespace_takes_a_description_but_no_records(site, cloud_map):
    site.apply(namespace(), service(dnsConfig=None))
    site.apply(namespace(), service(dnsConfig=None, description="The API"))
    assert service_in_aws(site)["Description"] == "The API"

    site.apply(namespace(), service(description="The API"))
    assert site.reason(SERVICE) == "ApprovalRequired"
    assert "spec.dnsConfig.recordType from unset" in site.message(SERVICE)


def cloud_map_calls(calls):
    return Counter(call.operation for call in calls if call.service == "servicediscovery")


def test_a_drift_check_lists_many_gets_few_and_reads_only_our_tags(site, cloud_map):
    site.apply(namespace(), *(service(f"s{n}") for n in range(8)))
    cloud_map.create_service(Name="theirs", NamespaceId=site.status(NAMESPACE)["namespaceId"])
    with site.calls() as calls:
        site.sweep()
    assert {call.caller for call in calls} == {"sweep"}
    made = cloud_map_calls(calls)
    (batch,) = (call.params["ResourceARNList"] for call in calls if call.operation == "GetResources")
    assert made == {"GetNamespace": 1, "ListServices": 1, "ListTagsForResource": 9 - len(batch)}


def test_looking_before_a_create_reads_no_strangers_tags(site, cloud_map):
    site.apply(namespace("other"), namespace(), service("web"))
    with site.calls() as calls:
        site.apply(namespace("other"), namespace(), service("web"), service(), namespace("new"))
    asked = {call.params["ResourceARN"] for call in calls if call.operation == "ListTagsForResource"}
    assert asked == {site.status(label)["arn"] for label in (SERVICE, "CloudMapNamespace/new")}


def test_a_list_of_records_and_a_health_check_are_made_once_and_can_be_cut_back(site, cloud_map):
    records = [{"type": "SRV", "ttl": 10}, {"type": "A", "ttl": 60}]
    site.apply(namespace())
    with site.writes() as writes:
        site.apply(
            namespace(), service(dnsConfig={"dnsRecords": records}, healthCheckConfig={"type": "HTTP"})
        )
        site.apply(
            namespace(), service(dnsConfig={"dnsRecords": records[::-1]}, healthCheckConfig={"type": "HTTP"})
        )
    assert (operations(writes), site.reason(SERVICE)) == (["CreateService"], "Synced")

    site.apply(namespace(), service(dnsConfig={"dnsRecords": records[1:]}))
    assert service_in_aws(site)["DnsConfig"]["DnsRecords"] == [{"Type": "A", "TTL": 60}]
    assert "HealthCheckConfig" not in service_in_aws(site)


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ({"dnsConfig": {"recordType": "A"}}, "dnsConfig"),
        ({"dnsConfig": {"recordType": "A", "ttl": 1, "dnsRecords": [{"type": "A", "ttl": 1}]}}, "dnsConfig"),
        ({"dnsConfig": {"dnsRecords": [{"type": "A", "ttl": 1}] * 2}}, "dnsConfig.dnsRecords"),
        ({"type": "HTTP"}, "type"),
        ({"healthCheckConfig": {"type": "TCP"}, "healthCheckCustomConfig": {}}, "healthCheckConfig"),
        ({"healthCheckConfig": {"type": "TCP", "resourcePath": "/"}}, "healthCheckConfig.resourcePath"),
    ],
)
def test_a_service_that_contradicts_itself_is_an_error(spec, path):
    assert problems(service(**spec)) == [("error", f"spec.{path}")]


def test_a_dns_namespace_shows_its_hosted_zone(site, cloud_map):
    site.apply(namespace())
    (found,) = cloud_map.list_namespaces()["Namespaces"]
    assert site.status(NAMESPACE)["hostedZoneId"] == found["Properties"]["DnsProperties"]["HostedZoneId"]


def test_a_listing_says_absent_only_of_namespaces_whose_deletion_aws_confirmed(site):
    probes = [Probe(f"ns-{n}", None, {}, memo=deleted(f"ns-{n}").memo if n else {}) for n in range(4)]
    site.cloud.calls.clear()
    assert KINDS["CloudMapNamespace"].read(site, probes) == {}
    assert [(call.operation, call.params.get("Id")) for call in site.cloud.calls] == [
        ("ListNamespaces", None),
        ("GetNamespace", "ns-0"),
    ]


def test_a_private_namespace_is_adopted_only_from_the_vpc_that_the_manifest_names(site, cloud_map):
    estate = Estate(site)
    networks = [estate.vpc(name) for name in "abc"]
    namespaces = [estate.namespace("main.example", network) for network in networks[:2]]

    def adopting(wanted, network):
        return namespace(type="PRIVATE_DNS", vpcRef={"id": network}, annotations={"konverge/adopt": wanted})

    site.apply(adopting(namespaces[0], networks[2]))
    assert site.reason(NAMESPACE) == "Error"
    assert f"is in {networks[0]}, not in {networks[2]}" in site.message(NAMESPACE)
    site.apply(adopting("main.example", networks[1]))
    assert (site.reason(NAMESPACE), site.status(NAMESPACE)["namespaceId"]) == ("Synced", namespaces[1])


def test_an_edit_leaves_reported_drift_of_the_records_alone(site, cloud_map):
    reporting = {"annotations": {"konverge/drift": "report"}}
    site.apply(namespace(), service(**reporting))
    theirs = {"DnsRecords": [{"Type": "A", "TTL": 5}]}
    cloud_map.update_service(Id=site.status(SERVICE)["serviceId"], Service={"DnsConfig": theirs})
    site.box.advance(60)
    site.apply(namespace(), service(description="new", **reporting))
    found = service_in_aws(site)
    assert (found["Description"], found["DnsConfig"]["DnsRecords"]) == ("new", theirs["DnsRecords"])
