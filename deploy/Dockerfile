# Build from the top of the project: docker build -f deploy/Dockerfile .
FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY dealerassist dealerassist
COPY migrations migrations
COPY templates templates
RUN python -m venv /opt/dealerassist && /opt/dealerassist/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --system --uid 800 dealerassist && install -d -m 0700 -o dealerassist /var/lib/dealerassist /var/backups/dealerassist
COPY --from=build /opt/dealerassist /opt/dealerassist
COPY deploy/gunicorn.conf.py /etc/dealerassist/
ENV PATH=/opt/dealerassist/bin:$PATH DEALERASSIST_DATA=/var/lib/dealerassist
USER dealerassist
VOLUME /var/lib/dealerassist
ENTRYPOINT ["dealerassist"]
