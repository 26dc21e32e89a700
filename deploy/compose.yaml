# nginx, the app and PostgreSQL. docs/deploying.md has the steps.
name: dealerassist

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: dealerassist
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?put it in deploy/.env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, dealerassist]
      interval: 2s
      retries: 30

  app:
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [serve, --proxy, 127.0.0.1, --config, /etc/dealerassist/gunicorn.conf.py]
    restart: unless-stopped
    stop_grace_period: 20s
    # It shares nginx's network, so only nginx can reach it.
    network_mode: service:nginx
    environment:
      DEALERASSIST_DATABASE_URL: postgresql://dealerassist@database/dealerassist
      PGPASSWORD: ${DATABASE_PASSWORD:?put it in deploy/.env}
    volumes: [keys:/var/lib/dealerassist]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      database: {condition: service_healthy}

  nginx:
    image: nginx:1.28
    restart: unless-stopped
    ports: ["443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/dealerassist/tls:ro

volumes:
  database:
  keys:
