apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: job-ttl
spec:
  policies: [..]
  cases:
  - name: sets a day
    admission:
      object: &job
        apiVersion: batch/v1
        kind: Job
        metadata: {name: report}
        spec:
          template: &template
            spec: {restartPolicy: Never, containers: [{name: report, image: report:1}]}
    expect:
      outcome: mutated
      assert:
      - {path: $.spec.ttlSecondsAfterFinished, equals: 86400}
  - name: keeps a stated time, even zero
    admission:
      object:
        <<: *job
        spec: {ttlSecondsAfterFinished: 0, template: *template}
    expect: {outcome: unchanged}
  - name: skips the Jobs of a CronJob
    admission:
      object:
        <<: *job
        metadata:
          name: report-1
          ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: report, uid: cronjob-uid}]
    expect: {outcome: not-matched}
