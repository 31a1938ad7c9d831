apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tailrace
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tailrace
  policyTypes: [Ingress, Egress]
  ingress:
    # This namespace, and those of subscribers, the ingress controller and Prometheus once they have the label.
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              tailrace.dev/client: "true"
      ports:
        - {protocol: TCP, port: 9000}
  egress:
    - ports:
        - {protocol: UDP, port: 53}
        - {protocol: TCP, port: 53}
    # Add a `to` with your SQL Server's addresses. An OpenID provider needs port 443 as well.
    - ports:
        - {protocol: TCP, port: 1433}
