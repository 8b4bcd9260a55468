FROM python:3.14-slim AS build
COPY . /src
RUN python -m venv /opt/gameserv \
    && /opt/gameserv/bin/pip install --no-cache-dir '/src[cluster]'

FROM python:3.14-slim
COPY --from=build /opt/gameserv /opt/gameserv
RUN useradd --uid 10001 gameserv && install -d -o gameserv /data
ENV PATH=/opt/gameserv/bin:$PATH PORT=8080
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
# The shell reads $PORT, and exec lets SIGTERM reach the server.
CMD ["sh", "-c", "exec twistd --nodaemon gameserv --listen 0.0.0.0:$PORT --store /data/gameserv.db"]
