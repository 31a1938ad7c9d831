apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: tailrace
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tailrace
  endpoints:
    - port: grpc
      path: /q/metrics
      scheme: https
      interval: 30s
      authorization:
        credentials: {name: tailrace-secrets, key: metrics-key}
      tlsConfig:
        serverName: tailrace.tailrace.svc
        ca:
          secret: {name: tailrace-tls, key: ca.crt}
