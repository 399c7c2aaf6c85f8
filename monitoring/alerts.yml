# Prometheus alert rules for the meters of io.counters. docs/alerts.md says how to load them, and what to do about each.
groups:
  - name: counters
    rules:
      # A series is born with its first call, and a restart can bring it back at the same count, so increase() would
      # miss both. The calls' total time differs from what was last seen in every such case.
      - alert: CountersOutcomeUnknown
        expr: |
          last_over_time(counters_calls_seconds_sum{outcome="unknown"}[15m])
          unless
            last_over_time(counters_calls_seconds_sum{outcome="unknown"}[15m])
            == last_over_time(counters_calls_seconds_sum{outcome="unknown"}[1d] offset 15m)
        labels:
          severity: warning
        annotations:
          summary: A write in {{ $labels.namespace }} may or may not have been applied.
          runbook: docs/alerts.md#countersoutcomeunknown

      # The window bridges a state that alternates. It is shorter than "for", so one short outage stays quiet.
      - alert: CountersStoreLost
        expr: max_over_time(counters_connection_state{state="disconnected"}[2m]) == 1
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: A client of {{ $labels.namespace }} has lost its store, or keeps losing it.
          runbook: docs/alerts.md#countersstorelost

      # By operation, so that reads which succeed do not hide writes which fail.
      - alert: CountersCallsFailing
        expr: |
          sum without (name, outcome) (rate(counters_calls_seconds_count{outcome=~"unavailable|unknown|rejected"}[5m]))
          / sum without (name, outcome) (rate(counters_calls_seconds_count[5m]))
          > 0.05
        for: 6m
        labels:
          severity: critical
        annotations:
          summary: Of the calls of {{ $labels.operation }} in {{ $labels.namespace }}, {{ $value | humanizePercentage }} fail.
          runbook: docs/alerts.md#counterscallsfailing

      # Calls on a whole namespace, such as listings, may rightly be slow.
      - alert: CountersCallsSlow
        expr: |
          sum without (name, outcome, operation) (rate(counters_calls_seconds_sum{primitive!="namespace"}[5m]))
          / sum without (name, outcome, operation) (rate(counters_calls_seconds_count{primitive!="namespace"}[5m]))
          > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Calls in {{ $labels.namespace }} take {{ $value | humanizeDuration }} on average.
          runbook: docs/alerts.md#counterscallsslow

      - alert: CountersQueueNearlyFull
        expr: avg_over_time(counters_queue_depth[2m]) / counters_queue_capacity > 0.8
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: The queue of a client of {{ $labels.namespace }} is {{ $value | humanizePercentage }} full.
          runbook: docs/alerts.md#countersqueuenearlyfull

      # The timer of waits would not do: it hears only of those that end.
      - alert: CountersLongWait
        expr: counters_latch_longest_wait_seconds > 3600
        labels:
          severity: warning
        annotations:
          summary: A wait on a latch in {{ $labels.namespace }} has lasted {{ $value | humanizeDuration }}.
          runbook: docs/alerts.md#counterslongwait

      # A client reports NaN until it has lived for an interval, so this takes the latest step that any has reported. If
      # none has, it counts from when clean-up was first seen to be on. With clean-up off there is no interval.
      - alert: CountersCleanUpStalled
        expr: |
          time() - (
            max by (job, site, store, namespace) (max_over_time(counters_cleanup_last_step_seconds[1d])) > 0
            or
            min by (job, site, store, namespace) (min_over_time(timestamp(counters_cleanup_interval_seconds)[1d:10m]))
          )
          > 600 + 5 * max by (job, site, store, namespace) (max_over_time(counters_cleanup_interval_seconds[10m]))
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Nothing is cleaning up {{ $labels.namespace }}.
          runbook: docs/alerts.md#counterscleanupstalled

      # The counter starts at 0, an interval before it can rise. A record is met once a pass, which can take days.
      - alert: CountersDamagedRecords
        expr: increase(counters_cleanup_damaged_total[1d]) > 0
        labels:
          severity: warning
        annotations:
          summary: Clean-up passed over a damaged record in {{ $labels.namespace }}.
          runbook: docs/alerts.md#countersdamagedrecords
