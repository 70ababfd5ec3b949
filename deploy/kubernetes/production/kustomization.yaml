# Uses your own PostgreSQL and Kafka, with TLS and SASL. Replace every example.com here, in backends.env and in
# host.yaml, and add the three files that are missing: docs/kubernetes.md says how.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: tidemark

bases:
  - ../base

resources:
  - namespace.yaml
  - network.yaml

images:
  - {name: tidemark-ingest, newName: registry.example.com/tidemark-ingest, newTag: "1"}
  - {name: tidemark-rollup, newName: registry.example.com/tidemark-rollup, newTag: "1"}
  - {name: tidemark-query, newName: registry.example.com/tidemark-query, newTag: "1"}

patchesJson6902:
  - target: {group: networking.k8s.io, version: v1, kind: Ingress, name: tidemark}
    path: host.yaml
  - target: {group: networking.k8s.io, version: v1, kind: Ingress, name: tidemark-by-site}
    path: host.yaml
  - target: {group: networking.k8s.io, version: v1, kind: Ingress, name: tidemark-by-key}
    path: host.yaml

configMapGenerator:
  - name: tidemark-backends
    env: backends.env
  - name: tidemark-authorities
    files:
      - postgres-ca.pem
      - kafka-ca.pem

secretGenerator:
  - name: tidemark
    env: secrets.env
