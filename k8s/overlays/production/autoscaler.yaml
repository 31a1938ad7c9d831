apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tailrace
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tailrace}
  minReplicas: 2
  # Each replica polls the sources itself, so this also bounds the load on them.
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
  behavior:
    # Streams move to a new replica only as they reach their maximum age, so more at once would not help.
    scaleUp:
      stabilizationWindowSeconds: 120
      policies:
        - {type: Pods, value: 1, periodSeconds: 600}
    scaleDown:
      stabilizationWindowSeconds: 1800
