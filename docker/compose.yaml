# A server and two trainers: docker compose -f docker/compose.yaml up --build
name: weiss-server

x-weiss: &weiss
  image: ${WEISS_IMAGE:-weiss-server}
  init: true
  # Nothing goes over the network. Remove this line for metrics, or for a trainer that needs it.
  network_mode: none

x-trainer: &trainer
  <<: *weiss
  depends_on:
    server:
      condition: service_healthy
  # When the server stops, a trainer exits with ServerLost. Docker restarts it until the server is back.
  restart: on-failure
  volumes:
    - address:/run/weiss
    - memory:/dev/shm

services:
  server:
    <<: *weiss
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        - BUILD_IMAGE
        - RUNTIME_IMAGE
    restart: unless-stopped
    volumes:
      - address:/run/weiss
      - memory:/dev/shm
      - cards:/data
    healthcheck:
      test: [CMD, weiss-server, status]
      interval: 10s
      timeout: 15s
      retries: 3
      start_period: 30s

  trainer-1:
    <<: *trainer
    command: [python, /opt/weiss/trainer.py, aggro, control]

  trainer-2:
    <<: *trainer
    command: [python, /opt/weiss/trainer.py, standby, memory]

volumes:
  address:
  # With `ipc: service:server`, Docker would give up on a trainer that restarts while the server is down.
  memory:
    driver_opts:
      type: tmpfs
      device: tmpfs
      # Room for about 100,000 envs. Only what pools reserve is used.
      o: size=2g,mode=1777
  cards:
