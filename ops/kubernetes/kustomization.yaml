# A base. docs/deployment.md shows an overlay, and the secrets that it needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: tiltgrid
labels:
  - pairs: {app.kubernetes.io/name: tiltgrid}

resources:
  - api.yaml
  - worker.yaml
  - triton.yaml
  - migrate.yaml
  - network.yaml

images:
  - {name: tiltgrid-service, newTag: 0.1.0}
  - {name: tiltgrid-triton, newTag: 0.1.0}

configMapGenerator:
  - name: tiltgrid
    literals:
      - POSTGRES_ADDRESS=postgres:5432
      - REDIS_ADDRESS=redis:6379
      - TILTGRID_S3_URL=https://minio:9000
      - TILTGRID_TRITON_URL=grpcs://triton:8001
      - TILTGRID_CA_FILE=/etc/tiltgrid/ca/ca.crt

patches:
  - path: patches/servers.yaml
    target: {labelSelector: "app.kubernetes.io/component in (api, worker, migrate)", kind: Deployment|Job}
  - path: patches/confined.yaml
    target: {kind: Deployment|Job}
