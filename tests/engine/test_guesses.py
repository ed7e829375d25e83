"""Nothing that a reader can see holds an outsider's text, or lets them test a guess of it.

The tests know no formula. They note each unkeyed digest that is made of the text, or of such a digest,
and look for all of those in whatever konverge sends to its own tables, bucket, queues, bus and logs.
"""

import hashlib
import json
from functools import partial
from types import SimpleNamespace

import pytest
import yaml

from konverge import Client
from konverge.handlers.runtime import deployment
from konverge.kinds.ecs.revision import content_of
from konverge.model.data import digest
from konverge.model.secret import NO_KEY
from konverge.secrets.seals import seal
from tests.engine.test_partial_updates import change_outside, model
from tests.guardrails.test_enforcement import RULES, guardrail
from tests.kinds.cases import batch_definition as batch
from tests.kinds.cases import ecs
from tests.support.manifests import manifest
from tests.support.site import MANAGED_SERVICES, operations

WORD, STACK = "marker-swordfish", "manifests/shop/stack.yaml"
FUNCTION, APP, TASK = "AWS::Lambda::Function", "AWS::Amplify::App", "AWS::ECS::TaskDefinition"
F, WEB, ETL = "LambdaFunction/f", "ECSTaskDefinition/web", "BatchJobDefinition/etl"
ROLE = "arn:aws:iam::123456789012:role/r"
MODEL = "AWS::SageMaker::Model"
THEIRS = {"konverge/ignore": "environment.variables.THEIRS"}
HOOK = {"hookTargetArn": f"{ROLE}-hook", "roleArn": ROLE, "lifecycleStages": ["PRE_SCALE_UP"]}


@pytest.fixture
def site(site):
    """Its manifests go where a plan would put them."""
    site.apply = partial(site.apply, key=STACK)
    return site


@pytest.fixture
def telling(monkeypatch):
    """The text, and each digest by which a guess of it could be tested."""
    found = {WORD}

    def sha256(data):
        made = hashlib.sha256(data)
        if any(each.encode() in data for each in tuple(found)):
            found.add(made.hexdigest()[:16])
        return made

    monkeypatch.setattr("konverge.model.data.hashlib", SimpleNamespace(sha256=sha256))
    return found


def told(telling, data):
    text = json.dumps(data, default=str)
    return sorted(each for each in telling if each in text)


def sent(site):
    return [it.params for it in site.cloud.calls if it.caller and it.service not in MANAGED_SERVICES]


def stored(site):
    settings, scan = site.box.settings, site.client("dynamodb").scan
    return [scan(TableName=settings.state_table), scan(TableName=settings.history_table), site.report(STACK)]


def function(variables, annotations=None, **spec):
    spec |= {"environment": {"variables": variables}} if variables else {}
    return manifest(
        "LambdaFunction",
        "f",
        annotations=annotations,
        functionName="f",
        role=ROLE,
        code={"zipFile": "x"},
        **spec,
    )


def set_variables(site, **variables):
    change_outside(site, FUNCTION, Environment={"Variables": variables})


def create_outside(site, type_name, **state):
    site.client("cloudcontrol").create_resource(TypeName=type_name, DesiredState=json.dumps(state))
    site.box.advance(120)


def their_function(site):
    variables = {"Variables": {"MODE": WORD}}
    create_outside(site, FUNCTION, FunctionName="f", Role=ROLE, Code={"ZipFile": "x"}, Environment=variables)


def refuse_updates(site, code="InvalidRequest"):
    for _ in range(40):
        site.cloud.control.fail_next(FUNCTION, "UPDATE", code)


def refused_repair(site):
    site.apply(function({"MODE": "live"}))
    set_variables(site, MODE=WORD)
    refuse_updates(site)
    site.sweep()
    assert site.record(F).instance.refusals.messages


def repair_of_any_type(site):
    state = {"FunctionName": "f", "Role": ROLE, "Code": {"ZipFile": "x"}}
    state |= {"Environment": {"Variables": {"MODE": "live"}}}
    site.apply(manifest("CloudControlResource", "f", typeName=FUNCTION, desiredState=state))
    set_variables(site, MODE="other", THEIRS=WORD)
    site.sweep()
    assert model(site, FUNCTION)["Environment"]["Variables"] == {"MODE": "live", "THEIRS": WORD}


def refused_new_field(site):
    site.apply(function(None))
    set_variables(site, MODE=WORD)
    refuse_updates(site)
    site.apply(function({"MODE": "live"}))
    assert site.record(F).instance.applied.before


def edit_that_needs_a_replacement(site):
    site.apply(function({"MODE": "live"}))
    set_variables(site, MODE="live", THEIRS=WORD)
    refuse_updates(site, "NotUpdatable")
    site.apply(function({"MODE": "new"}))
    assert site.record(F).instance.refusals.not_updatable


def adoption(site):
    their_function(site)
    site.apply(function({"MODE": "live"}, {"konverge/adopt": "f"}))
    if site.reason(F) == "ApprovalRequired":
        site.approve(F)
    assert model(site, FUNCTION)["Environment"]["Variables"] == {"MODE": "live"}


def removed_field_that_stays(site):
    site.apply(manifest("AmplifyApp", "a", name="a", buildSpec="ours"))
    site.cloud.control.rewrite(APP, lambda it: it | {"BuildSpec": WORD})
    site.apply(manifest("AmplifyApp", "a", name="a"))
    assert "cannot clear spec.buildSpec" in site.message("AmplifyApp/a")


def report_mode(site, text):
    def read(it):
        container = it["PrimaryContainer"]
        return it | {
            "PrimaryContainer": container | {"Environment": container["Environment"] | {"MODE": text}}
        }

    site.cloud.control.rewrite(MODEL, read)


def echo(site, **more):
    """What the first read shows of a fixed field is taken for AWS's form of it."""
    report_mode(site, WORD)
    container = {"image": "i", "environment": {"MODE": "live"} | more}
    site.apply(manifest("SageMakerModel", "m", executionRoleArn=ROLE, primaryContainer=container))
    assert "AWS reports spec.primaryContainer.environment" in site.message("SageMakerModel/m")


def echo_beside_a_secret(site):
    site.client("secretsmanager").create_secret(Name="db", SecretString="other")
    echo(site, PASSWORD="{{resolve:secretsmanager:db}}")


def stall_beside_what_is_ignored(site):
    site.apply(function({"MODE": "live", "THEIRS": "first"}, THEIRS))
    variables = {"Variables": {"MODE": "info", "THEIRS": WORD}}
    site.cloud.control.rewrite(FUNCTION, lambda it: it | {"Environment": variables})
    site.sweep()
    assert site.reason(F) == "Stalled"


def task_of_any_type(image):
    container = {"Name": "a", "Image": image, "Memory": 128, "Command": ["run"]}
    return manifest(
        "CloudControlResource",
        "t",
        annotations={"konverge/ignore": "desiredState.ContainerDefinitions.Command"},
        typeName=TASK,
        desiredState={"Family": "t", "ContainerDefinitions": [container]},
    )


def replacement_beside_what_is_ignored(site):
    def read(it):
        return it | {"ContainerDefinitions": [it["ContainerDefinitions"][0] | {"Command": [WORD]}]}

    site.apply(task_of_any_type("one"))
    site.cloud.control.rewrite(TASK, read)
    site.apply(task_of_any_type("two"))
    assert site.reason("CloudControlResource/t") == "ApprovalRequired"


def guarded_adoption(site):
    their_function(site)
    rule = 'object.spec.?environment.?variables.?MODE.orValue("live") == "live"'
    site.apply(guardrail("live", rule, "approve"), key=RULES)
    site.apply(function(None, {"konverge/adopt": "f"}))
    assert "Guardrail/live" in site.message(F)


def breach_in_what_is_ignored(site):
    site.apply(function({"MODE": "live", "THEIRS": "first"}, THEIRS))
    set_variables(site, MODE="live", THEIRS=WORD)
    site.apply(guardrail("first", 'object.spec.environment.variables.THEIRS == "first"'), key=RULES)
    site.sweep()
    assert site.record(F).state.admission.accepted


def copy_task_definition(site, text=WORD):
    """As the console does, with the tags."""
    ours = ecs.look_at_definition(site)
    containers = [ours["containerDefinitions"][0] | {"environment": [{"name": "MODE", "value": text}]}]
    copied = {
        name: ours[name] for name in ("family", "cpu", "memory", "networkMode", "requiresCompatibilities")
    }
    tags = [{"key": key, "value": value} for key, value in ours["tags"].items()]
    site.client("ecs").register_task_definition(**copied, containerDefinitions=containers, tags=tags)


def reported_task_definition(site):
    site.apply(ecs.definition(annotations={"konverge/drift": "report"}))
    copy_task_definition(site)
    site.sweep()
    assert site.status(WEB)["revision"] == 2


def repaired_task_definition(site):
    site.apply(ecs.definition())
    first = site.status(WEB)["specHash"]
    copy_task_definition(site)
    site.sweep()
    assert (site.status(WEB)["revision"], site.status(WEB)["specHash"]) == (3, first)


def adopted_job_definition(site):
    batch.foreign_revision(site, environment=[{"name": "MODE", "value": WORD}])
    site.apply(batch.definition(annotations={"konverge/adopt": "etl"}))
    assert site.status(ETL)["revision"] == 2


def observed_job_definition(site):
    batch.foreign_revision(site, command=[WORD])
    site.apply(manifest("BatchJobDefinition", "etl", annotations={"konverge/observe": "etl"}))
    assert site.status(ETL)["specHash"]


def job_definition_held_by_an_edit(site):
    annotations = {"konverge/drift": "report"}
    site.apply(batch.definition(annotations=annotations))
    ours = batch.newest(site)
    site.client("batch").register_job_definition(
        **{key: ours[key] for key in ("jobDefinitionName", "type", "tags")},
        containerProperties=ours["containerProperties"] | {"command": [WORD]},
    )
    site.apply(batch.definition("etl", annotations=annotations, name="other"))
    assert (site.reason(ETL), site.status(ETL)["revision"]) == ("ApprovalRequired", 2)


def deploy(site, annotations=None, **configuration):
    service = ecs.service(
        annotations=annotations, launchType="EC2", desiredCount=1, deploymentConfiguration=configuration
    )
    site.apply(ecs.cluster(), ecs.definition(), service)
    assert site.reason("ECSService/web") == "Synced"


def add_hook(site):
    configuration = {"maximumPercent": 200, "lifecycleHooks": [HOOK | {"hookDetails": {"to": WORD}}]}
    site.client("ecs").update_service(cluster="main", service="web", deploymentConfiguration=configuration)


def service_with_an_ignored_hook(site):
    annotations = {"konverge/ignore": "deploymentConfiguration.lifecycleHooks"}
    deploy(site, annotations, maximumPercent=200)
    add_hook(site)
    deploy(site, annotations, maximumPercent=150)
    assert WORD in str(ecs.look_at_service(site))


def adopted_service(site):
    site.apply(ecs.cluster(), ecs.definition())
    ecs.foreign_service(site)
    add_hook(site)
    deploy(site, {"konverge/adopt": "web"}, lifecycleHooks=[HOOK])
    assert WORD in str(ecs.look_at_service(site))


def connect(header, port):
    """ECS fills in the endpoint's names, so only a memo tells that it has what was sent."""
    rules = {"header": {"name": "x-test", "value": {"exact": header}}}
    endpoint = {"portName": "http", "clientAliases": [{"port": port, "testTrafficRules": rules}]}
    return {"enabled": True, "namespace": "mesh", "services": [endpoint]}


def deploy_connected(site, port=80, ignore=True):
    configuration = connect("first", port)
    path = "serviceConnectConfiguration.services.clientAliases.testTrafficRules"
    service = ecs.service(
        annotations={"konverge/ignore": path} if ignore else None, serviceConnectConfiguration=configuration
    )
    site.apply(ecs.cluster(), ecs.definition(), service)
    assert site.reason("ECSService/web") == "Synced"


def set_header(site, text, port=80):
    site.client("ecs").update_service(
        cluster="main", service="web", serviceConnectConfiguration=connect(text, port)
    )
    site.settle()


def service_with_a_partly_ignored_list(site):
    site.apply(ecs.namespace(), key="manifests/shop/mesh.yaml")
    deploy_connected(site)
    set_header(site, WORD)
    with site.writes() as writes:
        deploy_connected(site, port=81)
    assert operations(writes) == ["UpdateService"]
    assert WORD in str(writes[0].params)


SCENARIOS = [
    refused_repair,
    refused_new_field,
    edit_that_needs_a_replacement,
    replacement_beside_what_is_ignored,
    removed_field_that_stays,
    echo,
    echo_beside_a_secret,
    guarded_adoption,
    breach_in_what_is_ignored,
    reported_task_definition,
    observed_job_definition,
    job_definition_held_by_an_edit,
    repair_of_any_type,
    adoption,
    stall_beside_what_is_ignored,
    repaired_task_definition,
    adopted_job_definition,
    service_with_an_ignored_hook,
    adopted_service,
    service_with_a_partly_ignored_list,
]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_guess_can_be_tested(site, log, telling, scenario):
    scenario(site)
    with site.writes() as writes:
        site.box.sweep()
        site.box.drain()
    assert told(telling, [sent(site), stored(site), list(site.box.events), log]) == []
    assert writes == []


@pytest.fixture
def plan_of(site, tmp_path):
    """Of these documents, or else of those that were applied. A plan has no key."""

    def plan(*documents):
        applied = site.client("s3").get_object(Bucket=site.bucket, Key=STACK)["Body"].read().decode()
        (path := tmp_path / "stack.yaml").write_text(yaml.safe_dump_all(documents) if documents else applied)
        with site.cloud.acting_as("planner"):
            return {each.key.label: each for each in Client().plan(path, project="shop").planned_changes}

    return plan


def test_an_edit_that_never_landed_is_taken_back_with_no_write(site, plan_of):
    refused_new_field(site)
    assert plan_of(function(None))[F].action == "record"
    with site.writes() as writes:
        site.apply(function(None))
    assert (writes, site.reason(F)) == ([], "Synced")


def test_a_new_value_behind_a_keyed_echo_is_drift(site):
    echo(site)
    report_mode(site, "another")
    site.sweep()
    assert site.reason("SageMakerModel/m") == "Error"


@pytest.mark.parametrize(
    ("scenario", "label"),
    [
        (edit_that_needs_a_replacement, F),
        (guarded_adoption, F),
        (replacement_beside_what_is_ignored, "CloudControlResource/t"),
    ],
)
def test_a_plan_works_out_the_same_approval(site, plan_of, scenario, label):
    scenario(site)
    assert plan_of()[label].approval_id == site.record(label).status.approval.id


def test_a_plan_tells_another_edit_from_the_refused_one(site, plan_of):
    edit_that_needs_a_replacement(site)
    assert plan_of(function({"MODE": "third"}))[F].action == "update"


@pytest.mark.parametrize("scenario", [echo, echo_beside_a_secret, removed_field_that_stays])
def test_a_plan_takes_keyed_text_to_be_what_was_last_seen(site, plan_of, scenario):
    scenario(site)
    assert {each.action for each in plan_of().values()} <= {"none"}


def test_a_keyed_hash_follows_the_text_and_a_plan_keeps_it(site, plan_of):
    topic = manifest("SNSTopic", "t", topicName="t", displayName="${{ ECSTaskDefinition/web.specHash }}")
    site.apply(ecs.definition(annotations={"konverge/drift": "report"}), topic)
    hashes = [site.status(WEB)["specHash"]]
    assert hashes == [digest(content_of(ecs.look_at_definition(site)))]
    for text in (WORD, "another"):
        copy_task_definition(site, text)
        site.sweep()
        hashes.append(site.status(WEB)["specHash"])
    assert len(set(hashes)) == 3
    assert {each.action for each in plan_of().values()} <= {"none"}


def test_without_such_text_the_key_is_not_fetched(site):
    logs = {"logGroup": "web", "environment": [{"name": "MODE", "value": "live"}]}
    site.apply(function({"MODE": "live"}), ecs.definition(container=logs), batch.definition())
    change_outside(site, FUNCTION, Description="theirs")
    site.apply(function({"MODE": "new"}, description="ours"), ecs.definition(image="app:2", container=logs))
    site.sweep()
    assert site.box.settings.keys_table not in str(sent(site))


def test_a_seal_that_is_made_with_no_key_says_nothing():
    assert seal(digest("one"), "", NO_KEY) == seal(digest("two"), "", NO_KEY)


def test_ignored_text_in_a_respelt_list_may_change_and_is_repaired_once_it_is_ours(site):
    service_with_a_partly_ignored_list(site)
    set_header(site, f"{WORD}-2", port=81)
    with site.writes() as writes:
        site.sweep()
    assert (writes, site.reason("ECSService/web")) == ([], "Synced")
    with site.writes() as writes:
        deploy_connected(site, port=81, ignore=False)
    assert operations(writes) == ["UpdateService"]
    assert WORD not in str(writes[0].params)


@pytest.mark.parametrize(
    ("text", "said", "shown"),
    [
        ("hunter", 'String measured: {"MODE":"live","PIN":"hunter"}', '{"MODE":"live","PIN":"(secret)"}'),
        ("x7", "Bad variables {MODE=live, PIN=x7}", "{MODE=live, PIN=(secret)}"),
        ("s3cr3t", "Cannot use s3cr3t here", "Cannot use (secret) here"),
        ('long "quoted" text', r'Measured: {"PIN":"long \"quoted\" text"}', '{"PIN":"(secret)"}'),
        ("hunter", "Cannot use hunter here", "Cannot use (secret) here"),
        ("hunter", "No host db/hunter-1", "No host db/(secret)-1"),
        ("!?%$", "Cannot use !?%$ here", "Cannot use (secret) here"),
        ("role", "These roles cannot be assumed", "These roles cannot be assumed"),
    ],
)
def test_an_error_does_not_show_their_text_however_short(site, text, said, shown):
    site.apply(function({"MODE": "live", "PIN": "first"}, {"konverge/ignore": "environment.variables.PIN"}))
    set_variables(site, MODE="live", PIN=text)
    for _ in range(40):
        site.cloud.control.fail_next(FUNCTION, "UPDATE", "InvalidRequest", message=said)
    site.apply(function({"MODE": "new", "PIN": "first"}, {"konverge/ignore": "environment.variables.PIN"}))
    assert shown in site.message(F)
    assert shown in site.history(F)[-1].message


def hash_user():
    return manifest("SNSTopic", "t", topicName="t", displayName="${{ ECSTaskDefinition/web.specHash }}")


def with_mode(text, **annotations):
    annotations = {f"konverge/{name}": value for name, value in annotations.items()}
    return ecs.definition(
        annotations=annotations, container={"environment": [{"name": "MODE", "value": text}]}
    )


def ignored_edit(site):
    site.apply(with_mode("one", ignore="containerDefinitions.environment"), hash_user())
    return lambda: site.apply(with_mode("two", ignore="containerDefinitions.environment"), hash_user())


def their_revision(site):
    site.apply(with_mode("one", drift="report"), hash_user())
    copy_task_definition(site)
    site.sweep()


def edit_to_their_text(site):
    their_revision(site)
    return lambda: site.apply(with_mode(WORD, drift="report"), hash_user())


def new_key(site):
    their_revision(site)

    def change():
        dynamodb, table = site.client("dynamodb"), site.box.settings.keys_table
        names = [
            each["AttributeName"] for each in dynamodb.describe_table(TableName=table)["Table"]["KeySchema"]
        ]
        (item,) = dynamodb.scan(TableName=table)["Items"]
        dynamodb.delete_item(TableName=table, Key={name: item[name] for name in names})
        deployment.cache_clear()

    return change


def lost_state(site):
    batch.foreign_revision(site, command=[WORD])
    first = manifest("SNSTopic", "first", topicName="first")
    user = manifest("SNSTopic", "u", topicName="u", displayName="${{ BatchJobDefinition/etl.specHash }}")
    observed = manifest("BatchJobDefinition", "etl", annotations={"konverge/observe": "etl"})
    site.apply(first, with_mode("to ${{ SNSTopic/first.topicArn }}"), hash_user(), observed, user)

    return site.lose_state


@pytest.mark.parametrize("scenario", [ignored_edit, edit_to_their_text, new_key, lost_state])
def test_a_revision_keeps_its_hash(site, plan_of, scenario):
    change = scenario(site)
    before = site.status(WEB)["specHash"]
    with site.writes() as writes:
        change()
        site.sweep()
        site.sweep()
    assert set(site.reasons().values()) == {"Synced"}
    assert site.status(WEB)["specHash"] == before
    assert "DisplayName" not in str([each.params for each in writes])
    assert {each.action for each in plan_of().values()} <= {"none"}


def test_beside_their_text_a_new_secret_or_variable_is_one_revision(site):
    def apply(mode):
        variables = {"MODE": mode, "PASSWORD": "{{resolve:secretsmanager:db}}"}
        container = {"environment": variables, "command": ["first"]}
        annotations = {"konverge/ignore": "containerDefinitions.command"}
        site.apply(ecs.cluster(), ecs.definition(annotations=annotations, container=container), ecs.service())

    secrets = site.client("secretsmanager")
    secrets.create_secret(Name="db", SecretString="first-value")
    apply("one")
    ours = ecs.look_at_definition(site)
    site.client("ecs").register_task_definition(
        **{
            name: ours[name] for name in ("family", "cpu", "memory", "networkMode", "requiresCompatibilities")
        },
        containerDefinitions=[ours["containerDefinitions"][0] | {"command": [WORD]}],
        tags=[{"key": key, "value": value} for key, value in ours["tags"].items()],
    )
    site.sweep()
    for change in (
        partial(secrets.put_secret_value, SecretId="db", SecretString="new-value"),
        partial(apply, "two"),
    ):
        with site.writes() as writes:
            change()
            site.sweep()
            site.sweep()
        assert operations(writes) == ["RegisterTaskDefinition", "UpdateService"]
        assert all(text in str(writes[0].params) for text in (WORD, "new-value"))


def test_an_unexpected_error_does_not_show_their_text(site, log, monkeypatch):
    def update(_kind, _aws, _target, live, _delta):
        raise ValueError(live.fields["deploymentConfiguration"])

    service_with_an_ignored_hook(site)
    monkeypatch.setattr("konverge.kinds.ecs.service.Service.update", update)
    with pytest.raises(AssertionError):
        deploy(site, {"konverge/ignore": "deploymentConfiguration.lifecycleHooks"}, maximumPercent=120)
    assert "ValueError" in site.message("ECSService/web")
    assert told({WORD}, [stored(site), log]) == []
