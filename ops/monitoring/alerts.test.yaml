# promtool test rules ops/monitoring/alerts.test.yaml
rule_files: [alerts.yaml]

tests:
  - name: the last of two APIs goes
    interval: 1m
    input_series:
      - {series: 'tiltgrid_jobs{status="queued", instance="a"}', values: 0x5 stale}
      - {series: 'tiltgrid_jobs{status="queued", instance="b"}', values: 0x15 stale}
    alert_rule_test:
      - {alertname: TiltgridDown, eval_time: 14m}
      - alertname: TiltgridDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No API gives metrics. Either none runs, or Postgres is away.

  - name: quick jobs that no scrape sees running, and then none at all
    interval: 1m
    input_series:
      - {series: 'tiltgrid_jobs{status="queued"}', values: 3x60}
      - {series: 'tiltgrid_jobs{status="running"}', values: 0x40 1x20}
      - {series: 'tiltgrid_ended_jobs{status="succeeded"}', values: 0+1x20 20x40}
    alert_rule_test:
      - {alertname: TiltgridNoWorkers, eval_time: 20m}
      - alertname: TiltgridNoWorkers
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Jobs wait, and none runs or ends. Run `tiltgrid doctor`.
      - {alertname: TiltgridNoWorkers, eval_time: 55m}

  - name: a short outage, and then a long one
    interval: 1m
    input_series:
      - {series: 'tiltgrid_delays_total{code="unavailable"}', values: 1 9x29 9+5x30}
    alert_rule_test:
      - {alertname: TiltgridJobsSetBack, eval_time: 12m}
      - alertname: TiltgridJobsSetBack
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: critical, code: unavailable}
            exp_annotations:
              summary: Jobs keep going back to the queue with unavailable. See /readyz.

  - name: a job waits on and on
    interval: 1m
    input_series:
      - {series: 'tiltgrid_oldest_job_seconds{status="queued"}', values: 0+60x260}
    alert_rule_test:
      - {alertname: TiltgridBacklog, eval_time: 230m}
      - alertname: TiltgridBacklog
        eval_time: 250m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A job has waited for over four hours. Add workers.

  - name: one job in six fails as two APIs tell it, and then every second
    interval: 1m
    input_series:
      - {series: 'tiltgrid_failures_total{code="crashed", instance="a"}', values: 0+1x60 65+5x60}
      - {series: 'tiltgrid_failures_total{code="crashed", instance="b"}', values: 0+1x60 65+5x60}
      - {series: 'tiltgrid_stage_seconds_count{stage="store"}', values: 0+5x120}
    alert_rule_test:
      - {alertname: TiltgridManyFailures, eval_time: 55m}
      - &failures
        alertname: TiltgridManyFailures
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A fifth or more of the last half hour's jobs failed.

  - name: no job has ever succeeded
    interval: 1m
    input_series:
      - {series: 'tiltgrid_failures_total{code="crashed"}', values: 0+1x120}
    alert_rule_test: [*failures]

  - name: approvals fall from a half to a tenth
    interval: 5m
    input_series:
      - {series: 'tiltgrid_documents_total{decision="approved"}', values: 0+5x288 1441+1x300}
      - {series: 'tiltgrid_documents_total{decision="review"}', values: 0+5x288 1449+9x300}
      - {series: tiltgrid_approved_share, values: 0.5x590}
    alert_rule_test:
      - {alertname: TiltgridFewApprovals, eval_time: 24h}
      - alertname: TiltgridFewApprovals
        eval_time: 48h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Under half the usual share of bills was approved without review in the last day.

  - name: a page waits for 1 s, and then for 10 s
    interval: 1m
    input_series:
      - {series: 'nv_inference_request_success{model="grid_cnn"}', values: 0+1x60}
      - series: 'nv_inference_queue_duration_us{model="grid_cnn"}'
        values: 0+1000000x30 40000000+10000000x29
    alert_rule_test:
      - {alertname: TiltgridTritonOverloaded, eval_time: 30m}
      - alertname: TiltgridTritonOverloaded
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, model: grid_cnn}
            exp_annotations:
              summary: Pages wait over 5 s for grid_cnn. Add instances or replicas.
