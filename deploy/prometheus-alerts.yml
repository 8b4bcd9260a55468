# Alert rules for Prometheus. They expect the scrape job to be named gameserv.
groups:
  - name: gameserv
    rules:
      - alert: GameservDown
        expr: up{job="gameserv"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
      - alert: GameservStoreFailing
        expr: gameserv_store_healthy == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot store moves"
      - alert: GameservRelayFailing
        expr: gameserv_relay_healthy == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, and so the other nodes"
      - alert: GameservStoreNearlyFull
        expr: gameserv_store_low == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "New rooms are refused for lack of space"
      - alert: GameservDiskFillingUp
        expr: predict_linear(gameserv_disk_free_bytes[6h], 86400) < 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "At this rate the disk is full within a day"
      - alert: GameservSlowMoves
        expr: histogram_quantile(0.99, rate(gameserv_move_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One move in a hundred takes over 250 ms to store"
      - alert: GameservOverloaded
        expr: histogram_quantile(0.9, rate(gameserv_reactor_lag_seconds_bucket[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is too busy to answer in time"
      - alert: GameservGameFaults
        expr: increase(gameserv_faults_total[15m]) > 0
        for: 0m
        labels: {severity: warning}
        annotations:
          summary: "The game {{ $labels.game }} has failed; see the log"
      - alert: GameservDeliveriesFailing
        expr: >
          rate(gameserv_failed_deliveries_total[30m]) > rate(gameserv_deliveries_total[30m])
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Most attempts to deliver a {{ $labels.channel }} fail; see the log"
      - alert: GameservHeavyAddress
        expr: rate(gameserv_over_share_total[5m]) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "An address keeps asking for more than its share; see /admin"
