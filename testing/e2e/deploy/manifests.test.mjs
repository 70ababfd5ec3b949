// Checks the rendered Kubernetes manifests: that each object is valid, and that the objects fit together.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { parse } from 'yaml';
import { checkout } from '../support/instance.mjs';
import { HASH_BY, hashKeyOf, nginxHashKeys, portOf, render, SECRETS, SERVICES, selects } from './manifests.mjs';
import { schemaErrors } from './schema.mjs';

const names = (workloads) => workloads.map(({ name }) => name);

const readDeployFile = (file) => readFileSync(join(checkout, 'deploy', file), 'utf8');

/** Tidemark's M and G are Kubernetes' Mi and Gi. */
function mebibytes(size) {
  const [, number, unit] = size.match(/^(\d+)([MG])i?$/);
  return number * (unit === 'G' ? 1024 : 1);
}

function assertHashKeys(routes) {
  const keysByPath = {
    '/api/v1/sites/example.com': 'example.com',
    '/api/v1/sites/example.com/queries': 'example.com',
    '/api/v1/sites/example.com/goals/events': 'example.com',
    '/api/v1/sites/events/query': 'events',
    '/grafana/query': '$http_authorization',
    '/grafana/tag-values': '$http_authorization',
    '/api/v1/sites': undefined,
    '/sites/example.com': undefined,
    '/assets/main.js': undefined,
    '/': undefined,
  };
  for (const [path, key] of Object.entries(keysByPath)) assert.equal(hashKeyOf(routes, path), key, path);
}

/** Whether the network policies let a pod talk to a peer in one direction, on a port of the receiver. */
function allows(manifests, pod, direction, peer, port) {
  const [rules, peers, receiver] = direction === 'Ingress' ? ['ingress', 'from', pod] : ['egress', 'to', peer];
  const isPeer = ({ podSelector, namespaceSelector }) =>
    podSelector
      ? peer.labels && selects(podSelector, peer.labels)
      : peer.namespace && selects(namespaceSelector, peer.namespace);
  const isPort = (rule) => rule.port === port || (receiver.container && portOf(receiver.container, rule.port) === port);
  const policies = manifests
    .all('NetworkPolicy')
    .filter(({ spec }) => spec.policyTypes.includes(direction) && selects(spec.podSelector, pod.labels));
  const matches = (rule) => (rule[peers]?.some(isPeer) ?? true) && (rule.ports?.some(isPort) ?? true);
  return policies.length === 0 || policies.flatMap(({ spec }) => spec[rules] ?? []).some(matches);
}

for (const overlay of ['trial', 'production']) {
  describe(overlay, () => {
    const manifests = render(overlay);
    const { workloads } = manifests;

    test("every object fits Kubernetes' schema", () => assert.equal(schemaErrors(manifests.objects), ''));

    test('it does not render without secrets, and brings none of its own', () => {
      assert.throws(() => render(overlay, null), /secrets\.env/);
      const keys = (kind) => manifests.all(kind).flatMap(({ data }) => Object.keys(data));
      assert.deepEqual(keys('Secret').sort(), SECRETS.toSorted());
      assert.doesNotMatch(keys('ConfigMap').join(), /PASSWORD|TOKEN/);
    });

    test('each selector picks its own pods and no others', () => {
      for (const { name, selector, pod } of workloads) {
        const spreads = pod.topologySpreadConstraints?.map((spread) => spread.labelSelector) ?? [];
        for (const each of [selector, ...spreads]) assert.deepEqual(names(manifests.selected(each)), [name]);
      }
      for (const { metadata, spec } of manifests.all('Service')) {
        assert.deepEqual(names(manifests.selected({ matchLabels: spec.selector })), [
          metadata.name.replace(/-by-.*/, ''),
        ]);
      }
    });

    test('each service has an autoscaler and a disruption budget', () => {
      for (const { kind, name } of SERVICES.map(manifests.service)) {
        const scaler = manifests.get('HorizontalPodAutoscaler', name).spec;
        assert.deepEqual(scaler.scaleTargetRef, { apiVersion: 'apps/v1', kind, name });
        assert.ok(scaler.minReplicas < scaler.maxReplicas);
        assert.deepEqual(names(manifests.selected(manifests.get('PodDisruptionBudget', name).spec.selector)), [name]);
      }
    });

    test('the Ingress, Services, probes and scrapes all lead to the port that is listened on', () => {
      for (const { metadata, spec } of manifests.all('Service')) {
        const { container } = manifests.behind(metadata.name);
        for (const { port, targetPort } of spec.ports) assert.equal(portOf(container, targetPort), port);
      }
      for (const { backend } of manifests.all('Ingress').flatMap(({ spec }) => spec.rules[0].http.paths)) {
        assert.equal(manifests.get('Service', backend.service.name).spec.ports[0].name, backend.service.port.name);
      }
      for (const service of SERVICES) {
        const { container, annotations } = manifests.service(service);
        const probes = [container.startupProbe, container.readinessProbe, container.livenessProbe];
        for (const port of [...probes.map(({ httpGet }) => httpGet.port), Number(annotations['prometheus.io/port'])]) {
          assert.equal(portOf(container, port), Number(manifests.environment(service).QUARKUS_HTTP_PORT));
        }
      }
    });

    test('the Ingresses differ only in their paths and hash keys, and share no Service', () => {
      const ingresses = manifests.all('Ingress');
      const common = ({ metadata, spec }) => ({
        ...spec,
        rules: spec.rules.map(({ host }) => host),
        annotations: { ...metadata.annotations, [HASH_BY]: undefined },
      });
      const services = ingresses.flatMap(({ spec }) => [
        ...new Set(spec.rules[0].http.paths.map(({ backend }) => backend.service.name)),
      ]);

      for (const ingress of ingresses) assert.deepEqual(common(ingress), common(ingresses[0]));
      assert.deepEqual(services, [...new Set(services)]);
    });

    test("a site's queries are hashed by its id, Grafana's by their key, and nothing else is", () => {
      assertHashKeys(manifests.routes());
      for (const path of ['/api/v1/sites/shop/events', '/api/event', '/v1/batch']) {
        assert.equal(hashKeyOf(manifests.routes(), path), undefined, path);
      }
    });

    test('the disk cache fits its volume, and the volumes fit the disk that the pod requests', () => {
      const { pod, container } = manifests.service('query');
      const { TIDEMARK_QUERY_CACHE_DIR, TIDEMARK_QUERY_CACHE_DISK } = manifests.environment('query');
      const mount = container.volumeMounts.find(({ mountPath }) => mountPath === dirname(TIDEMARK_QUERY_CACHE_DIR));
      const { emptyDir } = pod.volumes.find(({ name }) => name === mount.name);
      const allVolumes = pod.volumes.reduce((sum, volume) => sum + mebibytes(volume.emptyDir?.sizeLimit ?? '0M'), 0);

      assert.ok(!mount.readOnly && !emptyDir.medium);
      assert.ok(mebibytes(TIDEMARK_QUERY_CACHE_DISK) < mebibytes(emptyDir.sizeLimit));
      assert.ok(allVolumes <= mebibytes(container.resources.requests['ephemeral-storage']));
    });

    test('every volume, secret key and file that is named exists', () => {
      for (const { pod, container, claims } of workloads) {
        const volumes = [...pod.volumes, ...claims.map(({ metadata }) => metadata)].map(({ name }) => name);
        assert.deepEqual(names(container.volumeMounts).sort(), volumes.sort());
        for (const { name, key } of container.env?.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef ?? []) ?? []) {
          assert.ok(key in manifests.get('Secret', name).data, key);
        }
        const mounted = pod.volumes.flatMap(({ name, configMap }) => {
          const { mountPath } = container.volumeMounts.find((mount) => mount.name === name);
          const source = manifests.all('ConfigMap').find(({ metadata }) => metadata.name === configMap?.name);
          return Object.keys(source?.data ?? {}).map((file) => `${mountPath}/${file}`);
        });
        const settings = JSON.stringify(
          container.command ?? (container.envFrom && manifests.environment(container.name)),
        );
        for (const file of settings?.match(/\/etc\/[\w./-]+/g) ?? []) assert.ok(mounted.includes(file), file);
      }
    });

    test('every container is unprivileged, read-only and bounded', () => {
      for (const { pod, container } of workloads) {
        assert.ok(pod.securityContext.runAsNonRoot && pod.securityContext.runAsUser > 0);
        assert.deepEqual(container.securityContext, {
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        });
        assert.ok(container.resources.requests.cpu && container.resources.limits.memory);
      }
    });

    test('only the ingress controller and monitoring can reach a service', () => {
      const reached = (namespace) =>
        SERVICES.filter((service) => allows(manifests, manifests.service(service), 'Ingress', { namespace }, 8080));
      assert.deepEqual(reached({ 'tidemark.io/ingress': 'true' }), ['ingest', 'query']);
      assert.deepEqual(reached({ 'tidemark.io/monitoring': 'true' }), SERVICES);
      assert.deepEqual(reached({}), []);
    });

    test('a service can reach DNS, PostgreSQL and Kafka, and not the web', () => {
      for (const service of SERVICES) {
        const pod = manifests.service(service);
        const { TIDEMARK_DATABASE_URL, KAFKA_BOOTSTRAP_SERVERS } = manifests.environment(service);
        for (const { hostname, port } of [
          new URL(TIDEMARK_DATABASE_URL),
          new URL(`kafka://${KAFKA_BOOTSTRAP_SERVERS}`),
        ]) {
          const server = workloads.find(({ name }) => name === hostname);
          assert.equal(Boolean(server), overlay === 'trial');
          assert.ok(allows(manifests, pod, 'Egress', server ?? {}, Number(port)), hostname);
          if (server) assert.ok(allows(manifests, server, 'Ingress', pod, Number(port)), hostname);
        }
        assert.ok(allows(manifests, pod, 'Egress', {}, 53));
        assert.ok(!allows(manifests, pod, 'Egress', {}, 443));
      }
    });
  });
}

test('the schema check catches a misspelt field, a wrong type and a missing field', () => {
  const text = JSON.stringify(render('trial').get('Deployment', 'tidemark-query'));
  const errors = schemaErrors(
    [
      text.replace('readinessProbe', 'readynessProbe'),
      text.replace('"containerPort":8080', '"containerPort":"8080"'),
      text.replace('"mountPath":"/tmp",', ''),
    ].map((broken) => JSON.parse(broken)),
  );

  assert.match(errors, /readynessProbe.* does not exist/);
  assert.match(errors, /'string' is not assignable to type 'number'/);
  assert.match(errors, /'mountPath' is missing/);
});

test("Compose gives each service the trial's image and settings, and no secret a default", () => {
  const folder = join(checkout, 'deploy/compose');
  const text = readFileSync(join(folder, 'compose.yaml'), 'utf8');
  const { services } = parse(text.replace(/\$\{(\w+):(?:\?[^}]*|-)\}/g, '<$1>'), { merge: true });
  const trial = render('trial', Object.fromEntries(SECRETS.map((name) => [name, `<${name}>`])));

  for (const service of SERVICES) {
    const { image, build, env_file, environment } = services[service];
    const lines = env_file.flatMap((file) => [...readFileSync(join(folder, file), 'utf8').matchAll(/^(\w+)=(.*)/gm)]);
    const { BROKER_PASSWORD, ...expected } = trial.environment(service);
    expected.KAFKA_SASL_JAAS_CONFIG = expected.KAFKA_SASL_JAAS_CONFIG.replace(/\$\{BROKER_PASSWORD\}/, BROKER_PASSWORD);

    assert.deepEqual({ ...Object.fromEntries(lines.map((line) => line.slice(1))), ...environment }, expected);
    assert.deepEqual([image, build.args.SERVICE], [trial.service(service).container.image, service]);
  }
});

test("Compose's proxy hashes queries by the same keys as the Ingresses", () => {
  const text = readDeployFile('compose/nginx.conf');

  assertHashKeys(nginxHashKeys(text));
  assert.match(text, /map \$uri (\$\w+) \{.*upstream query \{[^}]*hash \1;/s);
});

test("Compose keeps the disk cache on a volume that the image's user owns", () => {
  const { services, volumes } = parse(readDeployFile('compose/compose.yaml'), { merge: true });
  const [volume, folder] = services.query.volumes[0].split(':');
  const dockerfile = readDeployFile('Dockerfile');

  assert.ok(volume in volumes);
  assert.equal(folder, dirname(render('trial').environment('query').TIDEMARK_QUERY_CACHE_DIR));
  assert.match(dockerfile, new RegExp(`--chown=${dockerfile.match(/^USER (.*)/m)[1]} \\S+ ${folder}$`, 'm'));
});
