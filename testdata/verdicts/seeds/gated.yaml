# Valid objects with the fields that a release after 1.34 keeps. Model-written.
- apiVersion: v1
  kind: Pod
  metadata: {name: gated}
  spec:
    hostnameOverride: web.example.com
    securityContext: {seLinuxChangePolicy: Recursive}
    initContainers:
    - name: setup
      image: setup:1
      restartPolicy: Never
      restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0]}}]
    containers:
    - name: app
      image: app:1
      restartPolicy: OnFailure
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42, 43]}}]
      env: [{name: MODE, valueFrom: {fileKeyRef: {volumeName: scratch, path: app.env, key: MODE}}}]
      volumeMounts: [{name: model, mountPath: /model, subPath: weights}]
    volumes:
    - {name: scratch, emptyDir: {}}
    - {name: model, image: {reference: model:1, pullPolicy: Always}}
    - name: trust
      projected:
        sources:
        - clusterTrustBundle: {name: roots, path: roots.pem}
        - clusterTrustBundle: {signerName: example.com/a, labelSelector: {matchLabels: {live: "true"}}, path: more.pem}
        - podCertificate: {signerName: example.com/a, keyType: ED25519, keyPath: key.pem, maxExpirationSeconds: 3601}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: gated}
  spec:
    selector: {matchLabels: {app: db}}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 50%}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db:1}]}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: gated}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 1
    maxReplicas: 3
    metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: 3Mi}}}]
    behavior: {scaleUp: {tolerance: 50m}}
