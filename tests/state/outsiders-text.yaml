# What the first release stored of text that was typed into AWS, as make_sample.py takes a sample. It never changes.
# `history` is that table. `telling` has the text, and each stored digest by which a guess of it could be tested.
at: 1799070586.3315103
items:
- pk: _claims#123456789012/us-east-1
  sk: AWS::Amplify::App/arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25
  format: 1
  holder: default/aws.konfig.io/AmplifyApp/uncleared
- pk: _claims#123456789012/us-east-1
  sk: AWS::Lambda::Function/refused
  format: 1
  holder: default/aws.konfig.io/LambdaFunction/refused
- pk: _claims#123456789012/us-east-1
  sk: AWS::Lambda::Function/repaired
  format: 1
  holder: default/aws.konfig.io/LambdaFunction/repaired
- pk: _claims#123456789012/us-east-1
  sk: AWS::SNS::Topic/arn:aws:sns:us-east-1:123456789012:stays
  format: 1
  holder: default/aws.konfig.io/SNSTopic/stays
- pk: _claims#123456789012/us-east-1
  sk: AWS::SNS::Topic/arn:aws:sns:us-east-1:123456789012:user
  format: 1
  holder: default/aws.konfig.io/SNSTopic/user
- pk: _claims#123456789012/us-east-1
  sk: AWS::SageMaker::Model/arn:aws:sagemaker:us-east-1:123456789012:model/echo
  format: 1
  holder: default/aws.konfig.io/SageMakerModel/echo
- pk: _claims#123456789012/us-east-1
  sk: ECSCluster/main
  format: 1
  holder: default/aws.konfig.io/ECSCluster/main
- pk: _claims#123456789012/us-east-1
  sk: ECSService/main/web
  format: 1
  holder: default/aws.konfig.io/ECSService/web
- pk: _claims#123456789012/us-east-1
  sk: ECSTaskDefinition/web
  format: 1
  holder: default/aws.konfig.io/ECSTaskDefinition/web
- pk: _handles#123456789012/28d07ea282faaf25
  sk: default/aws.konfig.io/AmplifyApp/uncleared
  format: 1
- pk: _handles#123456789012/echo
  sk: default/aws.konfig.io/SageMakerModel/echo
  format: 1
- pk: _handles#123456789012/main
  sk: default/aws.konfig.io/ECSCluster/main
  format: 1
- pk: _handles#123456789012/refused
  sk: default/aws.konfig.io/LambdaFunction/refused
  format: 1
- pk: _handles#123456789012/repaired
  sk: default/aws.konfig.io/LambdaFunction/repaired
  format: 1
- pk: _handles#123456789012/stays
  sk: default/aws.konfig.io/SNSTopic/stays
  format: 1
- pk: _handles#123456789012/user
  sk: default/aws.konfig.io/SNSTopic/user
  format: 1
- pk: _handles#123456789012/web
  sk: "default/aws.konfig.io/ECSService/web\tmain"
  format: 1
- pk: _handles#123456789012/web
  sk: default/aws.konfig.io/ECSTaskDefinition/web
  format: 1
- pk: _operations
  sk: 123456789012/us-east-1
  format: 1
  body: {json: {holders: {default/aws.konfig.io/LambdaFunction/repaired: 1799069353.0948606, default/aws.konfig.io/SNSTopic/stays: 1799069354.4293537,
        default/aws.konfig.io/LambdaFunction/gone: 1799069654.470356, default/aws.konfig.io/SageMakerModel/echo: 1799069655.5307136,
        default/aws.konfig.io/AmplifyApp/uncleared: 1799069657.6391046, default/aws.konfig.io/SNSTopic/user: 1799069660.0571413,
        default/aws.konfig.io/LambdaFunction/refused: 1799070585.2780206}}}
- pk: _removals
  sk: ledger
  body: {json: {}}
  type: ledger
  format: 1
  news: 'no'
- pk: _sources
  sk: manifests/echo.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/echo.yaml, version: e102ed7c12fc50f99d9090e13351ee27, keys: [default/aws.konfig.io/SageMakerModel/echo]}}
- pk: _sources
  sk: manifests/ecs.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/ecs.yaml, version: ad0597db0bf29187d72abf9700d24e33, keys: [default/aws.konfig.io/ECSCluster/main,
        default/aws.konfig.io/ECSTaskDefinition/web, default/aws.konfig.io/ECSService/web]}}
- pk: _sources
  sk: manifests/gone.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/gone.yaml, version: e72cc0aaa63b149e5c5c18d8189dcb24, keys: [default/aws.konfig.io/SNSTopic/stays]}}
- pk: _sources
  sk: manifests/plain.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/plain.yaml, version: 9775af59f9ab0ff9ebd9c16eab6b11e2, keys: [default/aws.konfig.io/ECSTaskDefinition/plain]}}
- pk: _sources
  sk: manifests/refused.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/refused.yaml, version: b4e1928a0dd6161c62ba9237ddfd0f2b, keys: [default/aws.konfig.io/LambdaFunction/refused]}}
- pk: _sources
  sk: manifests/repaired.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/repaired.yaml, version: 95c65dae9e841875dec469a3e67d3680, keys: [default/aws.konfig.io/LambdaFunction/repaired]}}
- pk: _sources
  sk: manifests/theirs.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/theirs.yaml, version: c566634e6c702378ba97fbacdab7c246, keys: [default/aws.konfig.io/ECSTaskDefinition/theirs]}}
- pk: _sources
  sk: manifests/uncleared.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/uncleared.yaml, version: da39dbf537825abba42ac5a59527fd7e, keys: [default/aws.konfig.io/AmplifyApp/uncleared]}}
- pk: _sources
  sk: manifests/user.yaml
  type: source
  format: 1
  news: 'yes'
  body: {zlib: {name: manifests/user.yaml, version: cc79d4422f9ec1043fda7f0a5a1b5683, keys: [default/aws.konfig.io/SNSTopic/user]}}
- pk: _sweeps
  sk: 123456789012/us-east-1
  format: 1
  body: {json: {scope: 123456789012/us-east-1, read_at: {LambdaFunction: 1799069353.0377803, SNSTopic: 1799069353.0377803}}}
- pk: default#resources
  sk: default/aws.konfig.io/AmplifyApp/uncleared
  type: resource
  declared: {json: {uid: ed32bd37-ed24-4e0c-9e3b-489fc799d771, created_at: 1799069656.571209, generation: 2, current: {
        source: manifests/uncleared.yaml, manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: AmplifyApp, metadata: {
            name: uncleared, namespace: default}, spec: {name: a}}, at: 1799069657.6231265, version: da39dbf537825abba42ac5a59527fd7e}}}
  revision: d30879e1c9fa47f2947470e04bd66753
  format: 1
  news: 'yes'
  state: {json: {revision: d30879e1c9fa47f2947470e04bd66753, generation: 2, reason: Synced, message: 'AWS matches
        the manifest. AWS cannot clear spec.buildSpec, which stays as it was', since: 1799069658.6556497, outputs: {
        appId: app-28d07ea282faaf25, appName: app-28d07ea282faaf25, arn: 'arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25',
        defaultDomain: app-28d07ea282faaf25, identifier: 'arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25'},
      place: {provider: '', account: '123456789012', region: us-east-1}, claim: '123456789012/us-east-1 AWS::Amplify::App/arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25',
      binding: {identifier: 'arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25', at: 1799069657.6022823,
        seen: true, made_for: d253e823313d006d}, operation_at: 1799069658.6542954, first_poll: 1, progress: {requestToken: 80d8029b-7a3a-4526-83c2-20232753d302,
        operation: UPDATE, operationStatus: SUCCESS}, applied: {fields: {name: a}, tags: {'konverge:deployment': 123456789012/us-east-1/default,
          'konverge:resource': default/aws.konfig.io/AmplifyApp/uncleared, 'konverge:uid': ed32bd37-ed24-4e0c-9e3b-489fc799d771},
        since_creation: true, uncleared: {buildSpec: marker-swordfish}}, aim: 278ce8dfc5e512d8, checked_at: 1799069658.6558843,
      synced_at: 1799069658.6555824, confirmed: 2, journal: [{at: 1799069658.6556208, action: Updated, generation: 2,
          cause: {trigger: source, name: manifests/uncleared.yaml, version: da39dbf537825abba42ac5a59527fd7e}, message: 'arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25',
          diff: [{path: buildSpec, old: '"marker-swordfish"', new: unset}]}]}}
- pk: default#resources
  sk: default/aws.konfig.io/ECSCluster/main
  type: resource
  declared: {json: {uid: 97e4bbb5-da22-46cc-a42c-de4a0a064db5, created_at: 1799069658.7484934, current: {source: manifests/ecs.yaml,
        manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: ECSCluster, metadata: {name: main, namespace: default},
          spec: {clusterName: main}}, at: 1799069658.7484934, version: 19745c70770c49746b36caa0515b2c9b}}}
  revision: c87735c8a1004cd5adab3e2de49bc6a5
  format: 1
  news: 'yes'
  state: {json: {revision: c87735c8a1004cd5adab3e2de49bc6a5, generation: 1, reason: Synced, message: AWS matches
        the manifest, since: 1799069658.8373997, outputs: {clusterArn: 'arn:aws:ecs:us-east-1:123456789012:cluster/main',
        clusterName: main, status: ACTIVE}, place: {provider: '', account: '123456789012', region: us-east-1}, aws_name: main,
      claim: 123456789012/us-east-1 ECSCluster/main, binding: {identifier: 'arn:aws:ecs:us-east-1:123456789012:cluster/main',
        at: 1799069658.8268385, seen: true, made_for: 6c161fa6e8250c90}, applied: {fields: {clusterName: main},
        tags: {'konverge:deployment': 123456789012/us-east-1/default, 'konverge:resource': default/aws.konfig.io/ECSCluster/main,
          'konverge:uid': 97e4bbb5-da22-46cc-a42c-de4a0a064db5}, since_creation: true}, aim: 6c161fa6e8250c90, memo: {
        serviceConnectDefaults.namespace: {sent: null, reads: 74234e98afe7498f}}, checked_at: 1799069658.8377798,
      synced_at: 1799069658.8373294, confirmed: 1, journal: [{at: 1799069658.83738, action: Created, generation: 1,
          cause: {trigger: source, name: manifests/ecs.yaml, version: 19745c70770c49746b36caa0515b2c9b}, message: 'arn:aws:ecs:us-east-1:123456789012:cluster/main'}]}}
- pk: default#resources
  sk: default/aws.konfig.io/ECSService/web
  type: resource
  declared: {json: {uid: d46dc0bf-d8b9-461e-b5b5-4a608c6d22df, created_at: 1799069658.7484934, generation: 2, current: {
        source: manifests/ecs.yaml, manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: ECSService, metadata: {
            name: web, namespace: default, annotations: {konverge/ignore: deploymentConfiguration.lifecycleHooks}},
          spec: {serviceName: web, clusterRef: {name: main}, taskDefinitionRef: {name: web}, desiredCount: 1, launchType: EC2,
            deploymentConfiguration: {maximumPercent: 150}, networkConfiguration: {subnetRefs: [{id: subnet-1}]}},
          meaning: {conduct: {ignore: [deploymentConfiguration.lifecycleHooks]}}}, at: 1799069659.9240804, version: ad0597db0bf29187d72abf9700d24e33}}}
  revision: 7274908f88a345d68a8fb0791ab6a1bd
  format: 1
  news: 'yes'
  state: {json: {revision: 7274908f88a345d68a8fb0791ab6a1bd, generation: 2, reason: Synced, message: AWS matches
        the manifest, since: 1799069659.9498546, outputs: {serviceArn: 'arn:aws:ecs:us-east-1:123456789012:service/main/web',
        serviceName: web, status: ACTIVE, taskDefinitionArn: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1',
        runningCount: 1, pendingCount: 0}, place: {provider: '', account: '123456789012', region: us-east-1}, aws_name: main/web,
      claim: 123456789012/us-east-1 ECSService/main/web, binding: {identifier: main/web, at: 1799069658.8705914,
        fingerprint: '1799069658.866', seen: true, made_for: af6b4fb14ea81a87}, applied: {fields: {serviceName: web,
          clusterName: 'arn:aws:ecs:us-east-1:123456789012:cluster/main', taskDefinitionArn: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1',
          desiredCount: 1, launchType: EC2, deploymentConfiguration.maximumPercent: 150, networkConfiguration.subnetRefs: [
            subnet-1]}, tags: {'konverge:deployment': 123456789012/us-east-1/default, 'konverge:resource': default/aws.konfig.io/ECSService/web,
          'konverge:uid': d46dc0bf-d8b9-461e-b5b5-4a608c6d22df}, since_creation: true}, aim: 28953360c2b197f2, memo: {
        deployment: {id: ecs-svc/1175220189279334176, began: 1799069658.866}, fields: 1af90312d4e6656f, definition: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1',
        revision: 'web:1', spellings: {deploymentConfiguration.lifecycleHooks: {sent: [{hookTargetArn: 'arn:aws:iam::123456789012:role/r-hook',
                roleArn: 'arn:aws:iam::123456789012:role/r', lifecycleStages: [PRE_SCALE_UP], hookDetails: {to: marker-swordfish}}],
            reads: b179c8b829f16e22}}}, uses: {default/aws.konfig.io/ECSCluster/main: needs, default/aws.konfig.io/ECSTaskDefinition/web: needs},
      resolved: {default/aws.konfig.io/ECSCluster/main#clusterArn: 'arn:aws:ecs:us-east-1:123456789012:cluster/main',
        default/aws.konfig.io/ECSTaskDefinition/web#taskDefinitionArn: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1'},
      checked_at: 1799069659.9500253, synced_at: 1799069659.9497883, confirmed: 2, journal: [{at: 1799069659.94984,
          action: Updated, generation: 2, cause: {trigger: source, name: manifests/ecs.yaml, version: ad0597db0bf29187d72abf9700d24e33},
          message: main/web, diff: [{path: deploymentConfiguration.maximumPercent, old: '200', new: '150'}]}]}}
- pk: default#resources
  sk: default/aws.konfig.io/ECSTaskDefinition/plain
  type: resource
  declared: {json: {uid: 284f531b-3d38-4ff2-ad51-8b700c59b5f0, created_at: 1799069660.0065482, current: {source: manifests/plain.yaml,
        manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: ECSTaskDefinition, metadata: {name: plain, namespace: default,
            annotations: {konverge/observe: plain}}, meaning: {conduct: {observe: plain}}}, at: 1799069660.0065482,
        version: 9775af59f9ab0ff9ebd9c16eab6b11e2}}}
  revision: 0526b683d2bd4d3d95417c86172642fd
  format: 1
  news: 'yes'
  state: {json: {revision: 0526b683d2bd4d3d95417c86172642fd, generation: 1, reason: Synced, message: AWS matches
        the manifest, since: 1799069660.0218687, outputs: {taskDefinitionArn: 'arn:aws:ecs:us-east-1:123456789012:task-definition/plain:1',
        family: plain, revision: 1, specHash: 89abe667eedcda51}, place: {provider: '', account: '123456789012',
        region: us-east-1}, checked_at: 1799069660.0220795, synced_at: 1799069660.0218496, confirmed: 1}}
- pk: default#resources
  sk: default/aws.konfig.io/ECSTaskDefinition/theirs
  type: resource
  declared: {json: {uid: bf3f4069-d083-4af4-a304-a269019de217, created_at: 1799069659.972973, current: {source: manifests/theirs.yaml,
        manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: ECSTaskDefinition, metadata: {name: theirs, namespace: default,
            annotations: {konverge/observe: theirs}}, meaning: {conduct: {observe: theirs}}}, at: 1799069659.972973,
        version: c566634e6c702378ba97fbacdab7c246}}}
  revision: 7617fab3353f42db999388e572a85624
  format: 1
  news: 'yes'
  state: {json: {revision: 7617fab3353f42db999388e572a85624, generation: 1, reason: Synced, message: AWS matches
        the manifest, since: 1799069659.9883995, outputs: {taskDefinitionArn: 'arn:aws:ecs:us-east-1:123456789012:task-definition/theirs:1',
        family: theirs, revision: 1, specHash: 0b59d13679ed6a50}, place: {provider: '', account: '123456789012',
        region: us-east-1}, checked_at: 1799069659.988594, synced_at: 1799069659.988381, confirmed: 1}}
- pk: default#resources
  sk: default/aws.konfig.io/ECSTaskDefinition/web
  type: resource
  declared: {json: {uid: 389fdb65-a02c-43e8-8e53-74702e5dd58d, created_at: 1799069658.7484934, current: {source: manifests/ecs.yaml,
        manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: ECSTaskDefinition, metadata: {name: web, namespace: default},
          spec: {cpu: '256', memory: '512', family: web, containerDefinitions: [{portMappings: [{containerPort: 80,
                    name: http}], name: app, image: 'app:1'}]}}, at: 1799069658.7484934, version: 19745c70770c49746b36caa0515b2c9b}}}
  revision: a308e1e613394c08952f7966462d09fa
  format: 1
  news: 'yes'
  state: {json: {revision: a308e1e613394c08952f7966462d09fa, generation: 1, reason: Synced, message: AWS matches
        the manifest, since: 1799069658.8375711, outputs: {taskDefinitionArn: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1',
        family: web, revision: 1, specHash: 8ab05f31e59870d5}, place: {provider: '', account: '123456789012', region: us-east-1},
      aws_name: web, claim: 123456789012/us-east-1 ECSTaskDefinition/web, binding: {identifier: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1',
        at: 1799069658.8332016, fingerprint: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1', seen: true,
        made_for: 8ab05f31e59870d5}, applied: {fields: {taskRoleArn: '', executionRoleArn: '', networkMode: awsvpc,
          cpu: '256', memory: '512', pidMode: '', ipcMode: '', inferenceAccelerators: [], enableFaultInjection: false,
          family: web, containerDefinitions: [{portMappings: [{containerPort: 80, name: http}], name: app, image: 'app:1'}],
          requiresCompatibilities: [FARGATE], volumes: [], placementConstraints: [], proxyConfiguration: {}, ephemeralStorage: {},
          runtimePlatform: {}, trustedExecutionConfiguration: {}}, tags: {'konverge:deployment': 123456789012/us-east-1/default,
          'konverge:resource': default/aws.konfig.io/ECSTaskDefinition/web, 'konverge:uid': 389fdb65-a02c-43e8-8e53-74702e5dd58d},
        since_creation: true}, aim: 8ab05f31e59870d5, memo: {logsHere: []}, checked_at: 1799069658.840008, synced_at: 1799069658.837541,
      confirmed: 1, journal: [{at: 1799069658.8375618, action: Created, generation: 1, cause: {trigger: source,
            name: manifests/ecs.yaml, version: 19745c70770c49746b36caa0515b2c9b}, message: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1'}]}}
- pk: default#resources
  sk: default/aws.konfig.io/LambdaFunction/refused
  type: resource
  declared: {json: {uid: 196dec8e-2660-4466-be35-d1e4c0b9e25d, created_at: 1799069661.0948396, generation: 2, current: {
        source: manifests/refused.yaml, manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: LambdaFunction, metadata: {
            name: refused, namespace: default}, spec: {functionName: refused, role: 'arn:aws:iam::123456789012:role/r',
            code: {zipFile: x}, environment: {variables: {MODE: live}}}}, at: 1799069782.1476548, version: b4e1928a0dd6161c62ba9237ddfd0f2b}}}
  revision: 23af744304ad4fac9601038751c2f977
  format: 1
  news: 'yes'
  state: {json: {revision: 23af744304ad4fac9601038751c2f977, generation: 2, reason: Error, message: 'UPDATE failed:
        InvalidRequest: String measured: {"MODE":"marker-swordfish"}', since: 1799069782.1654558, outputs: {arn: 'arn:aws:lambda:us-east-1:123456789012:function/refused',
        snapStartResponse: {applyOn: PublishedVersions, optimizationStatus: 'On'}, identifier: refused}, place: {
        provider: '', account: '123456789012', region: us-east-1}, aws_name: refused, claim: '123456789012/us-east-1
        AWS::Lambda::Function/refused', binding: {identifier: refused, at: 1799069662.1259403, seen: true, made_for: 3e016be57cc3ecb1},
      operation_at: 1799070586.2958713, first_poll: 1, progress: {requestToken: ab9b8325-1ec5-47ba-9b34-69e08cf8ca97,
        operation: UPDATE, operationStatus: FAILED}, applied: {fields: {code: {zipFile: x}, functionName: refused,
          role: 'arn:aws:iam::123456789012:role/r', environment: null}, tags: {'konverge:deployment': 123456789012/us-east-1/default,
          'konverge:resource': default/aws.konfig.io/LambdaFunction/refused, 'konverge:uid': 196dec8e-2660-4466-be35-d1e4c0b9e25d},
        since_creation: true, before: {environment: {variables: {MODE: marker-swordfish}}}}, aim: de5674839f95eab7,
      due: 1799071536.4604394, failures: 5, failing_since: 1799069783.1809618, checked_at: 1799070586.2960532, synced_at: 1799069662.127246,
      confirmed: 1, doing: {at: 1799069782.1652832, action: Updated, generation: 2, cause: {trigger: source, name: manifests/refused.yaml,
          version: b4e1928a0dd6161c62ba9237ddfd0f2b}, diff: [{path: environment.variables, old: '{"MODE": "marker-swordfish"}',
            new: '{"MODE": "live"}'}]}, journal: [{at: 1799070586.29591, action: Failed, generation: 2, cause: {
            trigger: source, name: manifests/refused.yaml, version: b4e1928a0dd6161c62ba9237ddfd0f2b}, message: 'UPDATE
            failed: InvalidRequest: String measured: {"MODE":"marker-swordfish"}', diff: [{path: environment.variables,
              old: '{"MODE": "marker-swordfish"}', new: '{"MODE": "live"}'}]}]}}
- pk: default#resources
  sk: default/aws.konfig.io/LambdaFunction/repaired
  type: resource
  declared: {json: {uid: 372dda08-ef73-4686-be8e-290ac3983bf4, created_at: 1799069110.6008818, current: {source: manifests/repaired.yaml,
        manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: LambdaFunction, metadata: {name: repaired, namespace: default},
          spec: {functionName: repaired, role: 'arn:aws:iam::123456789012:role/r', code: {zipFile: x}, environment: {
              variables: {MODE: live}}}}, at: 1799069110.6008818, version: 95c65dae9e841875dec469a3e67d3680}}}
  revision: 98f80be8e4c5410fb122f3e4548575a1
  format: 1
  news: 'yes'
  state: {json: {revision: 98f80be8e4c5410fb122f3e4548575a1, generation: 1, reason: Synced, message: AWS matches
        the manifest, since: 1799069354.3654141, drift: {active: false, message: 'Changed outside konverge: environment.variables',
        since: 1799069354.3653326}, outputs: {arn: 'arn:aws:lambda:us-east-1:123456789012:function/repaired', snapStartResponse: {
          applyOn: PublishedVersions, optimizationStatus: 'On'}, identifier: repaired}, place: {provider: '', account: '123456789012',
        region: us-east-1}, aws_name: repaired, claim: '123456789012/us-east-1 AWS::Lambda::Function/repaired',
      binding: {identifier: repaired, at: 1799069111.8510015, seen: true, made_for: b5f5a816029376ce}, operation_at: 1799069354.363554,
      first_poll: 1, progress: {requestToken: 9d786cb5-23d1-4e78-ae2d-54413d8bcd5e, operation: UPDATE, operationStatus: SUCCESS},
      applied: {fields: {code: {zipFile: x}, environment: {variables: {MODE: live}}, functionName: repaired, role: 'arn:aws:iam::123456789012:role/r'},
        tags: {'konverge:deployment': 123456789012/us-east-1/default, 'konverge:resource': default/aws.konfig.io/LambdaFunction/repaired,
          'konverge:uid': 372dda08-ef73-4686-be8e-290ac3983bf4}, since_creation: true}, aim: b5f5a816029376ce, checked_at: 1799069354.365634,
      synced_at: 1799069354.3653326, confirmed: 1, journal: [{at: 1799069354.3653967, action: Repaired, generation: 1,
          cause: {trigger: drift}, message: repaired, diff: [{path: environment.variables, old: '{"MODE": "marker-swordfish"}',
              new: '{"MODE": "live"}'}]}]}}
- pk: default#resources
  sk: default/aws.konfig.io/SNSTopic/stays
  type: resource
  declared: {json: {uid: 653de4b7-9e80-48af-937d-b01b51a9498b, created_at: 1799069111.8988647, generation: 2, current: {
        source: manifests/gone.yaml, manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: SNSTopic, metadata: {
            name: stays, namespace: default}, spec: {topicName: stays, displayName: edited}, meaning: {kind: SNSTopic,
            spec: {topicName: stays, displayName: edited}}}, at: 1799069354.3971014, version: e72cc0aaa63b149e5c5c18d8189dcb24}}}
  revision: 3e6c129c74d24ee1a3ed87e656f3a44a
  format: 1
  news: 'yes'
  state: {json: {revision: 3e6c129c74d24ee1a3ed87e656f3a44a, generation: 2, reason: Synced, message: AWS matches
        the manifest, since: 1799069355.4479787, outputs: {topicArn: 'arn:aws:sns:us-east-1:123456789012:stays',
        identifier: 'arn:aws:sns:us-east-1:123456789012:stays'}, place: {provider: '', account: '123456789012',
        region: us-east-1}, claim: '123456789012/us-east-1 AWS::SNS::Topic/arn:aws:sns:us-east-1:123456789012:stays',
      binding: {identifier: 'arn:aws:sns:us-east-1:123456789012:stays', at: 1799069113.006109, seen: true, made_for: 78e69eb8d3aa849e},
      operation_at: 1799069355.446734, first_poll: 1, progress: {requestToken: a6badd5d-f086-4882-be2c-de127ea3eff6,
        operation: UPDATE, operationStatus: SUCCESS}, applied: {fields: {displayName: edited, topicName: stays},
        tags: {'konverge:deployment': 123456789012/us-east-1/default, 'konverge:resource': default/aws.konfig.io/SNSTopic/stays,
          'konverge:uid': 653de4b7-9e80-48af-937d-b01b51a9498b}, since_creation: true}, aim: 9958d34176256356, checked_at: 1799069355.4481993,
      synced_at: 1799069355.4479218, confirmed: 2, journal: [{at: 1799069355.4479625, action: Updated, generation: 2,
          cause: {trigger: source, name: manifests/gone.yaml, version: e72cc0aaa63b149e5c5c18d8189dcb24}, message: 'arn:aws:sns:us-east-1:123456789012:stays',
          diff: [{path: displayName, old: unset, new: '"edited"'}]}]}}
- pk: default#resources
  sk: default/aws.konfig.io/SNSTopic/user
  type: resource
  declared: {json: {uid: fbbf798f-acdc-480c-be07-08e4f7db3292, created_at: 1799069660.039419, current: {source: manifests/user.yaml,
        manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: SNSTopic, metadata: {name: user, namespace: default},
          spec: {topicName: user, displayName: '${{ ECSTaskDefinition/plain.specHash }} ${{ ECSTaskDefinition/web.specHash
              }}'}, meaning: {kind: SNSTopic, spec: {topicName: user, displayName: '${{ ECSTaskDefinition/plain.specHash
                }} ${{ ECSTaskDefinition/web.specHash }}'}, links: [{target: default/aws.konfig.io/ECSTaskDefinition/plain,
                output: specHash, text: '${{ ECSTaskDefinition/plain.specHash }}'}, {target: default/aws.konfig.io/ECSTaskDefinition/web,
                output: specHash, text: '${{ ECSTaskDefinition/web.specHash }}'}]}}, at: 1799069660.039419, version: cc79d4422f9ec1043fda7f0a5a1b5683}}}
  revision: f1e28e4b63294530bf04c4afc52b306e
  format: 1
  news: 'yes'
  state: {json: {revision: f1e28e4b63294530bf04c4afc52b306e, generation: 1, reason: Synced, message: AWS matches
        the manifest, since: 1799069661.0762668, outputs: {topicArn: 'arn:aws:sns:us-east-1:123456789012:user',
        identifier: 'arn:aws:sns:us-east-1:123456789012:user'}, place: {provider: '', account: '123456789012', region: us-east-1},
      claim: '123456789012/us-east-1 AWS::SNS::Topic/arn:aws:sns:us-east-1:123456789012:user', binding: {identifier: 'arn:aws:sns:us-east-1:123456789012:user',
        at: 1799069661.0739791, seen: true, made_for: 8845dd9a73cde276}, operation_at: 1799069661.0739686, first_poll: 1,
      progress: {requestToken: 4d391631-0817-4441-9b26-2c73de94483f, operation: CREATE, operationStatus: SUCCESS},
      applied: {fields: {displayName: 89abe667eedcda51 8ab05f31e59870d5, topicName: user}, tags: {'konverge:deployment': 123456789012/us-east-1/default,
          'konverge:resource': default/aws.konfig.io/SNSTopic/user, 'konverge:uid': fbbf798f-acdc-480c-be07-08e4f7db3292},
        since_creation: true}, aim: 8845dd9a73cde276, uses: {default/aws.konfig.io/ECSTaskDefinition/plain: needs,
        default/aws.konfig.io/ECSTaskDefinition/web: needs}, resolved: {default/aws.konfig.io/ECSTaskDefinition/plain#specHash: 89abe667eedcda51,
        default/aws.konfig.io/ECSTaskDefinition/web#specHash: 8ab05f31e59870d5}, checked_at: 1799069661.076477,
      synced_at: 1799069661.076206, confirmed: 1, journal: [{at: 1799069661.076251, action: Created, generation: 1,
          cause: {trigger: source, name: manifests/user.yaml, version: cc79d4422f9ec1043fda7f0a5a1b5683}, message: 'arn:aws:sns:us-east-1:123456789012:user'}]}}
- pk: default#resources
  sk: default/aws.konfig.io/SageMakerModel/echo
  type: resource
  declared: {json: {uid: 6df619c3-a71e-457d-a2ed-6d8c254c5c91, created_at: 1799069655.5143692, current: {source: manifests/echo.yaml,
        manifest: {apiVersion: aws.konfig.io/v1alpha1, kind: SageMakerModel, metadata: {name: echo, namespace: default},
          spec: {modelName: echo, executionRoleArn: 'arn:aws:iam::123456789012:role/r', primaryContainer: {image: i,
              environment: {MODE: live}}}}, at: 1799069655.5143692, version: e102ed7c12fc50f99d9090e13351ee27}}}
  revision: f6cb6b958e25428fbedfa497681e69ce
  format: 1
  news: 'yes'
  state: {json: {revision: f6cb6b958e25428fbedfa497681e69ce, generation: 1, reason: Synced, message: 'AWS matches
        the manifest. AWS reports spec.primaryContainer.environment as {"MODE": "marker-swordfish"}', since: 1799069656.5495,
      outputs: {modelArn: 'arn:aws:sagemaker:us-east-1:123456789012:model/echo', identifier: 'arn:aws:sagemaker:us-east-1:123456789012:model/echo'},
      place: {provider: '', account: '123456789012', region: us-east-1}, claim: '123456789012/us-east-1 AWS::SageMaker::Model/arn:aws:sagemaker:us-east-1:123456789012:model/echo',
      binding: {identifier: 'arn:aws:sagemaker:us-east-1:123456789012:model/echo', at: 1799069656.5467749, seen: true,
        made_for: d8653039bcdf16a1}, operation_at: 1799069656.5467641, first_poll: 1, progress: {requestToken: 59401f90-df62-4d2c-84db-12329d56dde7,
        operation: CREATE, operationStatus: SUCCESS}, applied: {fields: {executionRoleArn: 'arn:aws:iam::123456789012:role/r',
          modelName: echo, primaryContainer: {image: i, environment: {MODE: live}}}, tags: {'konverge:deployment': 123456789012/us-east-1/default,
          'konverge:resource': default/aws.konfig.io/SageMakerModel/echo, 'konverge:uid': 6df619c3-a71e-457d-a2ed-6d8c254c5c91},
        since_creation: true, echoes: {primaryContainer.environment: {MODE: marker-swordfish}}}, aim: d8653039bcdf16a1,
      checked_at: 1799069656.5497077, synced_at: 1799069656.5493965, confirmed: 1, journal: [{at: 1799069656.5494418,
          action: Created, generation: 1, cause: {trigger: source, name: manifests/echo.yaml, version: e102ed7c12fc50f99d9090e13351ee27},
          message: 'arn:aws:sagemaker:us-east-1:123456789012:model/echo'}]}}
- pk: default/aws.konfig.io/ECSCluster/main#users
  sk: default/aws.konfig.io/ECSService/web
  format: 1
- pk: default/aws.konfig.io/ECSTaskDefinition/plain#users
  sk: default/aws.konfig.io/SNSTopic/user
  format: 1
- pk: default/aws.konfig.io/ECSTaskDefinition/web#users
  sk: default/aws.konfig.io/ECSService/web
  format: 1
- pk: default/aws.konfig.io/ECSTaskDefinition/web#users
  sk: default/aws.konfig.io/SNSTopic/user
  format: 1
objects:
  manifests/echo.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: SageMakerModel
    metadata:
      name: echo
    spec:
      modelName: echo
      executionRoleArn: arn:aws:iam::123456789012:role/r
      primaryContainer:
        image: i
        environment:
          MODE: live
  manifests/ecs.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: ECSCluster
    metadata:
      name: main
    spec:
      clusterName: main
    ---
    apiVersion: aws.konfig.io/v1alpha1
    kind: ECSTaskDefinition
    metadata:
      name: web
    spec:
      family: web
      cpu: '256'
      memory: '512'
      containerDefinitions:
      - name: app
        image: app:1
        portMappings:
        - name: http
          containerPort: 80
    ---
    apiVersion: aws.konfig.io/v1alpha1
    kind: ECSService
    metadata:
      name: web
      annotations:
        konverge/ignore: deploymentConfiguration.lifecycleHooks
    spec:
      serviceName: web
      clusterRef:
        name: main
      taskDefinitionRef:
        name: web
      desiredCount: 1
      launchType: EC2
      networkConfiguration:
        subnetRefs:
        - id: subnet-1
      deploymentConfiguration:
        maximumPercent: 150
  manifests/gone.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: SNSTopic
    metadata:
      name: stays
    spec:
      topicName: stays
      displayName: edited
  manifests/plain.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: ECSTaskDefinition
    metadata:
      name: plain
      annotations:
        konverge/observe: plain
    spec: {}
  manifests/refused.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: LambdaFunction
    metadata:
      name: refused
    spec:
      functionName: refused
      role: arn:aws:iam::123456789012:role/r
      code:
        zipFile: x
      environment:
        variables:
          MODE: live
  manifests/repaired.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: LambdaFunction
    metadata:
      name: repaired
    spec:
      functionName: repaired
      role: arn:aws:iam::123456789012:role/r
      code:
        zipFile: x
      environment:
        variables:
          MODE: live
  manifests/theirs.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: ECSTaskDefinition
    metadata:
      name: theirs
      annotations:
        konverge/observe: theirs
    spec: {}
  manifests/uncleared.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: AmplifyApp
    metadata:
      name: uncleared
    spec:
      name: a
  manifests/user.yaml: |
    apiVersion: aws.konfig.io/v1alpha1
    kind: SNSTopic
    metadata:
      name: user
    spec:
      topicName: user
      displayName: ${{ ECSTaskDefinition/plain.specHash }} ${{ ECSTaskDefinition/web.specHash
        }}
inbox: []
calls:
- at: 1799069110.8
  call: 123456789012 us-east-1 cloudcontrol CreateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: 0d9b74a709194ab78ca6ffd9a39ab890, DesiredState: '{"FunctionName":
      "repaired", "Role": "arn:aws:iam::123456789012:role/r", "Code": {"ZipFile": "x"}, "Environment": {"Variables":
      {"MODE": "live"}}, "Tags": [{"Key": "konverge:deployment", "Value": "123456789012/us-east-1/default"}, {"Key":
      "konverge:resource", "Value": "default/aws.konfig.io/LambdaFunction/repaired"}, {"Key": "konverge:uid", "Value":
      "372dda08-ef73-4686-be8e-290ac3983bf4"}]}'}
  ids: {}
