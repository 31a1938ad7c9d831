# The annotations are those of ingress-nginx. Another controller needs the same: gRPC over TLS to the pods.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tailrace
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPCS
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
spec:
  ingressClassName: nginx
  tls:
    - hosts: [tailrace.example.com]
      secretName: tailrace-ingress-tls
  rules:
    - host: tailrace.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: tailrace
                port: {name: grpc}
