# A node keeps nothing on disk. It is in a StatefulSet for the sake of its name.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: baize
spec:
  serviceName: baize-nodes
  replicas: 3
  podManagementPolicy: Parallel
  minReadySeconds: 5
  selector:
    matchLabels:
      app.kubernetes.io/name: baize
  template:
    metadata:
      labels:
        app.kubernetes.io/name: baize
    spec:
      automountServiceAccountToken: false
      # They would be variables that start with BAIZE_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: baize
      containers:
        - name: baize
          image: baize
          ports:
            - {name: clients, containerPort: 7340}
            - {name: http, containerPort: 7341}
          env:
            - name: POD
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            # The HTTP address follows from it.
            - name: BAIZE_ADVERTISE
              value: $(POD).baize-nodes.$(NAMESPACE).svc:7340
            - name: BAIZE_STORE
              valueFrom: {secretKeyRef: {name: baize, key: store}}
            - name: BAIZE_SECRET_FILE
              value: /secret/secret
            - name: BAIZE_LOG_FORMAT
              value: json
            # The default counts the machine's cores, and not the pod's share.
            - name: BAIZE_THREADS
              value: "2"
          volumeMounts:
            - {name: secret, mountPath: /secret, readOnly: true}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: secret
          secret:
            secretName: baize
            defaultMode: 0440
            items:
              - {key: secret, path: secret}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: baize
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: baize
