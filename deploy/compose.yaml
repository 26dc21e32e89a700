# This runs nginx, the app, its backup and PostgreSQL. docs/deploying.md has the steps.
# Each service uses the `local` logging driver, which rotates its files. Docker's default driver would fill the disk.
name: dealerassist

services:
  database:
    image: postgres:17
    restart: unless-stopped
    logging: {driver: local}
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
    logging: {driver: local}
    stop_grace_period: 20s
    # The app listens on loopback inside nginx's network, so only nginx can reach it.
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
      # A restarted nginx gets a new network, so the app must restart to join it.
      nginx: {condition: service_started, restart: true}

  backup:
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [backups, run, /var/backups/dealerassist]
    restart: unless-stopped
    logging: {driver: local}
    environment:
      DEALERASSIST_DATABASE_URL: postgresql://dealerassist@database/dealerassist
      PGPASSWORD: ${DATABASE_PASSWORD:?put it in deploy/.env}
    volumes: [keys:/var/lib/dealerassist, backups:/var/backups/dealerassist]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      database: {condition: service_healthy}

  nginx:
    image: nginx:1.28
    restart: unless-stopped
    logging: {driver: local}
    # Send the request log to `docker compose logs`. Nothing would rotate a file inside the container.
    command: [sh, -c, "ln -sf /dev/stdout /var/log/nginx/dealerassist.log && exec nginx -g 'daemon off;'"]
    ports: ["443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/dealerassist/tls:ro

volumes:
  backups:
  database:
  keys:
