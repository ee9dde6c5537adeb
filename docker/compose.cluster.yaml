# Three nodes and PostgreSQL on one machine. From the top of the repository:
#   docker compose -f docker/compose.cluster.yaml up --build --wait
#   docker compose -f docker/compose.cluster.yaml run --rm baize tables
# For clients on other machines, set PUBLIC_HOST to this machine's name.
name: baize-cluster

x-confined: &confined
  image: baize
  # Never a stranger's image of that name from a registry.
  pull_policy: never
  # The nodes share the secret, which the first to start makes.
  volumes:
    - secret:/data
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-node: &node
  <<: *confined
  networks: [default, database]
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped

x-store: &store
  BAIZE_STORE: postgresql://baize@postgres/baize
  PGPASSWORD: ${POSTGRES_PASSWORD:-baize}

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: baize
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-baize}
    # It has no published port, so only the nodes and this machine can reach it.
    networks: [database]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image does not open until it has set the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, baize]
      interval: 2s
      start_period: 60s
    restart: unless-stopped

  # /metrics needs no token, so each node's HTTP port is for this machine alone.
  node-1:
    <<: *node
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      <<: *store
      BAIZE_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:7340
      BAIZE_ADVERTISE_HTTP: 127.0.0.1:7341
    ports: ["7340:7340", "127.0.0.1:7341:7341"]

  node-2:
    <<: *node
    environment:
      <<: *store
      BAIZE_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:7350
      BAIZE_ADVERTISE_HTTP: 127.0.0.1:7351
    ports: ["7350:7340", "127.0.0.1:7351:7341"]

  node-3:
    <<: *node
    environment:
      <<: *store
      BAIZE_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:7360
      BAIZE_ADVERTISE_HTTP: 127.0.0.1:7361
    ports: ["7360:7340", "127.0.0.1:7361:7341"]

  # The command, as the dealer. It is on the host's network, where the advertised addresses are.
  baize:
    <<: *confined
    profiles: [command]
    entrypoint: [baize]
    environment:
      BAIZE_SERVER: 127.0.0.1:7340,127.0.0.1:7350,127.0.0.1:7360
    network_mode: host
    healthcheck:
      disable: true

networks:
  database:
    internal: true

volumes:
  database:
  secret:
