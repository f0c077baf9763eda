# PostgreSQL, two scrapyd nodes, the schedule, and the status site on http://127.0.0.1:8000.
# It reads deploy/.env, which needs PASSWORD and EVENTCRAWL_API_TOKENS; see docs/schedule.md.
name: eventcrawl

x-environment: &environment
  EVENTCRAWL_DATABASE_URL: postgresql://eventcrawl:${PASSWORD:?set it in deploy/.env}@db/eventcrawl
  EVENTCRAWL_SCRAPYD: http://eventcrawl:${PASSWORD}@node1:6800,http://eventcrawl:${PASSWORD}@node2:6800

x-service: &service
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true # reaps the browser's processes
  restart: unless-stopped
  shm_size: 512m
  stop_grace_period: 30s
  env_file: .env
  environment: *environment
  volumes: ["recipes:/recipes"]
  depends_on: {db: {condition: service_healthy}}

x-node: &node
  <<: *service
  command: [scrapyd, --pidfile=]
  environment:
    <<: *environment
    SCRAPYD_BIND_ADDRESS: 0.0.0.0
    SCRAPYD_USERNAME: eventcrawl
    SCRAPYD_PASSWORD: ${PASSWORD}

services:
  db:
    image: postgres:15
    restart: unless-stopped
    environment: {POSTGRES_USER: eventcrawl, POSTGRES_PASSWORD: "${PASSWORD}"}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, eventcrawl], interval: 5s, retries: 20}
  node1: *node
  node2: *node
  schedule:
    <<: *service
    command: [eventcrawl, schedule]
  web:
    <<: *service
    command: [eventcrawl, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]

volumes:
  database:
  recipes:
