# healer, with Prometheus and Grafana to watch it. docs/install.md has the steps, and the variables to put in .env.
# Add compose.dags.yaml on an access point, so that healer can read DAG files.
name: healer

services:
  healer:
    build: ..
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      HEALER_POOL: ${HEALER_POOL:?set it to the central manager}
      HEALER_SCHEDD: ${HEALER_SCHEDD:?set it to a name from condor_status -schedd}
      HEALER_DRY_RUN: ${HEALER_DRY_RUN:-true}
      HEALER_POLICY: ${HEALER_POLICY:-}
    volumes:
      - /etc/healer:/etc/healer:ro  # a folder, since a mounted file would not follow an editor's rename
      - healer:/var/lib/healer
    ports: ["127.0.0.1:9735:9735"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password for the admin user}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/healer.json
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

volumes:
  healer:
  prometheus:
  grafana:
