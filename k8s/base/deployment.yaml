apiVersion: apps/v1
kind: Deployment
metadata:
  name: tailrace
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tailrace
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tailrace
    spec:
      serviceAccountName: tailrace
      # The links would be variables named TAILRACE_*, which the service reads as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tailrace
      containers:
        - name: tailrace
          image: tailrace
          env:
            - name: QUARKUS_CONFIG_LOCATIONS
              value: /etc/tailrace/config/server.properties,/etc/tailrace/config/sources.properties
          ports:
            - name: grpc
              containerPort: 9000
          startupProbe:
            httpGet: {path: /q/health/live, port: grpc, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /q/health/live, port: grpc, scheme: HTTPS}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: grpc, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # The pod leaves the Service before it hands its streams over, so that they do not come back to it.
            preStop:
              sleep:
                seconds: 5
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
              ephemeral-storage: 256Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/tailrace/config, readOnly: true}
            - {name: secrets, mountPath: /etc/tailrace/secrets, readOnly: true}
            - {name: tls, mountPath: /etc/tailrace/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap:
            name: tailrace
        - name: secrets
          secret:
            secretName: tailrace-secrets
            defaultMode: 288 # 0440
        - name: tls
          secret:
            secretName: tailrace-tls
            defaultMode: 288
        # Net changes spill here.
        - name: tmp
          emptyDir:
            sizeLimit: 8Gi
