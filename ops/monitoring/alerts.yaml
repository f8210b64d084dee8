# Every API process gives the same figures, so each rule takes their max before it sums.
groups:
  - name: tiltgrid
    rules:
      - alert: TiltgridDown
        expr: absent(tiltgrid_jobs)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No API gives metrics. Either none runs, or Postgres is away.

      - alert: TiltgridNoWorkers
        expr: >
          max(tiltgrid_jobs{status="queued"}) > 0
          and max(tiltgrid_jobs{status="running"}) == 0
          unless max(changes(tiltgrid_ended_jobs[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jobs wait, and none runs or ends. Run `tiltgrid doctor`.

      - alert: TiltgridJobsSetBack
        expr: max by (code) (increase(tiltgrid_delays_total[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Jobs keep going back to the queue with {{ $labels.code }}. See /readyz.

      - alert: TiltgridBacklog
        expr: max(tiltgrid_oldest_job_seconds{status="queued"}) > 4 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A job has waited for over four hours. Add workers.

      - alert: TiltgridManyFailures
        expr: >
          sum(max by (code) (increase(tiltgrid_failures_total[30m]))) > 5
          unless sum(max by (code) (increase(tiltgrid_failures_total[30m])))
            < 0.25 * max(increase(tiltgrid_stage_seconds_count{stage="store"}[30m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A fifth or more of the last half hour's jobs failed.

      - alert: TiltgridFewApprovals
        expr: >
          max(increase(tiltgrid_documents_total{decision="approved"}[1d]))
            / (sum(max by (decision) (increase(tiltgrid_documents_total[1d]))) > 100)
            < 0.5 * max(tiltgrid_approved_share)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Under half the usual share of bills was approved without review in the last day.

      - alert: TiltgridTritonOverloaded
        expr: >
          sum by (model) (rate(nv_inference_queue_duration_us[5m]))
            / sum by (model) (rate(nv_inference_request_success[5m])) > 5e6
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Pages wait over 5 s for {{ $labels.model }}. Add instances or replicas.
