# Sends a site's queries to the same replica, so that the replicas' caches hold different sites. These paths are longer
# than their counterparts in ingress.yaml, so they win. Without this file, the replicas take turns.
#
# ingress-nginx keeps one hash key for each Service, and takes it from the Ingress. So each key has its own of both.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tidemark-by-site
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
    nginx.ingress.kubernetes.io/proxy-body-size: 16m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    # The site's id, which the path captures.
    nginx.ingress.kubernetes.io/upstream-hash-by: $1
spec:
  ingressClassName: nginx
  rules:
    - host: tidemark.localhost
      http:
        paths:
          # This must stay shorter than the path for events, which goes to ingest.
          - path: /api/v1/sites/([^/]+)
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-query-by-site, port: {name: http}}}
---
apiVersion: v1
kind: Service
metadata:
  name: tidemark-query-by-site
spec:
  selector: {app.kubernetes.io/name: tidemark, app.kubernetes.io/component: query}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tidemark-by-key
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
    nginx.ingress.kubernetes.io/proxy-body-size: 16m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    # Grafana's paths name no site. Its read key belongs to one.
    nginx.ingress.kubernetes.io/upstream-hash-by: $http_authorization
spec:
  ingressClassName: nginx
  rules:
    - host: tidemark.localhost
      http:
        paths:
          - path: /grafana/[a-z-]+
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-query-by-key, port: {name: http}}}
---
apiVersion: v1
kind: Service
metadata:
  name: tidemark-query-by-key
spec:
  selector: {app.kubernetes.io/name: tidemark, app.kubernetes.io/component: query}
  ports:
    - {name: http, port: 8080, targetPort: http}
