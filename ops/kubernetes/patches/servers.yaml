# For the pods that use Postgres, Redis and the object store.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: main
          envFrom:
            - configMapRef: {name: tiltgrid}
            - secretRef: {name: tiltgrid}
          env:
            - name: TILTGRID_DATABASE_URL
              value: postgresql://tiltgrid:$(POSTGRES_PASSWORD)@$(POSTGRES_ADDRESS)/tiltgrid?sslmode=verify-full
            - name: TILTGRID_REDIS_URL
              value: rediss://:$(REDIS_PASSWORD)@$(REDIS_ADDRESS)/0
