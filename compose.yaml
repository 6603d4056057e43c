# Untested: no Docker engine was at hand to run this file.
#   POSTGRES_PASSWORD=… docker compose up -d
#   docker compose run --rm hardwon token create --tenant acme --role maintainer
services:
  hardwon:
    build: .
    # Other services reach it as http://hardwon:7420. Add any name that a proxy in front of it passes on.
    command: [serve, --host, 0.0.0.0, --allow-host, hardwon]
    restart: unless-stopped
    environment:
      HARDWON_DB: postgres://hardwon@postgres/hardwon
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    ports: ["127.0.0.1:7420:7420"]
    stop_grace_period: 30s
    depends_on:
      postgres: { condition: service_healthy }
  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: hardwon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that sets a new database up listens only on its socket, and then stops.
      test: pg_isready -h 127.0.0.1 -U hardwon
      interval: 2s
      retries: 60
volumes:
  database:
