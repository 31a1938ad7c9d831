apiVersion: v1
kind: ServiceAccount
metadata:
  name: tailrace
automountServiceAccountToken: false
