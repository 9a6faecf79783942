# Any Debian 12 or later will do as the base. With buildah or podman, pass `--format docker` to keep the health check.
ARG BASE=debian:12-slim

FROM ${BASE} AS python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3 \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/*

FROM python AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates python3-venv
COPY requirements.txt /src/
RUN python3 -m venv /opt/healer && /opt/healer/bin/pip install --no-cache-dir --requirement /src/requirements.txt
COPY . /src/
RUN /opt/healer/bin/pip install --no-cache-dir --no-deps /src && /opt/healer/bin/pip uninstall --yes pip setuptools

FROM python
COPY --from=build /opt/healer /opt/healer
COPY deploy/container/ /usr/local/bin/
RUN useradd --uid 9735 --user-group --home-dir /var/lib/healer --shell /usr/sbin/nologin healer \
    && install --directory --owner healer --group healer --mode 750 /var/lib/healer

# USER gives the account a name even when the host's /etc/passwd is mounted over the image's.
ENV USER=healer \
    HOME=/var/lib/healer \
    HEALER_LISTEN=0.0.0.0:9735 \
    CONDOR_CONFIG=/dev/null \
    _CONDOR_SEC_TOKEN_DIRECTORY=/etc/healer/tokens.d
USER 9735:9735
VOLUME /var/lib/healer
EXPOSE 9735
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["healer-is-alive"]
ENTRYPOINT ["healer"]
CMD ["run"]
