apiVersion: apps/v1
kind: Deployment
metadata:
  name: tidemark-query
spec:
  # There is no "replicas" here, because the autoscaler sets it.
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: tidemark, app.kubernetes.io/component: query}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tidemark, app.kubernetes.io/component: query}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080", prometheus.io/path: /q/metrics}
    spec:
      automountServiceAccountToken: false
      # Service links add variables such as TIDEMARK_QUERY_PORT, which Tidemark would read as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tidemark, app.kubernetes.io/component: query}
      containers:
        - name: query
          image: tidemark-query
          imagePullPolicy: IfNotPresent
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - configMapRef: {name: tidemark-shared}
            - configMapRef: {name: tidemark-query}
            - configMapRef: {name: tidemark-backends}
            - secretRef: {name: tidemark}
          # Migrations run before the port opens, so this probe allows ten minutes.
          startupProbe:
            httpGet: {path: /q/health/started, port: http}
            periodSeconds: 2
            failureThreshold: 300
          # Ready while PostgreSQL answers.
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 12Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: cache, mountPath: /var/cache/tidemark}
            - {name: authorities, mountPath: /etc/tidemark/authorities, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
        # Larger than TIDEMARK_QUERY_CACHE_DISK, because a pod that exceeds this limit is evicted.
        - name: cache
          emptyDir: {sizeLimit: 11Gi}
        - name: authorities
          configMap: {name: tidemark-authorities, optional: true}
---
apiVersion: v1
kind: Service
metadata:
  name: tidemark-query
spec:
  selector: {app.kubernetes.io/name: tidemark, app.kubernetes.io/component: query}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tidemark-query
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tidemark-query}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
  behavior:
    # A new JVM uses much CPU while it compiles. Wait, so that this alone does not add another replica.
    scaleUp: {stabilizationWindowSeconds: 60}
    # Scale down slowly, because the cache of a removed replica is lost.
    scaleDown: {stabilizationWindowSeconds: 1800}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tidemark-query
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tidemark, app.kubernetes.io/component: query}
