# Redis and the five services. docs/operations.md says how to start, scale and back them up.
name: baton

x-environment: &environment
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, to the output of openssl rand -hex 32}@redis:6379
  BATON_HOST: 0.0.0.0
  BATON_PORT: 7400
  BATON_OPS_PORT: 7401
  # Only the gateway gets the operator's key.
  BATON_ADMIN_KEY: ''
  # These may also come from the shell.
  BATON_MODEL:
  OPENAI_API_KEY:
  OPENAI_BASE_URL:

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  # Longer than BATON_DRAIN_SECONDS.
  stop_grace_period: 35s
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # For the variables that baton.json names, and any other setting.
  env_file: [{ path: .env, required: false }]
  environment: *environment
  volumes: ['${BATON_WORKSPACE:-./examples/starter}:/workspace:ro']
  extra_hosts: ['host.docker.internal:host-gateway']
  depends_on:
    redis: { condition: service_healthy }
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      - fetch('http://127.0.0.1:' + process.env.BATON_OPS_PORT + '/readyz').then(({ ok }) => process.exit(Number(!ok)))
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    # prettier-ignore
    command: [
      redis-server,
      --appendonly, 'yes',
      --appendfsync, always,
      --save, '',
      --maxmemory, '${REDIS_MAXMEMORY:-2gb}',
      --maxmemory-policy, noeviction,
      --requirepass, '${REDIS_PASSWORD}',
    ]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ['redis:/data']
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      timeout: 5s
      # Redis answers only once it has read its files.
      start_period: 5m

  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *environment
      BATON_ADMIN_KEY: ${BATON_ADMIN_KEY:?set it in .env, to the output of openssl rand -hex 32}
      # For `docker compose exec gateway baton ...`.
      BATON_KEY: ${BATON_ADMIN_KEY}
    ports: ['${BATON_HOST:-127.0.0.1}:${BATON_PORT:-7400}:7400']

  coordinator:
    <<: *service
    command: [serve, coordinator]

  worker:
    <<: *service
    command: [serve, worker]

  mail-router:
    <<: *service
    command: [serve, mail-router]

  flow-trigger:
    <<: *service
    command: [serve, flow-trigger]

volumes:
  redis:
