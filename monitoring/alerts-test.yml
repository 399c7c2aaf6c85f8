# Run with: promtool test rules alerts-test.yml
# "AxN" is A, N + 1 times, and "_xN" is N missing samples. A check with no exp_alerts expects none.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: the first unknown outcome, whose series is born at 1
    interval: 1m
    input_series:
      - series: &unknown counters_calls_seconds_sum{namespace="shop", outcome="unknown"}
        values: _x30 9.95x40
    alert_rule_test:
      - {alertname: CountersOutcomeUnknown, eval_time: 29m}
      - alertname: CountersOutcomeUnknown
        eval_time: 30m
        exp_alerts: &outcome-unknown
          - exp_labels: {severity: warning, namespace: shop, outcome: unknown}
            exp_annotations:
              summary: A write in shop may or may not have been applied.
              runbook: docs/alerts.md#countersoutcomeunknown
      - {alertname: CountersOutcomeUnknown, eval_time: 46m}

  - name: a later unknown outcome, and the first after a restart
    interval: 1m
    input_series:
      - {series: *unknown, values: 9.95x29 19.9x29 stale _x29 9.96x29 stale 9.97x9}
    alert_rule_test:
      - {alertname: CountersOutcomeUnknown, eval_time: 29m}
      - {alertname: CountersOutcomeUnknown, eval_time: 31m, exp_alerts: *outcome-unknown}
      - {alertname: CountersOutcomeUnknown, eval_time: 65m}
      - {alertname: CountersOutcomeUnknown, eval_time: 91m, exp_alerts: *outcome-unknown}
      - {alertname: CountersOutcomeUnknown, eval_time: 119m}
      - {alertname: CountersOutcomeUnknown, eval_time: 122m, exp_alerts: *outcome-unknown}

  - name: an unknown outcome just before its process dies
    interval: 1m
    input_series:
      - {series: *unknown, values: _x30 9.95 stale}
    alert_rule_test:
      - {alertname: CountersOutcomeUnknown, eval_time: 40m, exp_alerts: *outcome-unknown}

  - name: an old unknown outcome after failed scrapes, and other outcomes
    interval: 1m
    input_series:
      - {series: *unknown, values: 9.95x29 stale _x29 9.95x9}
      - series: counters_calls_seconds_sum{namespace="shop", outcome="success"}
        values: 0+1x70
    alert_rule_test:
      - {alertname: CountersOutcomeUnknown, eval_time: 62m}

  - name: one of two clients loses the store, and finds it again
    interval: 15s
    input_series:
      - series: &disconnected counters_connection_state{namespace="shop", instance="a", state="disconnected"}
        values: 0x3 1x19 0x19
      - series: counters_connection_state{namespace="shop", instance="b", state="disconnected"}
        values: 0x43
      - series: counters_connection_state{namespace="shop", instance="b", state="connected"}
        values: 1x43
    alert_rule_test:
      - alertname: CountersStoreLost
        eval_time: 4m
        exp_alerts: &store-lost
          - exp_labels: {severity: critical, namespace: shop, instance: a, state: disconnected}
            exp_annotations:
              summary: A client of shop has lost its store, or keeps losing it.
              runbook: docs/alerts.md#countersstorelost
      - {alertname: CountersStoreLost, eval_time: 9m}

  - name: a state that alternates
    interval: 15s
    input_series:
      - {series: *disconnected, values: 0 1 0 0 0 0 1 0 0 0 0 1 0 0 0 1 0 0 0 0 0}
    alert_rule_test:
      - {alertname: CountersStoreLost, eval_time: 5m, exp_alerts: *store-lost}

  - name: an outage of half a minute
    interval: 15s
    input_series:
      - {series: *disconnected, values: 0x3 1 1 0x19}
    alert_rule_test:
      - {alertname: CountersStoreLost, eval_time: 3m}
      - {alertname: CountersStoreLost, eval_time: 4m}

  - name: a full store rejects the few writes, and answers the many reads
    interval: 1m
    input_series:
      - series: &failed counters_calls_seconds_count{namespace="shop", operation="add", outcome="rejected"}
        values: _x5 1+10x20
      - series: &succeeded counters_calls_seconds_count{namespace="shop", operation="add", outcome="success"}
        values: 0+10x4 40x20
      - series: counters_calls_seconds_count{namespace="shop", operation="get", outcome="success"}
        values: 0+9000x25
    alert_rule_test:
      - alertname: CountersCallsFailing
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, operation: add}
            exp_annotations:
              summary: Of the calls of add in shop, 100% fail.
              runbook: docs/alerts.md#counterscallsfailing

  - name: one burst of failures, then a few, beside many refusals
    interval: 1m
    input_series:
      - {series: *failed, values: 1x4 900+1x20}
      - {series: *succeeded, values: 0+100x25}
      - series: counters_calls_seconds_count{namespace="shop", operation="add", outcome="refused"}
        values: 0+100x25
    alert_rule_test:
      - {alertname: CountersCallsFailing, eval_time: 9m}
      - {alertname: CountersCallsFailing, eval_time: 25m}

  - name: slow calls, beside quick ones, slow listings and an idle client
    interval: 1m
    input_series:
      - {series: 'counters_calls_seconds_sum{namespace="shop", primitive="latch"}', values: 0+120x15}
      - {series: 'counters_calls_seconds_count{namespace="shop", primitive="latch"}', values: 0+60x15}
      - {series: 'counters_calls_seconds_sum{namespace="quick", primitive="latch"}', values: 0+120x15}
      - {series: 'counters_calls_seconds_count{namespace="quick", primitive="latch"}', values: 0+6000x15}
      - {series: 'counters_calls_seconds_sum{namespace="quick", primitive="namespace"}', values: 0+120x15}
      - {series: 'counters_calls_seconds_count{namespace="quick", primitive="namespace"}', values: 0+60x15}
      - {series: 'counters_calls_seconds_sum{namespace="idle", primitive="latch"}', values: 9x15}
      - {series: 'counters_calls_seconds_count{namespace="idle", primitive="latch"}', values: 1x15}
    alert_rule_test:
      - {alertname: CountersCallsSlow, eval_time: 9m}
      - alertname: CountersCallsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, primitive: latch}
            exp_annotations:
              summary: Calls in shop take 2s on average.
              runbook: docs/alerts.md#counterscallsslow

  - name: a full queue, beside a burst and a client with a higher cap
    interval: 1m
    input_series:
      - {series: 'counters_queue_depth{namespace="shop", instance="a"}', values: 900x10}
      - {series: 'counters_queue_capacity{namespace="shop", instance="a"}', values: 1000x10}
      - {series: 'counters_queue_depth{namespace="shop", instance="b"}', values: 0x3 1000 1000 0x5}
      - {series: 'counters_queue_capacity{namespace="shop", instance="b"}', values: 1000x10}
      - {series: 'counters_queue_depth{namespace="shop", instance="c"}', values: 900x10}
      - {series: 'counters_queue_capacity{namespace="shop", instance="c"}', values: 16384x10}
    alert_rule_test:
      - {alertname: CountersQueueNearlyFull, eval_time: 2m}
      - alertname: CountersQueueNearlyFull
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, instance: a}
            exp_annotations:
              summary: The queue of a client of shop is 90% full.
              runbook: docs/alerts.md#countersqueuenearlyfull

  - name: a wait that ends after 70 minutes
    interval: 1m
    input_series:
      - {series: 'counters_latch_longest_wait_seconds{namespace="shop"}', values: 0+60x70 0x5}
    alert_rule_test:
      - {alertname: CountersLongWait, eval_time: 59m}
      - alertname: CountersLongWait
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop}
            exp_annotations:
              summary: A wait on a latch in shop has lasted 1h 1m 0s.
              runbook: docs/alerts.md#counterslongwait
      - {alertname: CountersLongWait, eval_time: 71m}

  - name: clean-up stops at one site, and then goes on
    interval: 1m
    input_series:
      - series: &step counters_cleanup_last_step_seconds{namespace="shop", site="east", instance="a"}
        values: NaN 60+60x9 600x109 7260+60x9
      - series: &interval counters_cleanup_interval_seconds{namespace="shop", site="east", instance="a"}
        values: 600x180
      - {series: 'counters_cleanup_last_step_seconds{namespace="shop", site="west"}', values: 1+60x180}
      - {series: 'counters_cleanup_interval_seconds{namespace="shop", site="west"}', values: 600x180}
    alert_rule_test:
      - {alertname: CountersCleanUpStalled, eval_time: 95m}
      - alertname: CountersCleanUpStalled
        eval_time: 105m
        exp_alerts: &stalled
          - exp_labels: {severity: warning, namespace: shop, site: east}
            exp_annotations:
              summary: Nothing is cleaning up shop.
              runbook: docs/alerts.md#counterscleanupstalled
      - {alertname: CountersCleanUpStalled, eval_time: 122m}

  - name: no client has ever lived long enough to clean
    interval: 10m
    input_series:
      - {series: *step, values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
      - {series: *interval, values: 600x10}
    alert_rule_test:
      - {alertname: CountersCleanUpStalled, eval_time: 80m}
      - {alertname: CountersCleanUpStalled, eval_time: 100m, exp_alerts: *stalled}

  - name: clients stop living long enough to clean
    interval: 10m
    input_series:
      - {series: *step, values: 1 600 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
      - {series: *interval, values: 600x12}
    alert_rule_test:
      - {alertname: CountersCleanUpStalled, eval_time: 95m}
      - {alertname: CountersCleanUpStalled, eval_time: 105m, exp_alerts: *stalled}

  - name: one client cleans, while one is cut off and one is new
    interval: 10m
    input_series:
      - {series: *step, values: 1+600x12}
      - {series: *interval, values: 600x12}
      - {series: 'counters_cleanup_last_step_seconds{namespace="shop", site="east", instance="b"}', values: 1x12}
      - {series: 'counters_cleanup_last_step_seconds{namespace="shop", site="east", instance="c"}', values: _x12 NaN}
    alert_rule_test:
      - {alertname: CountersCleanUpStalled, eval_time: 120m}

  - name: an interval of six hours has not passed yet
    interval: 10m
    input_series:
      - {series: *step, values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
      - {series: *interval, values: 21600x12}
    alert_rule_test:
      - {alertname: CountersCleanUpStalled, eval_time: 120m}

  - name: clean-up is turned off
    interval: 10m
    input_series:
      - {series: *step, values: 1 600 stale}
      - {series: *interval, values: 600 600 stale}
    alert_rule_test:
      - {alertname: CountersCleanUpStalled, eval_time: 120m}

  - name: a damaged record stays reported for a day, also through a restart
    interval: 1h
    input_series:
      - {series: 'counters_cleanup_damaged_total{namespace="shop"}', values: 0 0 1 1 0x24}
    alert_rule_test:
      - {alertname: CountersDamagedRecords, eval_time: 1h}
      - alertname: CountersDamagedRecords
        eval_time: 20h
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop}
            exp_annotations:
              summary: Clean-up passed over a damaged record in shop.
              runbook: docs/alerts.md#countersdamagedrecords
      - {alertname: CountersDamagedRecords, eval_time: 27h}
