# The whole service on one machine's CPU. docs/deployment.md says how to start it.
name: tiltgrid

x-confined: &confined
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [inside]
  logging:
    driver: local

x-settings: &settings
  TILTGRID_DATABASE_URL: postgresql://tiltgrid:${POSTGRES_PASSWORD:?see docs/deployment.md}@postgres:5432/tiltgrid
  TILTGRID_REDIS_URL: redis://:${REDIS_PASSWORD:?see docs/deployment.md}@redis:6379/0
  TILTGRID_S3_URL: http://minio:9000
  TILTGRID_S3_ACCESS_KEY: tiltgrid
  TILTGRID_S3_SECRET_KEY: ${MINIO_PASSWORD:?see docs/deployment.md}
  TILTGRID_S3_REGION: us-east-1
  TILTGRID_TRITON_URL: triton:8001

x-service: &service
  <<: *confined
  build: {context: .., dockerfile: docker/service.Dockerfile}
  environment: *settings

x-after-storage: &after-storage
  postgres: {condition: service_healthy}
  minio: {condition: service_healthy}

x-after-migration: &after-migration
  migrate: {condition: service_completed_successfully}
  redis: {condition: service_healthy}

x-probe: &probe
  test: [CMD, tiltgrid, probe]
  interval: 60s
  timeout: 40s
  start_period: 300s

services:
  api:
    <<: *service
    command: [tiltgrid, api, --port=8000]
    environment:
      <<: *settings
      TILTGRID_HOST: 0.0.0.0
    depends_on: *after-migration
    networks: [inside, outside]  # For its clients and its webhooks.
    ports: ["127.0.0.1:${API_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *service
    command: [tiltgrid, worker]
    environment:
      <<: *settings
      TILTGRID_WORKERS: ${WORKERS:-4}
    depends_on: *after-migration
    stop_grace_period: 30s
    healthcheck: *probe

  migrate:
    <<: *service
    command: [tiltgrid, migrate]
    restart: "no"
    depends_on: *after-storage

  # For `docker compose run --rm tools backup /backups/NAME`, and `restore`.
  tools:
    <<: *service
    entrypoint: [tiltgrid]
    command: [--help]
    profiles: [tools]
    restart: "no"
    depends_on: *after-storage
    volumes: ["backups:/backups"]

  triton:
    <<: *confined
    build: {context: .., dockerfile: docker/triton.Dockerfile}
    command: [run-triton, --grpc-port=8001, --metrics-port=8002]
    environment:
      TRITON_DEVICE: CPU
      TILTGRID_TRITON_INSTANCES: ${TRITON_INSTANCES:-2}
      TILTGRID_TRITON_URL: localhost:8001
    shm_size: 1gb
    healthcheck: *probe

  postgres:
    <<: *confined
    image: postgres:18.6-trixie
    user: postgres
    # A failed statement and its details would put a document's values into the log.
    command: [postgres, --max_connections=500, --log_min_error_statement=panic, --log_error_verbosity=terse]
    environment:
      POSTGRES_USER: tiltgrid
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/deployment.md}
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      # By TCP, as the server that sets up a new database listens on a socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=tiltgrid]
      interval: 5s
      start_period: 120s

  # It saves nothing: the sweeper refills it from Postgres.
  redis:
    <<: *confined
    image: redis:8.8.0-trixie
    user: redis
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        port 6379
        bind 0.0.0.0
        save ""
        requirepass $$REDISCLI_AUTH
        END
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see docs/deployment.md}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

  # MinIO publishes no image any more. This is conda-forge's build, as under `tiltgrid serve`.
  minio:
    <<: *service
    command: [minio, server, --quiet, "--address=0.0.0.0:9000", /data]
    environment:
      MINIO_ROOT_USER: tiltgrid
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?see docs/deployment.md}
      MINIO_BROWSER: "off"
      MINIO_CALLHOME_ENABLE: "off"
      MINIO_UPDATE: "off"
    volumes: ["minio:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9000/minio/health/cluster')"]
      interval: 10s
      start_period: 60s

networks:
  inside: {internal: true}
  outside:

volumes:
  postgres:
  minio:
  backups:
