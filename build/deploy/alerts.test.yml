# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 5m

tests:
  - name: nothing fires while all is well
    interval: 5m
    input_series:
      - { series: lifeboat_fleet_read_timestamp_seconds, values: 0+300x600 }
      - { series: lifeboat_fleet_mirrors, values: 1x600 }
      - { series: 'lifeboat_fleet_fresh_copies{mirror="film"}', values: 2x600 }
      - { series: 'lifeboat_fleet_required_copies{mirror="film"}', values: 2x600 }
      - { series: 'lifeboat_fleet_copy_verdict{machine="ann",verdict="fresh"}', values: 1x600 }
      - { series: 'lifeboat_fleet_copy_verdict{machine="ann",verdict="held"}', values: 0x600 }
      - { series: 'lifeboat_fleet_copy_verdict{machine="ann",verdict="damaged"}', values: 0x600 }
      - { series: 'lifeboat_fleet_copy_encryption{machine="ann",encryption="plain"}', values: 0x600 }
      - { series: 'lifeboat_fleet_bad_reports{kind="corrupt"}', values: 0x600 }
      - { series: 'lifeboat_mirror_mirrored_timestamp_seconds{mirror="film"}', values: 0+300x600 }
      - { series: 'lifeboat_mirror_stale_after_seconds{mirror="film"}', values: 7200x600 }
      - { series: 'lifeboat_mirror_verdict{mirror="film",verdict="fresh"}', values: 1x600 }
      - { series: 'lifeboat_mirror_verdict{mirror="film",verdict="held"}', values: 0x600 }
      - { series: 'lifeboat_mirror_verdict{mirror="film",verdict="damaged"}', values: 0x600 }
      - { series: lifeboat_report_failed, values: 0x600 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS[50h])', eval_time: 50h, exp_samples: [] }

  - name: each trouble fires its alert, and a hold does so at once
    interval: 5m
    input_series:
      - { series: lifeboat_fleet_read_timestamp_seconds, values: 0x600 }
      - { series: lifeboat_fleet_mirrors, values: 0x600 }
      - { series: 'lifeboat_fleet_fresh_copies{mirror="film"}', values: 1x600 }
      - { series: 'lifeboat_fleet_required_copies{mirror="film"}', values: 2x600 }
      - { series: 'lifeboat_fleet_copy_verdict{machine="ann",verdict="held"}', values: 1x600 }
      - { series: 'lifeboat_fleet_copy_verdict{machine="bob",verdict="damaged"}', values: 1x600 }
      - { series: 'lifeboat_fleet_copy_encryption{machine="ann",encryption="plain"}', values: 1x600 }
      - { series: 'lifeboat_fleet_never_reported{machine="cy"}', values: 1x600 }
      - { series: 'lifeboat_fleet_bad_reports{kind="corrupt"}', values: 1x600 }
      - { series: 'lifeboat_mirror_mirrored_timestamp_seconds{mirror="film"}', values: 0x600 }
      - { series: 'lifeboat_mirror_stale_after_seconds{mirror="film"}', values: 7200x600 }
      - { series: 'lifeboat_mirror_verdict{mirror="film",verdict="held"}', values: 1x600 }
      - { series: 'lifeboat_mirror_verdict{mirror="sound",verdict="damaged"}', values: 1x600 }
      - { series: lifeboat_report_failed, values: 1x600 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="LifeboatCopyHeld"}', value: 1 }
          - { labels: '{alertname="LifeboatMirrorHeld"}', value: 1 }
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 49h
        exp_samples: [{ labels: '{}', value: 12 }]
    alert_rule_test:
      - alertname: LifeboatTooFewCopies
        eval_time: 35m
        exp_alerts:
          - exp_labels: { mirror: film, severity: critical }
            exp_annotations: { summary: film has too few fresh copies (1). }

  - name: no figures at all is a trouble too
    alert_rule_test:
      - alertname: LifeboatFleetUnread
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: The fleet's folder is not being read. }
