# Put REVIEWHUB_SECRET_KEY and POSTGRES_PASSWORD in .env first. docs/deployment.md explains.

x-reviewhub: &reviewhub
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  environment:
    DATABASE_URL: postgres://reviewhub:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/reviewhub
    REDIS_URL: redis://redis:6379/0
    REVIEWHUB_SECRET_KEY: ${REVIEWHUB_SECRET_KEY:?set REVIEWHUB_SECRET_KEY in .env}
    REVIEWHUB_URL: ${REVIEWHUB_URL:-}
    REVIEWHUB_GITHUB_URL: ${REVIEWHUB_GITHUB_URL:-}
    GITHUB_TOKEN: ${GITHUB_TOKEN:-}
    REVIEWHUB_GITHUB_APP_ID: ${REVIEWHUB_GITHUB_APP_ID:-}
    REVIEWHUB_GITHUB_APP_KEY: ${REVIEWHUB_GITHUB_APP_KEY:-}
    REVIEWHUB_GITHUB_CLIENT_ID: ${REVIEWHUB_GITHUB_CLIENT_ID:-}
    REVIEWHUB_GITHUB_CLIENT_SECRET: ${REVIEWHUB_GITHUB_CLIENT_SECRET:-}
    REVIEWHUB_WEBHOOK_SECRET: ${REVIEWHUB_WEBHOOK_SECRET:-}
    REVIEWHUB_ANONYMOUS_READING: ${REVIEWHUB_ANONYMOUS_READING:-}
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-health: &health
  interval: 15s
  timeout: 10s
  retries: 3
  start_period: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: reviewhub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP: while it first sets itself up, PostgreSQL answers only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=reviewhub]

  redis:
    image: redis:8
    restart: unless-stopped
    # It carries only wake-up calls. The work itself is in PostgreSQL.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, ping]

  migrate:
    <<: *reviewhub
    command: [reviewhub, migrate, --no-input]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *reviewhub
    command: [reviewhub, web]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *health
      test: [CMD, reviewhub, health, web]

  worker:
    <<: *reviewhub
    command: [reviewhub, worker]
    healthcheck:
      <<: *health
      test: [CMD, reviewhub, health, worker]

  beat:
    <<: *reviewhub
    command: [reviewhub, beat]
    healthcheck:
      <<: *health
      test: [CMD, reviewhub, health, beat]

volumes:
  data:
  postgres:
