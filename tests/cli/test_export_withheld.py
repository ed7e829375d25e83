"""What export withholds stays in AWS, whatever happens to the manifest, and the rest can be edited."""

import json
from uuid import UUID

import pytest
import yaml

from konverge.client.export.withholding import Withholding
from konverge.diff.ignore import narrowest_path, reaches
from konverge.model.data import strings
from konverge.model.secret import PLACEHOLDER
from tests.cli.test_export import ADOPT, IGNORE, OBSERVE, annotations
from tests.engine.test_partial_updates import change_outside, model
from tests.engine.test_secret_outputs import leaks
from tests.support.estate import Estate
from tests.support.manifests import manifest

FUNCTION, PASSWORD, KEY = "AWS::Lambda::Function", "marker-hunter2", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
VARIABLES = {"DB_PASSWORD": PASSWORD, "MODE": "slow"}
IN_WEB = "containerDefinitions[web].environment.DB_PASSWORD"


@pytest.fixture
def estate(site):
    return Estate(site)


@pytest.fixture
def adopted(konverge, project):
    def adopt(kind):
        text = konverge("export", "--kinds", kind).out
        konverge("apply", project("a.yaml", text), "--wait")
        return yaml.safe_load(text)

    return adopt


def container(name, variables=VARIABLES, **more):
    environment = [{"name": key, "value": value} for key, value in variables.items()]
    return {"name": name, "image": "nginx:1.27", "memory": 128, "environment": environment, **more}


def register(estate, *containers):
    estate.ecs.register_task_definition(family="web", containerDefinitions=list(containers))


def newest(estate):
    found = estate.ecs.describe_task_definition(taskDefinition="web")["taskDefinition"]
    return {each["name"]: each for each in found["containerDefinitions"]}


def as_map(pairs):
    return {each["name"]: each["value"] for each in pairs}


def function(estate):
    code = {"Runtime": "python3.12", "Handler": "a.b", "Code": {"ZipFile": "pass"}}
    role = "arn:aws:iam::123456789012:role/r"
    estate.resource(FUNCTION, FunctionName="f", Role=role, Environment={"Variables": VARIABLES}, **code)


def test_an_edit_of_a_task_definition_keeps_what_was_withheld(estate, adopted, konverge, project, site):
    typed = {"MODE": "{{resolve:secretsmanager:db}}"}
    command = ["serve", "--password", PASSWORD]
    register(estate, container("web"), container("side", typed, command=command))
    document = adopted("ECSTaskDefinition")
    assert annotations(document)[IGNORE].split(", ") == [
        "containerDefinitions[side].command",
        "containerDefinitions[side].environment.MODE",
        IN_WEB,
    ]
    document["spec"]["containerDefinitions"].reverse()
    for each in document["spec"]["containerDefinitions"]:
        each["image"] = "nginx:1.28"
    planned = konverge("plan", project("a.yaml", document), code=2).out
    assert PASSWORD not in planned
    assert "no effect" not in planned
    konverge("apply", "a.yaml", "--wait")
    web, side = newest(estate)["web"], newest(estate)["side"]
    assert (web["image"], as_map(web["environment"])) == ("nginx:1.28", VARIABLES)
    assert (side["image"], as_map(side["environment"]), side["command"]) == ("nginx:1.28", typed, command)
    assert leaks(site) == []


def test_an_edit_of_a_job_definitions_variable_keeps_the_password(estate, adopted, konverge, project, site):
    estate.job_definition("report", VARIABLES)
    document = adopted("BatchJobDefinition")
    document["spec"]["containerProperties"]["environment"]["MODE"] = "fast"
    konverge("apply", project("a.yaml", document), "--wait")
    [found] = estate.batch.describe_job_definitions(jobDefinitions=["report:2"])["jobDefinitions"]
    assert as_map(found["containerProperties"]["environment"]) == VARIABLES | {"MODE": "fast"}
    assert leaks(site) == []


def test_an_edit_of_a_functions_variable_keeps_the_password(estate, adopted, konverge, project, site):
    function(estate)
    document = adopted("LambdaFunction")
    document["spec"]["environment"]["variables"]["MODE"] = "fast"
    assert PASSWORD not in konverge("plan", project("a.yaml", document), code=2).out
    konverge("apply", "a.yaml", "--approve", "--yes", "--wait")
    assert model(site, FUNCTION)["Environment"]["Variables"] == VARIABLES | {"MODE": "fast"}
    assert leaks(site) == []


def test_a_secret_in_one_target_leaves_the_others_editable(estate, adopted, konverge, project, site):
    queue, secret = "arn:aws:sqs:us-east-1:123456789012:", json.dumps({"password": PASSWORD})
    targets = [{"Id": name, "Arn": queue + name, "Input": text} for name, text in (("a", secret), ("b", "1"))]
    estate.resource("AWS::Events::Rule", Name="r", ScheduleExpression="rate(1 hour)", Targets=targets)
    document = adopted("EventBridgeRule")
    assert annotations(document)[IGNORE] == "targets[a].input"
    first, second = sorted(document["spec"]["targets"], key=lambda each: each["id"])
    first["arn"], second["input"] = queue + "c", "2"
    konverge("apply", project("a.yaml", document), "--approve", "--yes", "--wait")
    found = {each["Arn"]: each["Input"] for each in model(site, "AWS::Events::Rule")["Targets"]}
    assert found == {queue + "c": secret, queue + "b": "2"}
    assert leaks(site) == []


def test_pull_copies_drift_beside_a_withheld_value_and_not_that(estate, adopted, konverge):
    register(estate, container("web"))
    adopted("ECSTaskDefinition")
    register(estate, container("web", VARIABLES | {"MODE": "theirs"}))
    pulled = konverge("pull", "a.yaml", "--dry-run").out
    assert "theirs" in pulled
    assert PASSWORD not in pulled


def test_a_wide_ignore_still_works_and_a_plan_says_that_an_edit_is_lost(estate, konverge, project):
    register(estate, container("web"))
    document = yaml.safe_load(konverge("export", "--kinds", "ECSTaskDefinition").out)
    annotations(document)[IGNORE] = "containerDefinitions"
    konverge("apply", project("a.yaml", document), "--wait")
    document["spec"]["containerDefinitions"][0]["image"] = "nginx:1.28"
    document["spec"]["memory"] = "512"
    planned = konverge("plan", project("a.yaml", document), code=2).out
    assert "The edit of containerDefinitions has no effect" in planned
    konverge("apply", "a.yaml", "--wait")
    web = newest(estate)["web"]
    assert (web["image"], as_map(web["environment"])) == ("nginx:1.27", VARIABLES)


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"a": {"b": PLACEHOLDER, "c": "x"}}, "a.b"),
        ({"a": {"db.password": PLACEHOLDER}}, "a"),
        ({"a": ["--password", PLACEHOLDER]}, "a"),
        ({"a": [{"name": "x", "value": "1"}, {"name": "db.pw", "value": PLACEHOLDER}]}, "a[db.pw].value"),
        ({"a": [{"headerName": "X-Key", "headerValue": PLACEHOLDER}]}, "a[X-Key].headerValue"),
        ({"a": [{"name": "x]", "value": PLACEHOLDER}]}, "a.value"),
        ({"a": [{"apiKey": PLACEHOLDER}]}, "a.apiKey"),
        ({"a": [{"arn": "arn:aws:sqs:::q", "id": "x", "input": PLACEHOLDER}]}, "a[x].input"),
        ({"a": [{"hostname": "h", "name": "x", "value": PLACEHOLDER}]}, "a[x].value"),
        ({"a": [{"id": 1, "value": PLACEHOLDER}]}, "a.value"),
        ({"a": [{"vpcId": "vpc-0a1b2c3d", "value": PLACEHOLDER}]}, "a.value"),
        ({"a": [{"busName": "b", "id": "x", "v": PLACEHOLDER}, {"busName": "b", "id": "y"}]}, "a[x].v"),
    ],
)
def test_the_narrowest_path(fields, path):
    [at] = (at for at, text in strings(fields) if text == PLACEHOLDER)
    assert narrowest_path(fields, at) == path
    assert reaches(path, fields, at)


def test_json_text_is_ignored_whole(estate, adopted):
    estate.job_definition("report", {"CONFIG": json.dumps({"db": [{"password": PASSWORD}]})})
    assert annotations(adopted("BatchJobDefinition"))[IGNORE] == "containerProperties.environment.CONFIG"


def test_a_placeholder_that_aws_already_has_is_ignored_too(estate, adopted):
    estate.job_definition("report", {"MODE": PLACEHOLDER})
    assert annotations(adopted("BatchJobDefinition"))[IGNORE] == "containerProperties.environment.MODE"


def task(annotations, value=PLACEHOLDER):
    web = {"name": "web", "image": "nginx", "memory": 128, "environment": {"DB_PASSWORD": value}}
    containers = [web | {"name": "side", "environment": {}}, web]
    return manifest(
        "ECSTaskDefinition", "web", annotations=annotations, family="web", containerDefinitions=containers
    )


def parameter(annotations):
    state = {"Name": "/p", "Type": "String", "Value": PLACEHOLDER}
    return manifest(
        "CloudControlResource",
        "p",
        annotations=annotations,
        typeName="AWS::SSM::Parameter",
        desiredState=state,
    )


@pytest.mark.parametrize(
    "document",
    [
        task({ADOPT: "web"}),
        task({ADOPT: "web"}, json.dumps({"password": PLACEHOLDER})),
        task({ADOPT: "web", IGNORE: IN_WEB.replace("web", "side")}),
        task({IGNORE: IN_WEB}),
        parameter({ADOPT: "/p"}),
        parameter({IGNORE: "desiredState.Value"}),
        manifest("SSMParameter", "p", annotations={ADOPT: "/p"}, type="String", value=PLACEHOLDER),
        manifest("ECSCluster", "c", annotations={ADOPT: "c"}, clusterName="c", tags={"a": PLACEHOLDER}),
        manifest("SQSQueue", "q", queueName="q", policy=json.dumps({"Statement": [], "Id": PLACEHOLDER})),
    ],
)
def test_a_placeholder_that_could_be_sent_is_an_error_at_its_line(offline, project, document):
    lines = yaml.safe_dump(document, sort_keys=False).splitlines()
    [line] = (number for number, text in enumerate(lines, 1) if PLACEHOLDER in text)
    result = offline("validate", project("a.yaml", document), code=1)
    assert f"a.yaml:{line}" in result.out + result.err
    assert "would be sent to AWS" in result.out + result.err


@pytest.mark.parametrize(
    "document",
    [
        task({ADOPT: "web", IGNORE: IN_WEB}),
        task({ADOPT: "web", IGNORE: "containerDefinitions.environment"}),
        task({OBSERVE: "web"}),
        parameter({ADOPT: "/p", IGNORE: "desiredState.Value"}),
    ],
)
def test_a_placeholder_that_is_never_sent_is_valid(offline, project, document):
    assert offline("validate", project("a.yaml", document)).code == 0


def test_variables_that_aws_has_lost_come_back_without_the_placeholder(estate, adopted, konverge, site):
    function(estate)
    adopted("LambdaFunction")
    change_outside(site, FUNCTION, Environment={})
    site.sweep()
    konverge("apply", "a.yaml", "--approve", "--yes", "--wait")
    assert model(site, FUNCTION)["Environment"]["Variables"] == {"MODE": "slow"}


def test_an_item_that_aws_lacks_is_not_sent_with_the_placeholder(estate, adopted, konverge, project):
    register(estate, container("web"), container("side", {}))
    text = yaml.safe_dump(adopted("ECSTaskDefinition"))
    project("a.yaml", text.replace("[web]", "[api]").replace("  name: web\n  - ", "  name: api\n  - "))
    assert "environment.DB_PASSWORD would be sent" in konverge("plan", "a.yaml", code=1).out
    konverge("apply", "a.yaml", "--wait", code=1)
    assert newest(estate).keys() == {"web", "side"}


def test_no_repair_restores_the_placeholder_while_an_edit_waits(estate, adopted, konverge, project, site):
    estate.job_definition("report", VARIABLES)
    document = adopted("BatchJobDefinition")
    del annotations(document)[IGNORE]
    document["spec"]["containerProperties"]["environment"]["DB_PASSWORD"] = "${{ SQSQueue/absent.arn }}"
    with site.writes() as writes:
        konverge("apply", project("a.yaml", document))
        site.settle()
        site.sweep()
    assert site.condition("BatchJobDefinition/report", "Ready")["reason"] == "ReferenceNotReady"
    assert writes == []


def test_a_manifest_that_was_stored_unchecked_creates_nothing(site, monkeypatch):
    monkeypatch.setattr("konverge.manifests.manifest.check_placeholders", lambda *_: ())
    with site.writes() as writes:
        site.apply(parameter({IGNORE: "Value"}))
    assert "would be sent" in site.condition("CloudControlResource/p", "Ready")["message"]
    assert writes == []


def test_a_key_in_a_subscriptions_url_is_withheld(estate, konverge):
    topic = estate.resource("AWS::SNS::Topic", TopicName="t")
    endpoint = f"https://events.pagerduty.com/integration/{KEY}/enqueue"
    estate.resource("AWS::SNS::Subscription", TopicArn=topic, Protocol="https", Endpoint=endpoint)
    exported = konverge("export", "--kinds", "SNSSubscription")
    assert f"endpoint: {PLACEHOLDER}" in exported.out
    assert KEY not in exported.out + exported.err


@pytest.mark.parametrize(
    ("url", "withheld"),
    [
        (f"https://example.com/in/{KEY}", True),
        (f"https://example.com/in?routing={KEY}&a=b", True),
        (f"curl -s 'https://example.com/ping/{KEY}'", True),
        (f"https://a1b2c3d4e5.execute-api.us-east-1.amazonaws.com/prod/{KEY}", True),
        (f"https://b.s3.amazonaws.com/a?k={KEY}", True),
        (f"https://ping.example.com/{UUID(KEY)}", True),
        (f"https://login.example.com/{UUID(KEY)}/v2.0", False),
        ("https://sqs.us-east-1.amazonaws.com/123456789012/Shop-Jobs4A7E3555-Zk3vQ9xT1bLw", False),
        (f"https://oidc.eks.us-east-1.amazonaws.com/id/{KEY}", False),
        (f"https://vstoken.dev.azure.com/{UUID(KEY)}", False),
        (f"https://login.microsoftonline.com/{UUID(KEY)}", False),
        (f"https://auth-eu.example.com/realms/{UUID(KEY)}", False),
        (f"https://auth.example.com/hooks/{UUID(KEY)}", True),
        (f"https://login.example.com/{UUID(KEY)}?code={UUID(KEY)}", True),
        (f"https://token.example.com/{KEY}", True),
        (f"https://authors.example.com/{UUID(KEY)}", True),
        (f"https://registry.example.com/v2/app/manifests/sha256:{KEY * 2}", False),
        (f"https://b.s3.eu-west-1.amazonaws.com/assets/{KEY}/index.html", False),
        (f"s3://b/assets/{KEY}", False),
        (f"https://github.com/a/b/tree/{KEY}01234567", False),
    ],
)
def test_a_url_is_judged_by_its_segments_and_query_values(url, withheld):
    """The cases are model-labelled."""
    for spec in ({"target": url}, {"environment": {"UPSTREAM": url}}):
        assert (Withholding().from_spec(spec) != spec) is withheld
