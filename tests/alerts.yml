# For `promtool test rules`. The node "sick" sets off each alert, and "well" none.
rule_files: [../deploy/prometheus-alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="gameserv", instance="well"}', values: 1x35 0 1x9}
      - {series: 'up{job="gameserv", instance="sick"}', values: 0x45}
      - {series: 'up{job="another", instance="well"}', values: 0x45}
      - {series: 'gameserv_store_healthy{instance="well"}', values: 1x35 0 1x9}
      - {series: 'gameserv_store_healthy{instance="sick"}', values: 0x45}
      - {series: 'gameserv_relay_healthy{instance="well"}', values: 1x35 0 1x9}
      - {series: 'gameserv_relay_healthy{instance="sick"}', values: 0x45}
      - {series: 'gameserv_store_low{instance="well"}', values: 0x45}
      - {series: 'gameserv_store_low{instance="sick"}', values: 1x45}
      - {series: 'gameserv_disk_free_bytes{instance="well"}', values: 2000-1x45}
      - {series: 'gameserv_disk_free_bytes{instance="sick"}', values: 1000-1x45}
      - {series: 'gameserv_move_seconds_bucket{instance="well", le="0.25"}', values: 0+995x45}
      - {series: 'gameserv_move_seconds_bucket{instance="sick", le="0.25"}', values: 0+980x45}
      - {series: 'gameserv_move_seconds_bucket{instance="well", le="1"}', values: 0+1000x45}
      - {series: 'gameserv_move_seconds_bucket{instance="sick", le="1"}', values: 0+1000x45}
      - {series: 'gameserv_move_seconds_bucket{instance="well", le="+Inf"}', values: 0+1000x45}
      - {series: 'gameserv_move_seconds_bucket{instance="sick", le="+Inf"}', values: 0+1000x45}
      - {series: 'gameserv_reactor_lag_seconds_bucket{instance="well", le="0.1"}', values: 0+57x45}
      - {series: 'gameserv_reactor_lag_seconds_bucket{instance="sick", le="0.1"}', values: 0+50x45}
      - {series: 'gameserv_reactor_lag_seconds_bucket{instance="well", le="1"}', values: 0+60x45}
      - {series: 'gameserv_reactor_lag_seconds_bucket{instance="sick", le="1"}', values: 0+60x45}
      - {series: 'gameserv_reactor_lag_seconds_bucket{instance="well", le="+Inf"}', values: 0+60x45}
      - {series: 'gameserv_reactor_lag_seconds_bucket{instance="sick", le="+Inf"}', values: 0+60x45}
      - {series: 'gameserv_faults_total{instance="well", game="go"}', values: 0 1x44}
      - {series: 'gameserv_faults_total{instance="sick", game="go"}', values: 0x30 1x14}
      - {series: 'gameserv_over_share_total{instance="well"}', values: 0+30x45}
      - {series: 'gameserv_over_share_total{instance="sick"}', values: 0+120x45}
      - {series: 'gameserv_deliveries_total{instance="well", channel="push"}', values: 0+9x45}
      - {series: 'gameserv_deliveries_total{instance="sick", channel="push"}', values: 0x45}
      - {series: 'gameserv_failed_deliveries_total{instance="well", channel="push"}', values: 0+1x45}
      - {series: 'gameserv_failed_deliveries_total{instance="sick", channel="push"}', values: 0+1x45}
    promql_expr_test:
      # At this minute "well" is down too, but has not been for long enough.
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 36m
        exp_samples:
          - {labels: '{alertname="GameservDown", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservStoreFailing", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservRelayFailing", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservStoreNearlyFull", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservDiskFillingUp", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservSlowMoves", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservOverloaded", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservGameFaults", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservDeliveriesFailing", instance="sick"}', value: 1}
          - {labels: '{alertname="GameservHeavyAddress", instance="sick"}', value: 1}
