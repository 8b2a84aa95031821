apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: spread-across-zones
spec:
  policies: [..]
  cases:
  - name: spreads by the Deployment's own selector
    admission:
      object: &deployment
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: app:1}]}
    expect:
      outcome: mutated
      assert:
      - path: $.spec.template.spec.topologySpreadConstraints
        equals:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: web}}
  - name: leaves stated constraints
    admission:
      object:
        <<: *deployment
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              topologySpreadConstraints:
              - {maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}
              containers: [{name: app, image: app:1}]
    expect: {outcome: not-matched}