- at: 1799069111.959
  call: 123456789012 us-east-1 cloudcontrol CreateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: 2b764e97446446d8b00293d70c3a5870, DesiredState: '{"FunctionName":
      "gone", "Role": "arn:aws:iam::123456789012:role/r", "Code": {"ZipFile": "x"}, "Environment": {"Variables":
      {"MODE": "live"}}, "Tags": [{"Key": "konverge:deployment", "Value": "123456789012/us-east-1/default"}, {"Key":
      "konverge:resource", "Value": "default/aws.konfig.io/LambdaFunction/gone"}, {"Key": "konverge:uid", "Value":
      "e197236b-4ec8-4d31-a8c3-095ec5f980be"}]}'}
  ids: {}
- at: 1799069111.964
  call: 123456789012 us-east-1 cloudcontrol CreateResource
  params: {TypeName: 'AWS::SNS::Topic', ClientToken: 036e3b21d4a54a8298d62f734a17f899, DesiredState: '{"TopicName":
      "stays", "Tags": [{"Key": "konverge:deployment", "Value": "123456789012/us-east-1/default"}, {"Key": "konverge:resource",
      "Value": "default/aws.konfig.io/SNSTopic/stays"}, {"Key": "konverge:uid", "Value": "653de4b7-9e80-48af-937d-b01b51a9498b"}]}'}
  ids: {}
- at: 1799069113.023
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', Identifier: repaired, PatchDocument: '[{"op": "add", "path": "/Environment",
      "value": {"Variables": {"MODE": "marker-swordfish"}}}]', ClientToken: b29ce172-7e90-4b5f-95ff-d862a3b9eb9f}
  ids: {}
- at: 1799069233.027
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', Identifier: gone, PatchDocument: '[{"op": "add", "path": "/Environment",
      "value": {"Variables": {"MODE": "marker-swordfish", "ZLONG": "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"}}}]',
    ClientToken: d2a560c7-845e-4f51-a709-bf95c145d467}
  ids: {}
- at: 1799069353.091
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: cb14cb907372487ba41fc136e7dc51fd, Identifier: gone, PatchDocument: '[{"op":
      "add", "path": "/Environment/Variables", "value": {"ZLONG": "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
      "MODE": "live"}}, {"op": "add", "path": "/Code/ZipFile", "value": "x"}]'}
  ids: {}
- at: 1799069353.099
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: d3eb0cd03ae24dad8e76a250bd3d9d9c, Identifier: repaired,
    PatchDocument: '[{"op": "add", "path": "/Environment/Variables", "value": {"MODE": "live"}}, {"op": "add", "path":
      "/Code/ZipFile", "value": "x"}]'}
  ids: {9d786cb5-23d1-4e78-ae2d-54413d8bcd5e: ProgressEvent.RequestToken}
- at: 1799069354.433
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::SNS::Topic', ClientToken: 5ac97dc6ab3542d69fa9fceb4dfdc48b, Identifier: 'arn:aws:sns:us-east-1:123456789012:stays',
    PatchDocument: '[{"op": "add", "path": "/DisplayName", "value": "edited"}]'}
  ids: {a6badd5d-f086-4882-be2c-de127ea3eff6: ProgressEvent.RequestToken}
- at: 1799069654.473
  call: 123456789012 us-east-1 cloudcontrol DeleteResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: 3310690fd6534a399f3fb18980b723e5, Identifier: gone}
  ids: {}
- at: 1799069655.534
  call: 123456789012 us-east-1 cloudcontrol CreateResource
  params: {TypeName: 'AWS::SageMaker::Model', ClientToken: f205ec71926b4cdab57e5033d1523142, DesiredState: '{"ModelName":
      "echo", "ExecutionRoleArn": "arn:aws:iam::123456789012:role/r", "PrimaryContainer": {"Image": "i", "Environment":
      {"MODE": "live"}}, "Tags": [{"Key": "konverge:deployment", "Value": "123456789012/us-east-1/default"}, {"Key":
      "konverge:resource", "Value": "default/aws.konfig.io/SageMakerModel/echo"}, {"Key": "konverge:uid", "Value":
      "6df619c3-a71e-457d-a2ed-6d8c254c5c91"}]}'}
  ids: {59401f90-df62-4d2c-84db-12329d56dde7: ProgressEvent.RequestToken}
- at: 1799069656.59
  call: 123456789012 us-east-1 cloudcontrol CreateResource
  params: {TypeName: 'AWS::Amplify::App', ClientToken: 1e23816c2f7649d192e4b4544a8cdf45, DesiredState: '{"Name":
      "a", "BuildSpec": "ours", "Tags": [{"Key": "konverge:deployment", "Value": "123456789012/us-east-1/default"},
      {"Key": "konverge:resource", "Value": "default/aws.konfig.io/AmplifyApp/uncleared"}, {"Key": "konverge:uid",
      "Value": "ed32bd37-ed24-4e0c-9e3b-489fc799d771"}]}'}
  ids: {2de22641-5ef1-44f0-b950-13ed29cecb49: ProgressEvent.RequestToken}
- at: 1799069657.597
  call: 123456789012 us-east-1 cloudcontrol GetResourceRequestStatus
  params: {RequestToken: 2de22641-5ef1-44f0-b950-13ed29cecb49}
  ids: {28d07ea282faaf25: ProgressEvent.Identifier}
- at: 1799069657.642
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Amplify::App', ClientToken: c52e5773b64b4cb18f98be65b3c7ca55, Identifier: 'arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25',
    PatchDocument: '[{"op": "remove", "path": "/BuildSpec"}]'}
  ids: {80d8029b-7a3a-4526-83c2-20232753d302: ProgressEvent.RequestToken}
- at: 1799069658.825
  call: 123456789012 us-east-1 ecs CreateCluster
  params: {clusterName: main, tags: [{key: 'konverge:deployment', value: 123456789012/us-east-1/default}, {key: 'konverge:resource',
        value: default/aws.konfig.io/ECSCluster/main}, {key: 'konverge:uid', value: 97e4bbb5-da22-46cc-a42c-de4a0a064db5}]}
  ids: {}
- at: 1799069658.83
  call: 123456789012 us-east-1 ecs RegisterTaskDefinition
  params: {networkMode: awsvpc, cpu: '256', memory: '512', family: web, containerDefinitions: [{portMappings: [
          {containerPort: 80, name: http}], name: app, image: 'app:1'}], requiresCompatibilities: [FARGATE], tags: [
      {key: 'konverge:deployment', value: 123456789012/us-east-1/default}, {key: 'konverge:resource', value: default/aws.konfig.io/ECSTaskDefinition/web},
      {key: 'konverge:uid', value: 389fdb65-a02c-43e8-8e53-74702e5dd58d}]}
  ids: {}
- at: 1799069658.866
  call: 123456789012 us-east-1 ecs CreateService
  params: {serviceName: web, desiredCount: 1, launchType: EC2, deploymentConfiguration: {maximumPercent: 200}, networkConfiguration: {
      awsvpcConfiguration: {subnets: [subnet-1]}}, cluster: 'arn:aws:ecs:us-east-1:123456789012:cluster/main', taskDefinition: 'arn:aws:ecs:us-east-1:123456789012:task-definition/web:1',
    tags: [{key: 'konverge:deployment', value: 123456789012/us-east-1/default}, {key: 'konverge:resource', value: default/aws.konfig.io/ECSService/web},
      {key: 'konverge:uid', value: d46dc0bf-d8b9-461e-b5b5-4a608c6d22df}], clientToken: 623dd70ff5804e6180cb09fd4cc985b7}
  ids: {ecs-svc/1175220189279334176: service.deployments.0.id}
- at: 1799069659.91
  call: 123456789012 us-east-1 ecs UpdateService
  params: {cluster: main, service: web, deploymentConfiguration: {maximumPercent: 200, lifecycleHooks: [{hookTargetArn: 'arn:aws:iam::123456789012:role/r-hook',
          roleArn: 'arn:aws:iam::123456789012:role/r', lifecycleStages: [PRE_SCALE_UP], hookDetails: {to: marker-swordfish}}]}}
  ids: {}
- at: 1799069659.945
  call: 123456789012 us-east-1 ecs UpdateService
  params: {cluster: 'arn:aws:ecs:us-east-1:123456789012:cluster/main', service: web, deploymentConfiguration: {
      deploymentCircuitBreaker: {enable: false, rollback: false}, maximumPercent: 150, minimumHealthyPercent: 100,
      strategy: ROLLING, bakeTimeInMinutes: 0, lifecycleHooks: [{hookTargetArn: 'arn:aws:iam::123456789012:role/r-hook',
          roleArn: 'arn:aws:iam::123456789012:role/r', lifecycleStages: [PRE_SCALE_UP], hookDetails: {to: marker-swordfish}}]}}
  ids: {}
- at: 1799069659.961
  call: 123456789012 us-east-1 ecs RegisterTaskDefinition
  params: {family: theirs, containerDefinitions: [{name: a, image: i, memory: 128, environment: [{name: MODE, value: marker-swordfish}]}]}
  ids: {}
- at: 1799069659.997
  call: 123456789012 us-east-1 ecs RegisterTaskDefinition
  params: {family: plain, containerDefinitions: [{name: a, image: i, memory: 128, environment: [{name: MODE, value: 'true'}]}]}
  ids: {}
- at: 1799069660.06
  call: 123456789012 us-east-1 cloudcontrol CreateResource
  params: {TypeName: 'AWS::SNS::Topic', ClientToken: 1a1b63df83454071aa4cd65f62c0e6b8, DesiredState: '{"TopicName":
      "user", "DisplayName": "89abe667eedcda51 8ab05f31e59870d5", "Tags": [{"Key": "konverge:deployment", "Value":
      "123456789012/us-east-1/default"}, {"Key": "konverge:resource", "Value": "default/aws.konfig.io/SNSTopic/user"},
      {"Key": "konverge:uid", "Value": "fbbf798f-acdc-480c-be07-08e4f7db3292"}]}'}
  ids: {4d391631-0817-4441-9b26-2c73de94483f: ProgressEvent.RequestToken}
- at: 1799069661.114
  call: 123456789012 us-east-1 cloudcontrol CreateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: 743f057610b8437aa5dc78133302a95e, DesiredState: '{"FunctionName":
      "refused", "Role": "arn:aws:iam::123456789012:role/r", "Code": {"ZipFile": "x"}, "Tags": [{"Key": "konverge:deployment",
      "Value": "123456789012/us-east-1/default"}, {"Key": "konverge:resource", "Value": "default/aws.konfig.io/LambdaFunction/refused"},
      {"Key": "konverge:uid", "Value": "196dec8e-2660-4466-be35-d1e4c0b9e25d"}]}'}
  ids: {}
- at: 1799069662.137
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', Identifier: refused, PatchDocument: '[{"op": "add", "path": "/Environment",
      "value": {"Variables": {"MODE": "marker-swordfish"}}}]', ClientToken: b55d81dd-b17c-44d2-be52-4f54a5bbbf81}
  ids: {}
- at: 1799069782.168
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: 13dbbdbbe33e40bbb91922f931486af6, Identifier: refused,
    PatchDocument: '[{"op": "add", "path": "/Environment/Variables", "value": {"MODE": "live"}}, {"op": "add", "path":
      "/Code/ZipFile", "value": "x"}]'}
  ids: {}
- at: 1799069838.194
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: 3bf471b1cd5d423aa01418aa026c9720, Identifier: refused,
    PatchDocument: '[{"op": "add", "path": "/Environment/Variables", "value": {"MODE": "live"}}, {"op": "add", "path":
      "/Code/ZipFile", "value": "x"}]'}
  ids: {}
- at: 1799069936.222
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: dee1f4aae66543ee9fa869d61ade3688, Identifier: refused,
    PatchDocument: '[{"op": "add", "path": "/Environment/Variables", "value": {"MODE": "live"}}, {"op": "add", "path":
      "/Code/ZipFile", "value": "x"}]'}
  ids: {}
- at: 1799070163.25
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: 44e0b35d85cf485981ab951a81053b72, Identifier: refused,
    PatchDocument: '[{"op": "add", "path": "/Environment/Variables", "value": {"MODE": "live"}}, {"op": "add", "path":
      "/Code/ZipFile", "value": "x"}]'}
  ids: {}
- at: 1799070585.282
  call: 123456789012 us-east-1 cloudcontrol UpdateResource
  params: {TypeName: 'AWS::Lambda::Function', ClientToken: eef6f4018587461e8bf6e785783fd91b, Identifier: refused,
    PatchDocument: '[{"op": "add", "path": "/Environment/Variables", "value": {"MODE": "live"}}, {"op": "add", "path":
      "/Code/ZipFile", "value": "x"}]'}
  ids: {ab9b8325-1ec5-47ba-9b34-69e08cf8ca97: ProgressEvent.RequestToken}
