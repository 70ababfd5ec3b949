# The three services. An overlay adds the namespace, the addresses of PostgreSQL and Kafka (ConfigMap
# tidemark-backends), the Secret tidemark, and a network policy that lets the services reach the two.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ingest.yaml
  - rollup.yaml
  - query.yaml
  - ingress.yaml
  - routing.yaml
  - network.yaml

configMapGenerator:
  - name: tidemark-shared
    env: shared.env
  - name: tidemark-ingest
    env: ingest.env
  - name: tidemark-rollup
    env: rollup.env
  - name: tidemark-query
    env: query.env
