# A Prometheus rule file. The chart also installs it as a PrometheusRule.
groups:
  - name: celadon
    rules:
      - alert: CeladonDown
        expr: absent(up{job="celadon"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No celadon replica is up. Requests that match a policy which fails closed are being refused.
      - alert: CeladonComponentFailing
        expr: celadon_component_healthy == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.component }} is failing on {{ $labels.instance }}, so its last good state is in use. /statusz has the cause."
      - alert: CeladonCertificateExpiring
        expr: celadon_certificate_expiry_timestamp_seconds > 0 and celadon_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The serving certificate of {{ $labels.instance }} expires within a week."
      - alert: CeladonRefusingRequests
        expr: sum by (route, reason) (rate(celadon_request_errors_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Requests to /{{ $labels.route }} get no decision: {{ $labels.reason }}."
      - alert: CeladonPolicyErrors
        expr: sum by (route, policy) (rate(celadon_policy_decisions_total{result="error"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The policy {{ $labels.policy }} fails to evaluate, so its failurePolicy decides."
      - alert: CeladonSlow
        expr: histogram_quantile(0.99, sum by (route, le) (rate(celadon_request_duration_seconds_bucket[5m]))) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "More than 1% of requests to /{{ $labels.route }} take over 250 ms."
      - alert: CeladonPolicyUnbound
        expr: max by (route, policy) (celadon_policy_unbound) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The policy {{ $labels.policy }} has no binding, so it is not enforced."
      - alert: CeladonExceptionExpiring
        expr: 0 < min by (exception) (celadon_exception_expiry_timestamp_seconds) - time() < 7 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The exception {{ $labels.exception }} expires within a week. What relies on it will then be refused."
      - alert: CeladonPoliciesNotEnforced
        expr: max by (config_map) (celadon_policy_config_maps{state="not_enforced"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A replica enforces none of the policies in the ConfigMap {{ $labels.config_map }}. Its Events have the cause."
      - alert: CeladonLogLinesDropped
        expr: increase(celadon_log_lines_dropped_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has dropped log lines, because nothing read them in time."
