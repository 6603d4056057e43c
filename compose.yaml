# Untested: no Docker engine was at hand to run this file.
#   POSTGRES_PASSWORD=… docker compose up -d
#   docker compose run --rm hardwon token create --tenant acme --role maintainer
services:
  hardwon:
    build: .
    environment:
      HARDWON_DB: postgres://hardwon@postgres/hardwon
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    ports: ["127.0.0.1:7420:7420"]
    stop_grace_period: 30s
    depends_on:
      postgres: { condition: service_healthy }
  postgres:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: hardwon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -U hardwon
      interval: 2s
volumes:
  database:
