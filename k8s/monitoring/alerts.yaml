apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: tailrace
spec:
  groups:
    - name: tailrace
      rules:
        - alert: TailraceDown
          expr: absent(up{job="tailrace"} == 1)
          for: 2m
          labels:
            severity: critical
          annotations:
            summary: "No Tailrace replica can be scraped"
            description: Check the pods, and that Prometheus has the metrics key and may reach them.
        - alert: TailraceSourceDown
          expr: min by (namespace, source) (tailrace_source_up) == 0
          for: 2m
          labels:
            severity: critical
          annotations:
            summary: "A replica cannot read source {{ $labels.source }}"
            description: The replica's log names the cause. Subscribers wait, and resume by themselves.
        - alert: TailraceCaptureStalled
          expr: max by (namespace, source) (tailrace_capture_stalled) == 1
          for: 2m
          labels:
            severity: critical
          annotations:
            summary: "The capture job of {{ $labels.source }} has stalled"
            description: Check SQL Server Agent and sys.dm_cdc_errors. The transaction log grows until capture runs again.
        - alert: TailraceCaptureBehind
          expr: max by (namespace, source) (tailrace_capture_lag_seconds) > 300
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "Capture of {{ $labels.source }} is {{ $value | humanizeDuration }} behind"
            description: Raise the capture job's maxtrans or maxscans, or lower its polling interval.
        - alert: TailraceSubscriberBehind
          expr: max by (namespace, source) (tailrace_delivery_lag_seconds) > 900
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "A subscriber of {{ $labels.source }} is {{ $value | humanizeDuration }} behind"
            description: Find the consumer that has stopped or is too slow. Other subscribers are not affected.
        - alert: TailracePositionExpiring
          expr: min by (namespace, source) (tailrace_retention_headroom_seconds) < 12 * 3600
          for: 15m
          labels:
            severity: critical
          annotations:
            summary: "Cleanup may overtake a subscriber of {{ $labels.source }} in {{ $value | humanizeDuration }}"
            description: Get the subscriber moving or raise the cleanup job's retention. Afterwards it needs a snapshot.
        - alert: TailraceSubscriptionExpiring
          expr: min by (namespace, source, subscription) (tailrace_subscription_retention_headroom_seconds) < 12 * 3600
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "Cleanup may overtake subscription {{ $labels.subscription }} in {{ $value | humanizeDuration }}"
            description: Start its workers, raise the cleanup job's retention, or delete it if nobody needs it.
        - alert: TailraceArchiveExpiring
          expr: min by (namespace, source, table) (tailrace_archive_retention_headroom_seconds) < 12 * 3600
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "Cleanup may overtake the archive of {{ $labels.table }} in {{ $value | humanizeDuration }}"
            description: The log of the replica that archives says why it is held up. Afterwards the archive has a gap.
        - alert: TailraceStateDown
          expr: min by (namespace) (tailrace_state_up) == 0
          for: 2m
          labels:
            severity: critical
          annotations:
            summary: "A replica cannot use the state database"
            description: Named subscriptions cannot acknowledge or renew their leases. Check the tailrace.state settings.
        - alert: TailraceNearlyFull
          expr: tailrace_subscribers / tailrace_subscribers_limit > 0.8
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.pod }} has {{ $value | humanizePercentage }} of its limit of subscribers"
            description: Add a replica, or raise tailrace.max-subscribers.
