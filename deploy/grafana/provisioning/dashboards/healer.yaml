apiVersion: 1
providers:
  - name: healer
    folder: healer
    type: file
    options:
      path: /etc/grafana/dashboards
