# From the top of the repository: docker compose -f docker/compose.yaml up --build --wait
name: baize

services:
  baize:
    image: baize
    # Never a stranger's image of that name from a registry.
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    container_name: baize
    ports:
      # Game clients, from anywhere. Each needs a token.
      - "7340:7340"
      # /metrics needs none, so HTTP is for this machine alone.
      - "127.0.0.1:7341:7341"
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  data:
    name: baize-data
