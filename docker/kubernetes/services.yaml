# Where clients start: any node that is ready.
apiVersion: v1
kind: Service
metadata:
  name: baize
spec:
  selector:
    app.kubernetes.io/name: baize
  ports:
    - {name: clients, port: 7340}
    - {name: http, port: 7341}
---
# Gives each node the name that it advertises. A node can own tables before it counts as ready.
apiVersion: v1
kind: Service
metadata:
  name: baize-nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: baize
  ports:
    - {name: clients, port: 7340}
    - {name: http, port: 7341}
