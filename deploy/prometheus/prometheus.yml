# The Prometheus of compose.yaml. In your own, keep the job's name: the rules and the dashboard go by it.
global:
  scrape_interval: 30s
  evaluation_interval: 1m

rule_files: [healer.rules.yaml]

scrape_configs:
  - job_name: healer
    static_configs:
      - targets: ["healer:9735"]
