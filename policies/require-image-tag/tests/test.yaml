apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: require-image-tag
spec:
  policies: [..]
  cases:
  - name: allows tags and digests
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
          - {name: tag, image: localhost:5000/app:1.2}
          - {name: digest, image: app:latest@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08}
    expect: {outcome: unchanged}
  - name: refuses latest, and a port that looks like a tag
    admission:
      object: &floating
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          initContainers: [{name: setup, image: localhost:5000/setup}]
          containers: [{name: app, image: app:latest}]
    expect:
      outcome: denied
      message: "pin these images to a version: app:latest, localhost:5000/setup"
  - name: lets an older Pod be relabelled
    admission:
      oldObject: *floating
      object:
        <<: *floating
        metadata: {name: web, labels: {reviewed: "true"}}
    expect: {outcome: unchanged}
