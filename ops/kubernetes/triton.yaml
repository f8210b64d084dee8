apiVersion: apps/v1
kind: Deployment
metadata:
  name: triton
  labels: {app.kubernetes.io/component: triton}
spec:
  replicas: 1
  # There may be no spare GPU for a second pod. Jobs wait meanwhile.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {app.kubernetes.io/component: triton}
  template:
    metadata:
      labels: {app.kubernetes.io/component: triton}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8002"}
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: main
          image: tiltgrid-triton
          args:
            - run-triton
            - --grpc-port=8001
            - --metrics-port=8002
            - --grpc-use-ssl=true
            - --grpc-server-cert=/etc/tiltgrid/triton/tls.crt
            - --grpc-server-key=/etc/tiltgrid/triton/tls.key
          env:
            - {name: TRITON_DEVICE, value: GPU}
            - {name: TILTGRID_TRITON_URL, value: "grpcs://localhost:8001"}
            - {name: TILTGRID_CA_FILE, value: /etc/tiltgrid/ca/ca.crt}
          ports:
            - {name: grpc, containerPort: 8001}
            - {name: metrics, containerPort: 8002}
          resources:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 12Gi, nvidia.com/gpu: 1}  # Which puts it on a node with a GPU.
          # A real inference: Triton calls itself healthy even when a model's process is dead.
          startupProbe:
            exec: {command: [tiltgrid, probe]}
            periodSeconds: 10
            timeoutSeconds: 30
            failureThreshold: 60
          livenessProbe:
            exec: {command: [tiltgrid, probe]}
            periodSeconds: 30
            timeoutSeconds: 30
            failureThreshold: 6
          volumeMounts:
            - {name: shm, mountPath: /dev/shm}
            - {name: tls, mountPath: /etc/tiltgrid/triton, readOnly: true}
      volumes:
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
        - {name: tls, secret: {secretName: triton-tls}}
---
apiVersion: v1
kind: Service
metadata:
  name: triton
spec:
  selector: {app.kubernetes.io/component: triton}
  ports:
    - {name: grpc, port: 8001, targetPort: grpc}
