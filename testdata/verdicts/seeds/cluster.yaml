# What the cluster holds while seeds are broken, for the plugins to read. Model-written.
- {apiVersion: v1, kind: Namespace, metadata: {name: baseline, labels: {pod-security.kubernetes.io/enforce: baseline}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: restricted, labels: {pod-security.kubernetes.io/enforce: restricted}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: limited}}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: bounds, namespace: limited}
  spec:
    limits:
    - {type: Container, min: {cpu: 10m}, max: {cpu: 2, memory: 1Gi}, default: {cpu: 500m, memory: 128Mi}, maxLimitRequestRatio: {memory: 4}}
    - {type: Pod, max: {cpu: 3}, min: {memory: 100Mi}}
    - {type: PersistentVolumeClaim, min: {storage: 1Mi}, max: {storage: 5Gi}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 3, preemptionPolicy: Never}
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: sandbox}
  handler: sandbox
  overhead: {podFixed: {cpu: 250m}}
  scheduling: {nodeSelector: {pool: sandbox}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: example.com/disk
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: public, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}
  spec: {controller: example.com/ingress}
