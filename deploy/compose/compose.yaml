# The three images behind nginx, with a PostgreSQL and a Kafka. docs/kubernetes.md says how to make .env.
name: tidemark

x-service: &service
  restart: unless-stopped
  read_only: true
  # Compression libraries unpack native code here, and must be able to run it.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 45s
  depends_on:
    postgres: {condition: service_healthy}
    kafka: {condition: service_healthy}
  environment:
    TIDEMARK_ADMIN_TOKEN: ${TIDEMARK_ADMIN_TOKEN:?is missing from .env}
    TIDEMARK_SALT_SECRETS: ${TIDEMARK_SALT_SECRETS:-}
    TIDEMARK_DATABASE_URL: postgresql://postgres:5432/tidemark
    TIDEMARK_DATABASE_USER: tidemark
    TIDEMARK_DATABASE_PASSWORD: ${TIDEMARK_DATABASE_PASSWORD:?is missing from .env}
    TIDEMARK_TOPIC_PARTITIONS: "6"
    KAFKA_BOOTSTRAP_SERVERS: kafka:9092
    KAFKA_SECURITY_PROTOCOL: SASL_PLAINTEXT
    KAFKA_SASL_MECHANISM: PLAIN
    KAFKA_SASL_JAAS_CONFIG: >-
      org.apache.kafka.common.security.plain.PlainLoginModule required
      username="tidemark" password="${BROKER_PASSWORD:?is missing from .env}";

services:
  ingest:
    <<: *service
    image: tidemark-ingest
    build: {context: ../.., dockerfile: deploy/Dockerfile, args: {SERVICE: ingest}}
    env_file: [../kubernetes/base/shared.env, ../kubernetes/base/ingest.env]
    mem_limit: 1g

  rollup:
    <<: *service
    image: tidemark-rollup
    build: {context: ../.., dockerfile: deploy/Dockerfile, args: {SERVICE: rollup}}
    env_file: [../kubernetes/base/shared.env, ../kubernetes/base/rollup.env]
    mem_limit: 2g

  query:
    <<: *service
    image: tidemark-query
    build: {context: ../.., dockerfile: deploy/Dockerfile, args: {SERVICE: query}}
    env_file: [../kubernetes/base/shared.env, ../kubernetes/base/query.env]
    mem_limit: 2g
    # Replicas share the volume. Each locks a folder of its own there, and may fill it to TIDEMARK_QUERY_CACHE_DISK.
    volumes: ["query-cache:/var/cache/tidemark"]

  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    depends_on: [ingest, query]
    ports: ["${TIDEMARK_LISTEN:-127.0.0.1:8080}:8080"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [-c, max_connections=200, -c, shared_buffers=256MB]
    environment:
      POSTGRES_USER: tidemark
      POSTGRES_PASSWORD: ${TIDEMARK_DATABASE_PASSWORD:?is missing from .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=localhost, --username=tidemark]
      interval: 5s
      start_period: 60s

  kafka:
    image: apache/kafka:4.1.2
    restart: unless-stopped
    command: [sh, /etc/tidemark/kafka.sh]
    environment:
      BROKER_PASSWORD: ${BROKER_PASSWORD:?is missing from .env}
    volumes:
      - kafka:/var/lib/kafka/data
      - ../kubernetes/trial/kafka.sh:/etc/tidemark/kafka.sh:ro
      - ../kubernetes/trial/kafka.properties:/etc/tidemark/kafka.properties:ro
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/localhost/9092"]
      interval: 5s
      start_period: 60s

volumes:
  postgres:
  kafka:
  query-cache:
