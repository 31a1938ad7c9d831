apiVersion: v1
kind: Service
metadata:
  name: tailrace
spec:
  selector:
    app.kubernetes.io/name: tailrace
  ports:
    - name: grpc
      port: 9000
      targetPort: grpc
      appProtocol: https
