# Only the pages are published, and only on loopback: put a TLS proxy in front (docs/deploying.md).
x-seatwise: &seatwise
  build: .
  restart: unless-stopped
  init: true
  volumes: ["home:/data"]
  environment:
    DATABASE_URL: postgres://seatwise:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in a file named .env}@postgres/seatwise
    REDIS_URL: redis://redis:6379/0
    SEATWISE_URL: ${SEATWISE_URL:-}
    SEATWISE_WORKERS: ${SEATWISE_WORKERS:-}
    SEATWISE_TIME_ZONE: ${SEATWISE_TIME_ZONE:-}
    OIDC_ISSUER: ${OIDC_ISSUER:-}
    OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
    OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}
    OIDC_AUTHORIZATION_ENDPOINT: ${OIDC_AUTHORIZATION_ENDPOINT:-}
    OIDC_TOKEN_ENDPOINT: ${OIDC_TOKEN_ENDPOINT:-}
    OIDC_USERINFO_ENDPOINT: ${OIDC_USERINFO_ENDPOINT:-}
    OIDC_JWKS_ENDPOINT: ${OIDC_JWKS_ENDPOINT:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *seatwise
    command: [serve, --no-worker, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *seatwise
    command: [worker]
  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: ["database:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: seatwise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in a file named .env}
    healthcheck:
      test: [CMD, pg_isready, -h, localhost, -U, seatwise]
      interval: 3s
      retries: 20
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]

volumes:
  home:
  database:
