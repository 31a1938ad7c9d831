# An overlay adds sources.properties to the ConfigMap. The Secrets are yours to make: see docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service-account.yaml
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - network-policy.yaml
configMapGenerator:
  - name: tailrace
    files:
      - server.properties
labels:
  - pairs:
      app.kubernetes.io/name: tailrace
    includeSelectors: false
images:
  - name: tailrace
    newTag: 0.1.0
