"""gunicorn settings for `dealerassist serve --config`. `serve` itself sets the address, TLS and the worker class."""

import os

# Use at most four workers, because each may hold 20 database connections and PostgreSQL allows 100 by default.
workers = min(4, max(2, os.cpu_count() or 2))
threads = 16
graceful_timeout = 10
# Each worker shows that it is alive by touching a file here. Keep that in memory, so that a busy disk cannot delay it.
worker_tmp_dir = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
