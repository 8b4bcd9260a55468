# Three nodes with PostgreSQL, Redis and nginx, at http://localhost:8080/
#   DATABASE_PASSWORD=... docker compose --file deploy/compose.yml up --build
# The nodes have the addresses that nginx-cluster.conf names.

name: gameserv

x-node: &node
  # With no `image`, each node has a tag of its own. Builds of one tag would collide.
  build: ..
  restart: unless-stopped
  # A node hands its rooms over before it stops.
  stop_grace_period: 40s
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  command:
    - twistd
    - --nodaemon
    - gameserv
    - --listen=0.0.0.0:8080
    - --store=postgresql://gameserv@postgres/gameserv

x-settings: &settings
  PGPASSWORD: ${DATABASE_PASSWORD:?choose a password for the database}
  GAMESERV_CLUSTER_RELAY: redis://redis
  GAMESERV_WEB_TRUSTED_PROXIES: 10.0.0.10
  GAMESERV_WEB_PUBLIC_URL: ${PUBLIC_URL:-}
  GAMESERV_ADMIN_KEY: ${ADMIN_KEY:-}

services:
  node1:
    <<: *node
    environment: {<<: *settings, GAMESERV_CLUSTER_NAME: "10.0.0.1:8080"}
    networks: {default: {ipv4_address: 10.0.0.1}}

  node2:
    <<: *node
    environment: {<<: *settings, GAMESERV_CLUSTER_NAME: "10.0.0.2:8080"}
    networks: {default: {ipv4_address: 10.0.0.2}}

  node3:
    <<: *node
    environment: {<<: *settings, GAMESERV_CLUSTER_NAME: "10.0.0.3:8080"}
    networks: {default: {ipv4_address: 10.0.0.3}}

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports: ["8080:80"]
    volumes: [./nginx-cluster.conf:/etc/nginx/conf.d/default.conf:ro]
    networks: {default: {ipv4_address: 10.0.0.10}}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gameserv
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?choose a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gameserv]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It only passes messages on, so it stores nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

networks:
  default:
    ipam:
      config:
        - {subnet: 10.0.0.0/24, ip_range: 10.0.0.128/25, gateway: 10.0.0.254}

volumes:
  database:
