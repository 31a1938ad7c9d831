# Tailrace with a throwaway SQL Server. Applying it accepts Microsoft's licence for the Developer edition.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tailrace-trial
resources:
  - ../../base
  - sqlserver.yaml
configMapGenerator:
  - name: tailrace
    behavior: merge
    files:
      - sources.properties
  - name: shop
    files:
      - shop.sql
