# Production, on AKS with workload identity and Azure SQL Database.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../production
configMapGenerator:
  - name: tailrace
    namespace: tailrace
    behavior: merge
    files:
      - sources.properties
patches:
  - path: workload-identity.yaml
  - target: {kind: Ingress, name: tailrace}
    patch: |-
      - op: replace
        path: /spec/ingressClassName
        value: webapprouting.kubernetes.azure.com
  # Entra ID, and the ports to which the gateway of Azure SQL redirects a login.
  - target: {kind: NetworkPolicy, name: tailrace}
    patch: |-
      - op: add
        path: /spec/egress/-
        value:
          ports:
            - {protocol: TCP, port: 443}
            - {protocol: TCP, port: 11000, endPort: 11999}
