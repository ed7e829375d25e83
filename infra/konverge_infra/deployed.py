"""CDK forgets `--context` after each run. A stack records its settings, so that a deploy cannot drop one."""

from typing import Any

import boto3
from aws_cdk import Annotations, CfnOutput, CfnParameter, CfnRule, Fn, Stack
from botocore.exceptions import BotoCoreError, ClientError
from pydantic.alias_generators import to_camel

from konverge.aws.errors import code_of
from konverge_infra.options import Options

SETTINGS_OUTPUT = "ChosenSettings"
_RESET_ALL = "all"
_CHECKED = "checked"


def record_settings(stack: Stack, options: Options) -> None:
    if chosen := _chosen(options):
        CfnOutput(stack, SETTINGS_OUTPUT, value=chosen)


def guard_settings(stack: Stack, options: Options, account: str, region: str) -> None:
    """An error on the stack stops `cdk deploy`. Unlike an exit, it lets `cdk bootstrap` and `destroy` run."""
    try:
        check_none_forgotten(options, account, region, stack.synthesizer.lookup_role or "")
    except ValueError as error:
        Annotations.of(stack).add_error(str(error))


def guard_template(stack: Stack, options: Options, is_checked: bool) -> None:
    """`cdk deploy --app cdk.out` does not run the app, so a template that was not checked guards itself.

    CDK sends a parameter's deployed value in place of its default, which lets a rule compare the two.
    A checked template takes part, or a setting that it adds would be unknown to the next unchecked one.
    """
    chosen = _chosen(options)
    if (is_checked and not chosen) or (not is_checked and _RESET_ALL in options.reset):
        return
    accepted = [_CHECKED, chosen] if is_checked else [chosen or "none"]
    deployed = CfnParameter(stack, "DeployedSettings", default=accepted[0])
    problem = (
        "The stack was deployed from a template that was synthesized without credentials"
        if is_checked
        else "This template was synthesized without credentials, and may leave out a setting of the stack"
    )
    CfnRule(stack, "CheckSettings").add_assertion(
        Fn.condition_contains(accepted, deployed.value_as_string),
        f"{problem}. If {SETTINGS_OUTPUT} is to be {chosen or 'empty'}, "
        "deploy once with --no-previous-parameters",
    )


def _chosen(options: Options) -> str:
    """Only their names, and only those that differ from the default."""
    return ",".join(map(to_camel, options.model_dump(exclude_defaults=True, exclude={"reset"})))


def check_none_forgotten(options: Options, account: str, region: str, lookup_role: str) -> None:
    """Raises ValueError unless `options` is known to give or reset each setting of the deployed stack.

    `lookup_role` is an ARN with CDK's placeholders.
    """
    if _RESET_ALL in options.reset:
        return
    stack = options.stack_name
    try:
        outputs = _read_outputs(stack, account, region, lookup_role)
    except (BotoCoreError, ClientError, LookupError) as error:
        # CDK has its own way to credentials and its own roles, so the deploy may well succeed.
        raise ValueError(
            f"Cannot read {stack} in {account}/{region} to check that none of its settings is left out: "
            f"{error}\n"
            "If you gave --profile NAME, set AWS_PROFILE=NAME instead and unset AWS_ACCESS_KEY_ID: CDK does "
            "not pass --profile on. Otherwise allow your credentials cloudformation:DescribeStacks on the "
            "stack, or sts:AssumeRole on CDK's lookup role.\n"
            "To go on unchecked, so that every setting that is left out goes back to its default, add "
            f"--context konverge:reset={_RESET_ALL}"
        ) from error
    deployed = set(outputs[SETTINGS_OUTPUT].split(",")) if SETTINGS_OUTPUT in outputs else set()
    if forgotten := ",".join(sorted(deployed - {*map(to_camel, options.model_fields_set), *options.reset})):
        raise ValueError(
            f"{stack} was deployed with settings that are now left out: {forgotten}. Give them again, "
            f"in cdk.json or with --context. For their defaults, add --context konverge:reset={forgotten}"
        )


def _read_outputs(stack: str, account: str, region: str, lookup_role: str) -> dict[str, str]:
    session = boto3.Session(region_name=region)
    sts = session.client("sts")
    caller = sts.get_caller_identity()
    # In another account, a stack of that name is another stack.
    obstacle = f"the credentials are those of {caller['Arn']}, in another account"
    if caller["Account"] == account:
        try:
            return _outputs(session.client("cloudformation"), stack)
        except ClientError as error:
            obstacle = str(error)
    for name, value in {"Partition": sts.meta.partition, "AccountId": account, "Region": region}.items():
        lookup_role = lookup_role.replace(f"${{AWS::{name}}}", value)
    try:
        keys = sts.assume_role(RoleArn=lookup_role, RoleSessionName="konverge-settings")["Credentials"]
        assumed = boto3.Session(keys["AccessKeyId"], keys["SecretAccessKey"], keys["SessionToken"], region)
        return _outputs(assumed.client("cloudformation"), stack)
    except ClientError as error:
        raise LookupError(f"{obstacle}. As {lookup_role}: {error}") from error


def _outputs(cloudformation: Any, stack: str) -> dict[str, str]:
    try:
        (found,) = cloudformation.describe_stacks(StackName=stack)["Stacks"]
    except ClientError as error:
        if code_of(error) == "ValidationError" and "does not exist" in str(error):
            return {}
        raise
    return {each["OutputKey"]: each["OutputValue"] for each in found.get("Outputs", ())}
