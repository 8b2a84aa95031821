apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: limit-replicas
spec:
  policies: [..]
  cases:
  - name: allows the limit itself
    admission:
      object: &deployment
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: &spec
          replicas: 50
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: app:1}]}
    expect: {outcome: unchanged}
  - name: refuses one more
    admission:
      object: {<<: *deployment, spec: {<<: *spec, replicas: 51}}
    expect: {outcome: denied, message: at most 50 replicas}
  - name: refuses kubectl scale
    admission:
      subResource: scale
      oldObject: *deployment
      object: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: web}, spec: {replicas: 51}}
    expect: {outcome: denied, message: at most 50 replicas}
  - name: allows scaling to zero, where a Scale has no replicas field
    admission:
      subResource: scale
      oldObject: *deployment
      object: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: web}, spec: {replicas: 0}}
    expect: {outcome: unchanged}
  - name: lets a larger workload shrink
    admission:
      oldObject: {<<: *deployment, spec: {<<: *spec, replicas: 80}}
      object: {<<: *deployment, spec: {<<: *spec, replicas: 70}}
    expect: {outcome: unchanged}
