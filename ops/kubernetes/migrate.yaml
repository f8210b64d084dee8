# It is kept when it has finished, as its log holds the first admin key.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  labels: {app.kubernetes.io/component: migrate}
spec:
  backoffLimit: 10
  template:
    metadata:
      labels: {app.kubernetes.io/component: migrate}
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: tiltgrid-service
          args: [tiltgrid, migrate]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
