apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  labels: {app.kubernetes.io/component: worker}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: main
          image: tiltgrid-service
          args: [tiltgrid, worker]
          env:
            - {name: TILTGRID_WORKERS, value: "2"}
            - {name: TILTGRID_DRAIN_SECONDS, value: "40"}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 7Gi}  # Above twice TILTGRID_JOB_MEMORY_MB, so that only a job fails.
          # It needs no liveness probe: a worker that idles while messages wait exits by itself.
          startupProbe:
            exec: {command: [tiltgrid, probe]}
            periodSeconds: 10
            timeoutSeconds: 40
            failureThreshold: 360
---
# ../monitoring/adapter.yaml gives Kubernetes this metric.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  minReplicas: 1
  maxReplicas: 10
  metrics:
    - type: External
      external:
        metric: {name: tiltgrid_unfinished_jobs}
        target: {type: AverageValue, averageValue: "50"}
