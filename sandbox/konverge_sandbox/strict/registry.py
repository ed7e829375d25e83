"""Which rules stand before which service. moto alone answers for the others."""

from konverge_sandbox.strict.batch.jobs import Batch
from konverge_sandbox.strict.cloudcontrol.describe import CloudFormation
from konverge_sandbox.strict.cloudcontrol.resources import CloudControl
from konverge_sandbox.strict.cloudmap.services import CloudMap
from konverge_sandbox.strict.dynamodb import DynamoDb
from konverge_sandbox.strict.ec2.networks import Ec2
from konverge_sandbox.strict.ecs.services import Ecs
from konverge_sandbox.strict.events import EventBridge
from konverge_sandbox.strict.iam import Iam
from konverge_sandbox.strict.route53 import Route53
from konverge_sandbox.strict.s3 import S3
from konverge_sandbox.strict.service import Service, World
from konverge_sandbox.strict.sns import Sns
from konverge_sandbox.strict.sqs import Sqs
from konverge_sandbox.strict.stepfunctions import StepFunctions
from konverge_sandbox.strict.sts import Sts
from konverge_sandbox.strict.tagging import Tagging
from konverge_sandbox.wire import Ask

_SERVICES: dict[str, type[Service]] = {
    "batch": Batch,
    "cloudcontrol": CloudControl,
    "cloudformation": CloudFormation,
    "dynamodb": DynamoDb,
    "ec2": Ec2,
    "ecs": Ecs,
    "events": EventBridge,
    "iam": Iam,
    "resourcegroupstaggingapi": Tagging,
    "route53": Route53,
    "s3": S3,
    "servicediscovery": CloudMap,
    "sns": Sns,
    "sqs": Sqs,
    "stepfunctions": StepFunctions,
    "sts": Sts,
}


def service_for(world: World, ask: Ask) -> Service:
    key = (ask.service, ask.identity.account, ask.region)
    if key not in world.services:
        world.services[key] = _SERVICES.get(ask.service, Service)(world, *key)
    return world.services[key]
