# A server and two trainers: docker compose -f docker/compose.yaml up --build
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
  # If the server is restarted, a trainer gets ServerLost, and must be restarted to see its new /dev/shm.
  restart: on-failure
  # The server's /dev/shm, and the directory of its socket.
  ipc: service:server
  volumes:
    - address:/run/weiss

services:
  server:
    <<: *weiss
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        - BUILD_IMAGE
        - RUNTIME_IMAGE
    ipc: shareable
    # Room for about 100,000 envs. Only what pools reserve is used.
    shm_size: 2gb
    restart: unless-stopped
    volumes:
      - address:/run/weiss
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
  cards:
