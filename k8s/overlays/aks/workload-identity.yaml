apiVersion: v1
kind: ServiceAccount
metadata:
  name: tailrace
  namespace: tailrace
  annotations:
    # The client id of your managed identity.
    azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000000
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tailrace
  namespace: tailrace
spec:
  template:
    metadata:
      labels:
        azure.workload.identity/use: "true"