history:
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/AmplifyApp/uncleared 1799069657.604587 baa497}
  format: {N: '1'}
  body: {S: '{"at":1799069657.6045868,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/uncleared.yaml","version":"5f927770c06426357266a6f97fc0c2b0"},"message":"arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25"}'}
  expires: {N: '1806845657'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/AmplifyApp/uncleared 1799069658.655621 c0a582}
  format: {N: '1'}
  body: {S: '{"at":1799069658.6556208,"action":"Updated","generation":2,"cause":{"trigger":"source","name":"manifests/uncleared.yaml","version":"da39dbf537825abba42ac5a59527fd7e"},"message":"arn:aws:amplify:us-east-1:123456789012:app/28d07ea282faaf25","diff":[{"path":"buildSpec","old":"\"marker-swordfish\"","new":"unset"}]}'}
  expires: {N: '1806845658'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/ECSCluster/main 1799069658.837380 8a1030}
  format: {N: '1'}
  body: {S: '{"at":1799069658.83738,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/ecs.yaml","version":"19745c70770c49746b36caa0515b2c9b"},"message":"arn:aws:ecs:us-east-1:123456789012:cluster/main"}'}
  expires: {N: '1806845658'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/ECSService/web 1799069659.885409 f97482}
  format: {N: '1'}
  body: {S: '{"at":1799069659.8854089,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/ecs.yaml","version":"19745c70770c49746b36caa0515b2c9b"},"message":"main/web"}'}
  expires: {N: '1806845659'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/ECSService/web 1799069659.949840 e1bb6d}
  format: {N: '1'}
  body: {S: '{"at":1799069659.94984,"action":"Updated","generation":2,"cause":{"trigger":"source","name":"manifests/ecs.yaml","version":"ad0597db0bf29187d72abf9700d24e33"},"message":"main/web","diff":[{"path":"deploymentConfiguration.maximumPercent","old":"200","new":"150"}]}'}
  expires: {N: '1806845659'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/ECSTaskDefinition/web 1799069658.837562 95201b}
  format: {N: '1'}
  body: {S: '{"at":1799069658.8375618,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/ecs.yaml","version":"19745c70770c49746b36caa0515b2c9b"},"message":"arn:aws:ecs:us-east-1:123456789012:task-definition/web:1"}'}
  expires: {N: '1806845658'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/gone 1799069112.982136 caad11}
  format: {N: '1'}
  body: {S: '{"at":1799069112.9821362,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/gone.yaml","version":"771c10b6c8673e88f05135cdff8a7a2e"},"message":"gone"}'}
  expires: {N: '1806845112'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/gone 1799069354.123089 c2a3e7}
  format: {N: '1'}
  body: {S: "{\"at\":1799069354.1230886,\"action\":\"Repaired\",\"generation\":1,\"cause\":{\"trigger\":\"drift\"\
      },\"message\":\"gone\",\"diff\":[{\"path\":\"environment.variables\",\"old\":\"{\\\"MODE\\\": \\\"marker-swordfish\\\
      \", \\\"ZLONG\\\": \\\"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\u2026\
      \",\"new\":\"{\\\"MODE\\\": \\\"live\\\", \\\"ZLONG\\\": \\\"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\u2026\
      \"}]}"}
  expires: {N: '1806845354'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/gone 1799069654.434363 e17bee}
  format: {N: '1'}
  body: {S: '{"at":1799069654.4343634,"action":"Held","generation":1,"cause":{"trigger":"source","name":"manifests/gone.yaml"},"message":"Not
      deleted, because it holds data. Declare it again to keep it, or run `konverge approve`"}'}
  expires: {N: '1806845654'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/gone 1799069655.488838 6c30db}
  format: {N: '1'}
  body: {S: '{"at":1799069655.488838,"action":"Deleted","generation":1,"cause":{"trigger":"source","name":"manifests/gone.yaml"},"message":"gone"}'}
  expires: {N: '1806845655'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/refused 1799069662.127288 114a62}
  format: {N: '1'}
  body: {S: '{"at":1799069662.1272883,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/refused.yaml","version":"e44f16aa70cb3bcb7b471fb78b7d88f7"},"message":"refused"}'}
  expires: {N: '1806845662'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/refused 1799069783.180991 c4166f}
  format: {N: '1'}
  body: {S: '{"at":1799069783.1809912,"action":"Failed","generation":2,"cause":{"trigger":"source","name":"manifests/refused.yaml","version":"b4e1928a0dd6161c62ba9237ddfd0f2b"},"message":"UPDATE
      failed: InvalidRequest: String measured: {\"MODE\":\"marker-swordfish\"}","diff":[{"path":"environment.variables","old":"{\"MODE\":
      \"marker-swordfish\"}","new":"{\"MODE\": \"live\"}"}]}'}
  expires: {N: '1806845783'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/refused 1799069839.207524 913f46}
  format: {N: '1'}
  body: {S: '{"at":1799069839.2075236,"action":"Failed","generation":2,"cause":{"trigger":"source","name":"manifests/refused.yaml","version":"b4e1928a0dd6161c62ba9237ddfd0f2b"},"message":"UPDATE
      failed: InvalidRequest: String measured: {\"MODE\":\"marker-swordfish\"}","diff":[{"path":"environment.variables","old":"{\"MODE\":
      \"marker-swordfish\"}","new":"{\"MODE\": \"live\"}"}]}'}
  expires: {N: '1806845839'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/refused 1799069937.235456 c3c235}
  format: {N: '1'}
  body: {S: '{"at":1799069937.2354562,"action":"Failed","generation":2,"cause":{"trigger":"source","name":"manifests/refused.yaml","version":"b4e1928a0dd6161c62ba9237ddfd0f2b"},"message":"UPDATE
      failed: InvalidRequest: String measured: {\"MODE\":\"marker-swordfish\"}","diff":[{"path":"environment.variables","old":"{\"MODE\":
      \"marker-swordfish\"}","new":"{\"MODE\": \"live\"}"}]}'}
  expires: {N: '1806845937'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/refused 1799070164.265280 6d367d}
  format: {N: '1'}
  body: {S: '{"at":1799070164.2652798,"action":"Failed","generation":2,"cause":{"trigger":"source","name":"manifests/refused.yaml","version":"b4e1928a0dd6161c62ba9237ddfd0f2b"},"message":"UPDATE
      failed: InvalidRequest: String measured: {\"MODE\":\"marker-swordfish\"}","diff":[{"path":"environment.variables","old":"{\"MODE\":
      \"marker-swordfish\"}","new":"{\"MODE\": \"live\"}"}]}'}
  expires: {N: '1806846164'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/refused 1799070586.295910 8c7228}
  format: {N: '1'}
  body: {S: '{"at":1799070586.29591,"action":"Failed","generation":2,"cause":{"trigger":"source","name":"manifests/refused.yaml","version":"b4e1928a0dd6161c62ba9237ddfd0f2b"},"message":"UPDATE
      failed: InvalidRequest: String measured: {\"MODE\":\"marker-swordfish\"}","diff":[{"path":"environment.variables","old":"{\"MODE\":
      \"marker-swordfish\"}","new":"{\"MODE\": \"live\"}"}]}'}
  expires: {N: '1806846586'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/repaired 1799069111.853913 849907}
  format: {N: '1'}
  body: {S: '{"at":1799069111.853913,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/repaired.yaml","version":"95c65dae9e841875dec469a3e67d3680"},"message":"repaired"}'}
  expires: {N: '1806845111'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/LambdaFunction/repaired 1799069354.365397 87d689}
  format: {N: '1'}
  body: {S: '{"at":1799069354.3653967,"action":"Repaired","generation":1,"cause":{"trigger":"drift"},"message":"repaired","diff":[{"path":"environment.variables","old":"{\"MODE\":
      \"marker-swordfish\"}","new":"{\"MODE\": \"live\"}"}]}'}
  expires: {N: '1806845354'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/SNSTopic/stays 1799069113.008538 bfdc65}
  format: {N: '1'}
  body: {S: '{"at":1799069113.0085375,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/gone.yaml","version":"771c10b6c8673e88f05135cdff8a7a2e"},"message":"arn:aws:sns:us-east-1:123456789012:stays"}'}
  expires: {N: '1806845113'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/SNSTopic/stays 1799069355.447963 faec84}
  format: {N: '1'}
  body: {S: '{"at":1799069355.4479625,"action":"Updated","generation":2,"cause":{"trigger":"source","name":"manifests/gone.yaml","version":"e72cc0aaa63b149e5c5c18d8189dcb24"},"message":"arn:aws:sns:us-east-1:123456789012:stays","diff":[{"path":"displayName","old":"unset","new":"\"edited\""}]}'}
  expires: {N: '1806845355'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/SNSTopic/user 1799069661.076251 5a3d17}
  format: {N: '1'}
  body: {S: '{"at":1799069661.076251,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/user.yaml","version":"cc79d4422f9ec1043fda7f0a5a1b5683"},"message":"arn:aws:sns:us-east-1:123456789012:user"}'}
  expires: {N: '1806845661'}
- pk: {S: default#history}
  sk: {S: default/aws.konfig.io/SageMakerModel/echo 1799069656.549442 4f7983}
  format: {N: '1'}
  body: {S: '{"at":1799069656.5494418,"action":"Created","generation":1,"cause":{"trigger":"source","name":"manifests/echo.yaml","version":"e102ed7c12fc50f99d9090e13351ee27"},"message":"arn:aws:sagemaker:us-east-1:123456789012:model/echo"}'}
  expires: {N: '1806845656'}
telling:
- 0b59d13679ed6a50
- 1af90312d4e6656f
- b179c8b829f16e22
- marker-swordfish
