"""For `dealerassist serve --config`. The address, TLS and the worker's class are `serve`'s own."""

import os

# A worker may hold 20 database connections, and PostgreSQL allows 100 by default.
workers = min(4, max(2, os.cpu_count() or 2))
threads = 16
graceful_timeout = 10
# Workers show that they are alive by touching a file here, which must not stall behind a busy disk.
worker_tmp_dir = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
