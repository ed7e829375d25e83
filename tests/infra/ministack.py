"""ministack, an AWS emulator that runs CloudFormation and Lambda, and the real CDK CLI aimed at it."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from uuid import uuid4

import boto3
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.iam import listed

ROOT = Path(__file__).parents[2]
HYPERCORN = ROOT / ".venv/ministack/bin/hypercorn"
CDK = ROOT / ".venv/bin/cdk"
ACCOUNT = "000000000000"
REGION = "us-east-1"
HOST = "127.0.0.1"


@dataclass(frozen=True)
class Ministack:
    port: int
    folder: Path

    @property
    def endpoint(self):
        return f"https://{HOST}:{self.port}"

    @property
    def certificate(self):
        return self.folder / "certificate.pem"

    @property
    def environment(self):
        """None of the developer's own AWS settings gets through."""
        return {
            **{key: value for key, value in os.environ.items() if not key.startswith(("AWS_", "CDK_"))},
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ENDPOINT_URL_S3": self.endpoint,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_REGION": REGION,
            "AWS_DEFAULT_REGION": REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_CA_BUNDLE": str(self.certificate),
            "NODE_EXTRA_CA_CERTS": str(self.certificate),
            "CDK_HOME": str(self.folder / "cdk-home"),
            "CDK_DISABLE_CLI_TELEMETRY": "true",
        }

    def client(self, service):
        session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name=REGION)
        return session.client(service, endpoint_url=self.endpoint, verify=str(self.certificate))

    def cdk(self, *arguments, code=0, **variables):
        """Run it from the repository's root, as a user does. Returns all that it printed.

        A variable that is given as None is unset.
        """
        done = subprocess.run(
            [CDK, *arguments, "--no-notices", "--no-color"],
            cwd=ROOT,
            env={name: it for name, it in (self.environment | variables).items() if it is not None},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    def translate_actions(self):
        """ministack wants an action of the call's own name, where AWS's has another."""
        iam = self.client("iam")
        for function in self.client("lambda").list_functions()["Functions"]:
            role = function["Role"].rpartition("/")[2]
            for name in iam.list_role_policies(RoleName=role)["PolicyNames"]:
                policy = iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"]
                iam.put_role_policy(RoleName=role, PolicyName=name, PolicyDocument=_translated(policy))
            for attached in iam.list_attached_role_policies(RoleName=role)["AttachedPolicies"]:
                arn = {"PolicyArn": attached["PolicyArn"]}
                version = iam.get_policy(**arn)["Policy"]["DefaultVersionId"]
                policy = iam.get_policy_version(**arn, VersionId=version)["PolicyVersion"]["Document"]
                iam.create_policy_version(**arn, PolicyDocument=_translated(policy), SetAsDefault=True)

    def complaints(self):
        """What the Lambdas logged as a warning or an error."""
        logs = self.client("logs")
        return [
            event["message"]
            for group in logs.describe_log_groups()["logGroups"]
            for event in logs.filter_log_events(logGroupName=group["logGroupName"])["events"]
            if re.search(r'"level":"(WARNING|ERROR)"|^[\w.]*(Error|Exception)\b', event["message"])
        ]

    def eventually(self, read, holds, seconds=120):
        """The first result of `read` for which `holds` is true."""
        deadline = time.monotonic() + seconds
        while not holds(result := read()):
            if time.monotonic() > deadline:
                pytest.fail("\n".join([f"gave up waiting; last saw {result!r}", *self.complaints()[:10]]))
            time.sleep(0.25)
        return result


@contextmanager
def running(folder, lambda_environment):
    """With IAM enforced, which needs TLS. Its Lambdas are its subprocesses, and inherit its environment."""
    assert HYPERCORN.exists(), "run `make setup`"
    assert CDK.exists(), "run `make setup`"
    with socket.create_server((HOST, 0)) as listener:
        stack = Ministack(listener.getsockname()[1], folder)
        key = folder / "key.pem"
        _write_certificate(stack.certificate, key)
        # Its own launcher would also bind port 443.
        process = subprocess.Popen(
            [
                *(HYPERCORN, "ministack.app:app", "--workers=0", f"--bind=fd://{listener.fileno()}"),
                *(f"--certfile={stack.certificate}", f"--keyfile={key}", "--keep-alive=300"),
            ],
            cwd=folder,
            env={
                **stack.environment,
                **lambda_environment,
                "AUTH": "true",
                "USE_SSL": "1",
                "MINISTACK_SSL_CERT": str(stack.certificate),
                "MINISTACK_SSL_KEY": str(key),
                "GATEWAY_PORT": str(stack.port),
                "BIND_HOST": HOST,
                "MINISTACK_HOST": HOST,
                "TMPDIR": str(folder),
                # By default it opens more ports, and reaps Docker containers.
                "SFTP_ENABLED": "0",
                "IOT_MTLS_ENABLED": "0",
                "DOCKER_HOST": f"unix://{folder}/no-docker.sock",
            },
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )
    try:
        # The socket is already listening, so this waits for the server to start.
        assert stack.client("sts").get_caller_identity()["Account"] == ACCOUNT
        yield stack
    finally:
        # It may ignore SIGTERM, and its Lambdas would outlive it.
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def drop_metric_math(template_path):
    """ministack refuses an alarm on an expression, so such an alarm is left with its first metric."""
    template = json.loads(template_path.read_text())
    for resource in template["Resources"].values():
        if resource["Type"] == "AWS::CloudWatch::Alarm" and "Metrics" in (alarm := resource["Properties"]):
            first = next(it["MetricStat"] for it in alarm.pop("Metrics") if "MetricStat" in it)
            alarm |= first["Metric"] | {"Period": first["Period"], "Statistic": first["Stat"]}
    template_path.write_text(json.dumps(template))


def _translated(policy):
    for statement in policy["Statement"]:
        for key in statement.keys() & {"Action", "NotAction"}:
            if "sqs:SendMessage" in listed(statement[key]):
                statement[key] = [*listed(statement[key]), "sqs:SendMessageBatch"]
    # Nor does it read the table's name from a PartiQL statement.
    if any("dynamodb:PartiQLSelect" in listed(it.get("Action", [])) for it in policy["Statement"]):
        policy["Statement"].append(
            {"Effect": "Allow", "Action": "dynamodb:ExecuteStatement", "Resource": "*"}
        )
    return json.dumps(policy)


def _write_certificate(certificate_path, key_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    # The tests share one TLS context, which finds a trusted certificate by its name.
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, f"ministack-{uuid4().hex}")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    certificate_path.write_bytes(certificate.public_bytes(pem))
    key_path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
