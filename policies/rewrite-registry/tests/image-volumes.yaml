apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: rewrite-registry-image-volumes
spec:
  policies: [..]
  kubeVersion: "1.35"
  cases:
  - name: rewrites a volume that has a container's name
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers: [{name: app, image: registry.k8s.io/pause:3.10}]
          volumes: [{name: scratch, emptyDir: {}}, {name: app, image: {reference: "quay.io/acme/model:1"}}]
    expect:
      outcome: mutated
      assert:
      - {path: "$.spec.volumes[1].image.reference", equals: "registry.example.com/quay/acme/model:1"}
      - {path: "$.spec.containers[0].image", equals: "registry.k8s.io/pause:3.10"}
