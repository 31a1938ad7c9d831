apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tailrace
resources:
  - ../../base
  - namespace.yaml
  - autoscaler.yaml
  - ingress.yaml
components:
  - ../../monitoring
configMapGenerator:
  - name: tailrace
    behavior: merge
    files:
      - sources.properties
patches:
  # The autoscaler owns the count, which would otherwise be reset at each apply.
  - target: {kind: Deployment, name: tailrace}
    patch: |-
      - op: remove
        path: /spec/replicas
