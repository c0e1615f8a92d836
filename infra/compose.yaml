# The whole suite, for a team. docs/operations.md has the steps; make-env.sh writes the passwords.
# Only the gateway publishes ports, on loopback unless BIND names another address.
name: corefloop

x-environment:
  quiet: &quiet
    DO_NOT_TRACK: "true"
    MLFLOW_DISABLE_TELEMETRY: "true"
    MLFLOW_MODEL_CATALOG_URI: ""
    PREFECT_SERVER_ANALYTICS_ENABLED: "false"
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
    AWS_EC2_METADATA_DISABLED: "true"
  postgres: &postgres-login
    PGPASSWORD: ${POSTGRES_PASSWORD:?Run infra/make-env.sh}
  s3: &s3-login
    AWS_ACCESS_KEY_ID: corefloop
    AWS_SECRET_ACCESS_KEY: ${S3_PASSWORD:?Run infra/make-env.sh}
  prefect: &prefect-login
    PREFECT_API_URL: http://prefect:4201/api
    PREFECT_API_AUTH_STRING: admin:${ADMIN_PASSWORD:?Run infra/make-env.sh}
  all: &environment
    <<: [*quiet, *postgres-login, *s3-login, *prefect-login]
    COREFLOOP_WORKSPACE: /workspace
    COREFLOOP_MLFLOW: &mlflow-url ${MLFLOW_URL:-http://127.0.0.1:5000}
    PREFECT_UI_URL: &prefect-url ${PREFECT_URL:-http://127.0.0.1:4200}
    PREFECT_LOGGING_EXTRA_LOGGERS: corefloop,corefloop_pipelines

x-check: &check {interval: 10s, timeout: 10s, retries: 6, start_period: 5m}

x-image: &image
  image: corefloop:cpu
  pull_policy: never # `set-up` alone builds it, since builds of one tag would race.
  user: ${OWNER:?Run infra/make-env.sh}
  init: true
  restart: unless-stopped

x-with-workspace: &with-workspace
  <<: *image
  environment: *environment
  volumes:
    - ${WORKSPACE:?Run infra/make-env.sh}:/workspace
    - models:/models
  depends_on:
    set-up: {condition: service_completed_successfully}

x-dask-worker: &dask-worker # It has no workspace, and no login for the stores.
  <<: *image
  environment:
    <<: [*quiet, *prefect-login]
    OMP_NUM_THREADS: "1"
  volumes: [models:/models]
  depends_on:
    dask: {condition: service_healthy}

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: corefloop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Run infra/make-env.sh}
    volumes:
      - postgres:/var/lib/postgresql
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      <<: *check
      test: pg_isready --host=postgres --port 5432 --username corefloop

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    entrypoint: [weed]
    command: >-
      server -dir=/data -ip=127.0.0.1 -master.telemetry=false -master.port=9333 -volume.port=8080
      -filer.port=8888 -master.volumeSizeLimitMB=1024 -volume.max=0
      -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.iceberg=0
    environment: *s3-login
    volumes: [s3:/data]
    healthcheck:
      <<: *check
      test: wget -q -O /dev/null http://127.0.0.1:8333/healthz

  prefect:
    <<: *image
    command: prefect server start --host 0.0.0.0 --port 4201
    environment:
      <<: [*quiet, *postgres-login]
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://corefloop@postgres:5432/prefect
      PREFECT_SERVER_API_AUTH_STRING: admin:${ADMIN_PASSWORD:?Run infra/make-env.sh}
      PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS: *prefect-url
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /tmp/prefect-ui
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: curl --fail --silent http://127.0.0.1:4201/api/health

  dask:
    <<: *image
    command: dask scheduler --host=dask --port 8786 --no-dashboard --dashboard-address 127.0.0.1:8787
    environment: *quiet
    healthcheck:
      <<: *check
      test: curl --fail --silent http://127.0.0.1:8787/health

  dask-worker-1:
    <<: *dask-worker
    command: dask worker tcp://dask:8786 --nthreads 1 --no-nanny --memory-limit 0 --no-dashboard --dashboard-address 127.0.0.1:8791
    healthcheck:
      <<: *check
      test: curl --fail --silent http://127.0.0.1:8791/health

  dask-worker-2:
    <<: *dask-worker
    command: dask worker tcp://dask:8786 --nthreads 1 --no-nanny --memory-limit 0 --no-dashboard --dashboard-address 127.0.0.1:8792
    healthcheck:
      <<: *check
      test: curl --fail --silent http://127.0.0.1:8792/health

  # Makes the bucket, moves the workspace, and trains a first model. Each can be repeated.
  set-up:
    <<: *with-workspace
    restart: "no"
    pull_policy: build
    build:
      context: ..
      dockerfile: infra/Dockerfile
      target: cpu
      args: {TORCH_INDEX: "${TORCH_INDEX:-}"}
    command:
      - sh
      - -ec
      - |
        python -c 'import boto3
        s3 = boto3.client("s3", endpoint_url="http://s3:8333")
        s3.list_buckets().get("Buckets") or s3.create_bucket(Bucket="corefloop")'
        corefloop move --database postgresql://corefloop@postgres:5432/corefloop \
          --mlflow postgresql://corefloop@postgres:5432/mlflow \
          --storage s3://corefloop/workspace --s3-endpoint http://s3:8333 \
          --prefect http://prefect:4201/api --dask tcp://dask:8786
        corefloop deploy --pool cpu --keep-pools
        [ -d /workspace/runs ] || corefloop run live
    depends_on:
      postgres: {condition: service_healthy}
      s3: {condition: service_healthy}
      prefect: {condition: service_healthy}
      dask: {condition: service_healthy}

  service-1:
    <<: *with-workspace
    hostname: service-1
    command: corefloop serve --host 0.0.0.0 --port 3001
    healthcheck:
      <<: *check
      test: curl --fail --silent http://127.0.0.1:3001/readyz

  service-2:
    <<: *with-workspace
    hostname: service-2
    command: corefloop serve --host 0.0.0.0 --port 3002
    healthcheck:
      <<: *check
      test: curl --fail --silent http://127.0.0.1:3002/readyz

  worker:
    <<: *with-workspace
    command: prefect worker start --pool cpu --type process --limit 2 --install-policy never --with-healthcheck
    environment: &worker-environment
      <<: *environment
      # For each of its two sessions. Torch would take every core, and stall the service.
      OMP_NUM_THREADS: ${WORKER_THREADS:-2}
      PREFECT_WORKER_WEBSERVER_HOST: 127.0.0.1
      PREFECT_WORKER_WEBSERVER_PORT: "8793"
      PREFECT_WORKER_QUERY_SECONDS: "2"
    healthcheck: &worker-check
      <<: *check
      test: curl --fail --silent http://127.0.0.1:8793/health

  gpu-worker:
    <<: *with-workspace
    profiles: [gpu]
    image: corefloop:cuda
    pull_policy: build
    build: {context: .., dockerfile: infra/Dockerfile, target: cuda}
    command:
      - sh
      - -ec
      - |
        corefloop deploy --pool gpu live full
        exec prefect worker start --pool gpu --type process --limit 1 --install-policy never --with-healthcheck
    environment:
      <<: *worker-environment
      PREFECT_WORKER_WEBSERVER_PORT: "8794"
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    healthcheck:
      <<: *worker-check
      test: curl --fail --silent http://127.0.0.1:8794/health

  mlflow:
    <<: *image
    command:
      - sh
      - -ec
      - |
        origin=$${PUBLIC_URL%/}
        exec mlflow server --host 0.0.0.0 --port 5001 --workers 1 --app-name corefloop \
          --allowed-hosts "$${origin#*://},localhost:*,127.0.0.1:*,10.*,172.*,192.168.*" \
          --cors-allowed-origins "$$origin" \
          --backend-store-uri postgresql+psycopg://corefloop@postgres:5432/mlflow \
          --default-artifact-root s3://corefloop/workspace/mlflow --no-serve-artifacts
    environment:
      <<: [*quiet, *postgres-login, *s3-login]
      PUBLIC_URL: *mlflow-url
      MLFLOW_S3_ENDPOINT_URL: http://s3:8333
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
    depends_on:
      set-up: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: curl --fail --silent http://127.0.0.1:5001/health

  gateway:
    image: caddy:2.11
    restart: unless-stopped
    command:
      - sh
      - -ec
      - |
        ADMIN_HASH=$$(echo "$$ADMIN_PASSWORD" | caddy hash-password)
        export ADMIN_HASH
        exec caddy run --adapter caddyfile --config /etc/caddy/Caddyfile
    environment:
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?Run infra/make-env.sh}
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro]
    ports:
      - ${BIND:-127.0.0.1}:3000:3000
      - ${BIND:-127.0.0.1}:5000:5000
      - ${BIND:-127.0.0.1}:4200:4200
    depends_on:
      service-1: {condition: service_healthy}
      service-2: {condition: service_healthy}
      mlflow: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: wget -q -O /dev/null http://127.0.0.1:3000/readyz

volumes:
  postgres:
  s3:
  models:
