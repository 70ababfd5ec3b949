// Renders deploy/kubernetes with kubectl's own Kustomize, and reads the result as a cluster would.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { checkout, scratch } from '../support/instance.mjs';

export const SERVICES = ['ingest', 'rollup', 'query'];
export const HASH_BY = 'nginx.ingress.kubernetes.io/upstream-hash-by';
export const SECRETS = [
  'TIDEMARK_ADMIN_TOKEN',
  'TIDEMARK_SALT_SECRETS',
  'TIDEMARK_DATABASE_PASSWORD',
  'BROKER_PASSWORD',
];

/** Renders a copy of an overlay, with the files that its user adds. `secrets: null` leaves secrets.env out. */
export function render(overlay, secrets = Object.fromEntries(SECRETS.map((name) => [name, 'made-by-the-test']))) {
  const copy = mkdtempSync(join(scratch, 'kubernetes-'));
  cpSync(join(checkout, 'deploy/kubernetes'), copy, { recursive: true, filter: (file) => !/secrets\.env$/.test(file) });
  const add = (file, text) => writeFileSync(join(copy, overlay, file), text);
  const lines = Object.entries(secrets ?? {}).map(([name, value]) => `${name}=${value}\n`);
  if (secrets) add('secrets.env', lines.join(''));
  add('postgres-ca.pem', 'a certificate');
  add('kafka-ca.pem', 'a certificate');
  const text = execFileSync('kubectl', ['kustomize', join(copy, overlay)], { encoding: 'utf8', stdio: 'pipe' });
  return new Manifests(parseAllDocuments(text).map((document) => document.toJS()));
}

/** Whether a label selector picks these labels. */
export function selects({ matchLabels = {}, matchExpressions = [] }, labels) {
  const isIn = ({ key, operator, values }) => operator === 'In' && values.includes(labels[key]);
  return Object.entries(matchLabels).every(([key, value]) => labels[key] === value) && matchExpressions.every(isIn);
}

/** The number of a container's port, given by name or by number. */
export function portOf(container, port) {
  return container.ports.find(({ name, containerPort }) => port === name || port === containerPort)?.containerPort;
}

class Manifests {
  constructor(objects) {
    this.objects = objects;
    this.workloads = this.all('Deployment', 'StatefulSet').map(({ kind, metadata, spec }) => ({
      kind,
      name: metadata.name,
      selector: spec.selector,
      labels: spec.template.metadata.labels,
      annotations: spec.template.metadata.annotations,
      claims: spec.volumeClaimTemplates ?? [],
      pod: spec.template.spec,
      container: spec.template.spec.containers[0],
    }));
  }

  all = (...kinds) => this.objects.filter(({ kind }) => kinds.includes(kind));

  get(kind, name) {
    const found = this.all(kind).find(({ metadata }) => metadata.name === name);
    assert.ok(found, `There is no ${kind} named ${name}`);
    return found;
  }

  service = (name) => this.workloads.find((workload) => workload.name === `tidemark-${name}`);

  selected = (selector) => this.workloads.filter(({ labels }) => selects(selector, labels));

  /** The variables that a service's container starts with. */
  environment(service) {
    const decoded = ([name, value]) => [name, Buffer.from(value, 'base64').toString()];
    const variables = ({ configMapRef, secretRef }) =>
      configMapRef
        ? Object.entries(this.get('ConfigMap', configMapRef.name).data)
        : Object.entries(this.get('Secret', secretRef.name).data).map(decoded);
    return Object.fromEntries(this.service(service).container.envFrom.flatMap(variables));
  }

  /** The workload that a Service leads to. */
  behind = (service) => this.selected({ matchLabels: this.get('Service', service).spec.selector })[0];

  /** The paths of all Ingresses as [regular expression, service, hash key], longest first, as the controller tries them. */
  routes() {
    return this.all('Ingress')
      .flatMap(({ metadata, spec }) =>
        spec.rules
          .flatMap((rule) => rule.http.paths)
          .map(({ path, backend }) => [
            `^${path}`,
            this.behind(backend.service.name).container.name,
            metadata.annotations[HASH_BY],
          ]),
      )
      .sort(([a], [b]) => b.length - a.length);
  }
}

/** The locations of deploy/compose/nginx.conf, as [regular expression, service]. */
export const nginxRoutes = (text) =>
  [...text.matchAll(/location ~ (\S+) \{ proxy_pass http:\/\/(\w+);/g)].map((match) => match.slice(1));

const firstMatch = (routes, path) => routes.find(([pattern]) => new RegExp(pattern).test(path)) ?? [];

export const routeOf = (routes, path) => firstMatch(routes, path)[1];

/** The lines of the map in deploy/compose/nginx.conf, in the form of an Ingress's routes. */
export const nginxHashKeys = (text) =>
  [...text.matchAll(/^ +~(\S+) (\S+);/gm)].map(([, pattern, key]) => [pattern, 'query', key]);

/** What picks the replica for a path, with `$1` filled in. Undefined if the replicas take turns. */
export function hashKeyOf(routes, path) {
  const [pattern, , key] = firstMatch(routes, path);
  return key === '$1' ? path.match(pattern)[1] : key;
}
