apiVersion: 1
datasources:
  - name: Prometheus for healer
    uid: healer-prometheus  # the alert rules name it
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    jsonData:
      timeInterval: 30s  # the scrape interval
