# From the top of the repository: docker build --file docker/Dockerfile --tag baize .
ARG BASE=debian:13-slim

FROM ${BASE} AS build
WORKDIR /baize
# Before the sources, so that an edit to them installs nothing again.
COPY scripts/lib/common.sh scripts/lib/packages.sh scripts/lib/
RUN bash -c 'source scripts/lib/common.sh && require build node deb'
COPY . .
# How many compilers run at once, if not as many as cores and memory allow.
ARG CMAKE_BUILD_PARALLEL_LEVEL
# Behind a proxy that signs TLS, give npm its authority: --secret id=ca,src=FILE
RUN --mount=type=cache,target=/var/cache/baize-ccache --mount=type=secret,id=ca \
    if [ -f /run/secrets/ca ]; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca; fi; \
    CCACHE_DIR=/var/cache/baize-ccache scripts/package

FROM ${BASE}
# The package names the libraries that the programs load. The user's number is fixed, so that a
# volume stays readable from one image to the next.
RUN --mount=type=bind,from=build,source=/baize/build/packages,target=/mnt \
    groupadd --gid 10001 baize \
    && useradd --uid 10001 --gid baize --home-dir /data --shell /usr/sbin/nologin baize \
    && install --directory --owner baize --group baize --mode 700 /data \
    && apt-get -q update \
    && DEBIAN_FRONTEND=noninteractive apt-get -q install --yes --no-install-recommends \
       /mnt/baize_*.deb ca-certificates \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/*

# The baize command reads BAIZE_SECRET_FILE too, and so is the dealer under `docker exec`.
ENV BAIZE_LISTEN=0.0.0.0:7340 \
    BAIZE_HTTP=0.0.0.0:7341 \
    BAIZE_STORE=/data/baize.db \
    BAIZE_SECRET_FILE=/data/secret
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 7340 7341
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s CMD ["baize-server", "--health-check"]
ENTRYPOINT ["baize-server"]
CMD []
