"""How AWS spells the read-only values of common types, where the general form would mislead.

A form may name the model's properties, `account`, `region`, `name`, `uuid`, `id` (16 hex digits), and
`start`, which is an ARN up to its resource.
"""

_FUNCTION = "{start}function:{function}"
_ZONE = "Z35SXDOTRQ7X7K"

FORMS: dict[str, dict[str, str]] = {
    "ApiGateway::Deployment": {"DeploymentId": "{id:.6}"},
    "ApiGateway::Resource": {"ResourceId": "{id:.6}"},
    "ApiGateway::RestApi": {"RestApiId": "{id:.10}", "RootResourceId": "r{id:.9}"},
    "ApiGatewayV2::Api": {
        "ApiId": "{id:.10}",
        "ApiEndpoint": "https://{id:.10}.execute-api.{region}.amazonaws.com",
        "ExecuteApiArn": "arn:aws:execute-api:{region}:{account}:{id:.10}",
    },
    "ApiGatewayV2::Integration": {"IntegrationId": "{id:.7}"},
    "ApiGatewayV2::Route": {"RouteId": "{id:.7}"},
    "ApplicationAutoScaling::ScalableTarget": {"Id": "{ResourceId}|{ScalableDimension}|{ServiceNamespace}"},
    "ApplicationAutoScaling::ScalingPolicy": {
        "Arn": "{start}scalingPolicy:{uuid}:resource/{ServiceNamespace}/{ResourceId}:policyName/{PolicyName}"
    },
    "CertificateManager::Certificate": {"CertificateArn": "{start}certificate/{uuid}"},
    "CloudFront::Distribution": {"Id": "E{ID:.13}", "DomainName": "d{id:.13}.cloudfront.net"},
    "CloudWatch::Alarm": {"Arn": "{start}alarm:{name}"},
    "AppSync::ApiKey": {
        "ApiKey": "da2-{id}{id:.10}",
        "ApiKeyId": "da2-{id}{id:.10}",
        "Arn": "{start}apis/{ApiId}/apikeys/da2-{id}{id:.10}",
    },
    "Cognito::UserPool": {
        "UserPoolId": "{region}_{id:.9}",
        "Arn": "{start}userpool/{region}_{id:.9}",
        "ProviderName": "cognito-idp.{region}.amazonaws.com/{region}_{id:.9}",
        "ProviderURL": "https://cognito-idp.{region}.amazonaws.com/{region}_{id:.9}",
    },
    "DynamoDB::Table": {"StreamArn": "{start}table/{name}/stream/{now}.000"},
    "EC2::EIP": {"AllocationId": "eipalloc-0{id}", "PublicIp": "203.0.{octets}"},
    "EC2::Instance": {"InstanceId": "i-0{id}"},
    "EC2::LaunchTemplate": {"LaunchTemplateId": "lt-0{id}"},
    "ECR::Repository": {"RepositoryUri": "{account}.dkr.ecr.{region}.amazonaws.com/{name}"},
    "ElasticLoadBalancingV2::Listener": {"ListenerArn": "{start}listener/{parent}/{id}"},
    "ElasticLoadBalancingV2::ListenerRule": {"RuleArn": "{start}listener-rule/{parent}/{id}"},
    "ElasticLoadBalancingV2::LoadBalancer": {
        "LoadBalancerArn": "{start}loadbalancer/{balancer}/{name}/{id}",
        "LoadBalancerFullName": "{balancer}/{name}/{id}",
        "LoadBalancerName": "{name}",
        "DNSName": "{name}-{id:.10}.{region}.elb.amazonaws.com",
        "CanonicalHostedZoneID": _ZONE,
    },
    "ElasticLoadBalancingV2::TargetGroup": {
        "TargetGroupArn": "{start}targetgroup/{name}/{id}",
        "TargetGroupFullName": "targetgroup/{name}/{id}",
        "TargetGroupName": "{name}",
    },
    "Events::Rule": {"Arn": "{start}rule/{name}", "RuleName": "{name}"},
    "IAM::InstanceProfile": {"Arn": "arn:aws:iam::{account}:instance-profile/{name}"},
    "IAM::Role": {"Arn": "arn:aws:iam::{account}:role/{name}", "RoleId": "AROA{ID}A"},
    "IAM::User": {"Arn": "arn:aws:iam::{account}:user/{name}"},
    "KMS::Key": {"KeyId": "{uuid}", "Arn": "{start}key/{uuid}"},
    "Lambda::Alias": {"AliasArn": _FUNCTION + ":{name}"},
    "Lambda::EventSourceMapping": {
        "Id": "{uuid}",
        "EventSourceMappingArn": "{start}event-source-mapping:{uuid}",
    },
    "Lambda::Function": {"Arn": _FUNCTION},
    "Lambda::LayerVersion": {"LayerVersionArn": "{start}layer:{LayerName}:{serial}"},
    "Lambda::Url": {
        "FunctionArn": _FUNCTION + "{qualifier}",
        "FunctionUrl": "https://{id}{id}.lambda-url.{region}.on.aws/",
    },
    "Lambda::Version": {"FunctionArn": _FUNCTION + ":{serial}", "Version": "{serial}"},
    "Logs::LogGroup": {"Arn": "{start}log-group:{name}:*", "LogGroupArn": "{start}log-group:{name}"},
    "RDS::DBCluster": {
        "DBClusterArn": "{start}cluster:{identifier}",
        "DBClusterResourceId": "cluster-{ID}",
        "Address": "{identifier}.cluster-{id:.12}.{region}.rds.amazonaws.com",
        "Port": "{port}",
    },
    "RDS::DBInstance": {
        "DBInstanceArn": "{start}db:{identifier}",
        "DBInstanceStatus": "available",
        "DbiResourceId": "db-{ID}",
        "Address": "{identifier}.{id:.12}.{region}.rds.amazonaws.com",
        "Port": "{port}",
        "HostedZoneId": _ZONE,
    },
    "RDS::DBSubnetGroup": {"DBSubnetGroupArn": "{start}subgrp:{name}"},
    "S3::Bucket": {
        "Arn": "arn:aws:s3:::{name}",
        "DomainName": "{name}.s3.amazonaws.com",
        "RegionalDomainName": "{name}.s3.{region}.amazonaws.com",
    },
    "SNS::Subscription": {"Arn": "{TopicArn}:{uuid}"},
    "SNS::Topic": {"TopicArn": "{start}{name}"},
    "SQS::Queue": {"Arn": "{start}{name}", "QueueUrl": "https://sqs.{region}.amazonaws.com/{account}/{name}"},
    "SecretsManager::ResourcePolicy": {"Id": "{SecretId}"},
    "SecretsManager::RotationSchedule": {"Id": "{SecretId}"},
    "SecretsManager::SecretTargetAttachment": {"Id": "{SecretId}"},
    "StepFunctions::StateMachine": {"Arn": "{start}stateMachine:{name}", "Name": "{name}"},
}
ARN_SERVICES = {
    "ApiGatewayV2": "apigateway",
    "ApplicationAutoScaling": "autoscaling",
    "CertificateManager": "acm",
    "Cognito": "cognito-idp",
    "EFS": "elasticfilesystem",
    "ElasticLoadBalancingV2": "elasticloadbalancing",
    "KinesisFirehose": "firehose",
    "MSK": "kafka",
    "OpenSearchService": "es",
    "StepFunctions": "states",
}
"""Services whose name in an ARN is not their name in a type, in lower case."""
