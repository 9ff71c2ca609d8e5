# Example Prometheus rules for "lifeboat fleet --prometheus" and "lifeboat status --prometheus".
# Keep the group that you collect. After a change: promtool test rules alerts.test.yml
groups:
  - name: lifeboat-fleet
    rules:
      - alert: LifeboatTooFewCopies
        expr: lifeboat_fleet_fresh_copies < lifeboat_fleet_required_copies
        for: 30m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.mirror }} has too few fresh copies ({{ $value }}).'

      # Every other rule falls silent when the figures stop coming.
      - alert: LifeboatFleetUnread
        expr: time() - lifeboat_fleet_read_timestamp_seconds > 3600 or absent(lifeboat_fleet_read_timestamp_seconds)
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: The fleet's folder is not being read.

      - alert: LifeboatFleetEmpty
        expr: lifeboat_fleet_mirrors == 0
        for: 30m
        labels: { severity: critical }
        annotations:
          summary: No machine reports a copy.

      - alert: LifeboatCopyHeld
        expr: lifeboat_fleet_copy_verdict{verdict="held"} == 1
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.machine }} saw what may be a disaster in {{ $labels.mirror }}.'

      - alert: LifeboatCopyDamaged
        expr: lifeboat_fleet_copy_verdict{verdict="damaged"} == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.mirror }} on {{ $labels.machine }} needs repair.'

      - alert: LifeboatCopyUnencrypted
        expr: lifeboat_fleet_copy_encryption{encryption="plain"} == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.mirror }} on {{ $labels.machine }} is on a plain disk.'

      # Drop this one if the laptops are not meant to have confined keys.
      - alert: LifeboatKeyUnconfined
        expr: lifeboat_fleet_copy_key_confined == 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.machine }} syncs {{ $labels.mirror }} with a key that is not confined.'

      - alert: LifeboatNeverReported
        expr: lifeboat_fleet_never_reported == 1
        for: 2d
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.machine }} is authorised, but has never reported.'

      - alert: LifeboatBadReports
        expr: lifeboat_fleet_bad_reports > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The fleet's folder holds {{ $labels.kind }} reports ({{ $value }})."

  - name: lifeboat-machine
    rules:
      # By the timestamp, so that it fires even if the figures are never renewed.
      - alert: LifeboatMirrorStale
        expr: time() - lifeboat_mirror_mirrored_timestamp_seconds > lifeboat_mirror_stale_after_seconds
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.mirror }} is stale.'

      - alert: LifeboatMirrorHeld
        expr: lifeboat_mirror_verdict{verdict="held"} == 1
        labels: { severity: critical }
        annotations:
          summary: The guard is holding {{ $labels.mirror }}.

      - alert: LifeboatMirrorUnsound
        expr: lifeboat_mirror_verdict{verdict=~"unavailable|damaged|incomplete|never-synced"} == 1
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.mirror }} is {{ $labels.verdict }}.'

      - alert: LifeboatReportFailing
        expr: lifeboat_report_failed == 1
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: This machine's reports do not reach the fleet.
