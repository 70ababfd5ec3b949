# Only the listed paths are public. There is no catch-all, so /q (health, metrics, OpenAPI) stays inside the cluster.
# The path for events has the site's id in the middle, so the paths are regular expressions. The longest match wins.
# routing.yaml takes over the queries that belong to a site.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tidemark
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
    nginx.ingress.kubernetes.io/proxy-body-size: 16m
    # An erasure sends no answer until it has finished, which can take a long time.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
spec:
  ingressClassName: nginx
  rules:
    - host: tidemark.localhost
      http:
        paths:
          - path: /api/v1/sites/[^/]+/events/?$
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-ingest, port: {name: http}}}
          - path: /api/event/?$
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-ingest, port: {name: http}}}
          - path: /v1/
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-ingest, port: {name: http}}}
          - path: /script\.js$
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-ingest, port: {name: http}}}
          - path: /api/v1/
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-query, port: {name: http}}}
          - path: /grafana(/|$)
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-query, port: {name: http}}}
          - path: /(sites|assets|webjars)(/|$)
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-query, port: {name: http}}}
          - path: /(sign-in)?$
            pathType: ImplementationSpecific
            backend: {service: {name: tidemark-query, port: {name: http}}}
