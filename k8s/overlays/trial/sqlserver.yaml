apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlserver
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: sqlserver
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sqlserver
    spec:
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/arch: amd64
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: sqlserver
          image: mcr.microsoft.com/mssql/server:2022-latest
          env:
            - {name: ACCEPT_EULA, value: "Y"}
            - {name: MSSQL_PID, value: Developer}
            # Agent runs the capture job.
            - {name: MSSQL_AGENT_ENABLED, value: "true"}
            - name: MSSQL_SA_PASSWORD
              valueFrom:
                secretKeyRef: {name: sqlserver, key: sa-password}
            - name: SQLCMDPASSWORD
              value: $(MSSQL_SA_PASSWORD)
            - name: READER_PASSWORD
              valueFrom:
                secretKeyRef: {name: tailrace-secrets, key: database-password}
          ports:
            - name: tds
              containerPort: 1433
          # The probe makes the database as soon as the server lets it.
          startupProbe:
            exec:
              command: [/opt/mssql-tools18/bin/sqlcmd, -C, -b, -U, sa, -i, /setup/shop.sql]
            periodSeconds: 10
            timeoutSeconds: 120
            failureThreshold: 30
          resources:
            requests:
              cpu: 500m
              memory: 3Gi
            limits:
              memory: 3Gi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
              add: [NET_BIND_SERVICE]
          volumeMounts:
            - {name: data, mountPath: /var/opt/mssql}
            - {name: setup, mountPath: /setup, readOnly: true}
      volumes:
        - name: data
          emptyDir: {}
        - name: setup
          configMap:
            name: shop
---
apiVersion: v1
kind: Service
metadata:
  name: sqlserver
spec:
  selector:
    app.kubernetes.io/name: sqlserver
  ports:
    - name: tds
      port: 1433
      targetPort: tds
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sqlserver
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: sqlserver
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
      ports:
        - {protocol: TCP, port: 1433}
