apiVersion: v2
name: celadon
description: Runs MutatingAdmissionPolicy and ValidatingAdmissionPolicy YAML as admission webhooks
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
