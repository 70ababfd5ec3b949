// Checks the manifests, the alert rules and the manual against the three services, each started as its pod would be.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { parse } from 'yaml';
import { Client, checkout, cleanEnv, Instance, launch, scratch } from '../support/instance.mjs';
import { nginxRoutes, render, routeOf, SERVICES } from './manifests.mjs';

const LISTENING = /Listening on: (http:\S+\d)/;
const backends = new Instance('backends'); // only its PostgreSQL and Kafka are used
const running = {};
let trial;

const read = (file) => readFileSync(join(checkout, file), 'utf8');
const application = (service) => join(checkout, `${service}-service/target/quarkus-app`);
const asVariable = (setting) => setting.replace(/\W/g, '_').toUpperCase();
const urlOf = (service) => running[service].output.match(LISTENING)[1];
const get = (service, path) => fetch(urlOf(service) + path);
const proxies = () => [trial.routes(), render('production').routes(), nginxRoutes(read('deploy/compose/nginx.conf'))];

async function start(service) {
  const settings = {
    ...trial.environment(service),
    QUARKUS_HTTP_HOST: '127.0.0.1',
    QUARKUS_HTTP_PORT: '0',
    TIDEMARK_DATABASE_URL: new URL('/trial', backends.read('database-url')).href,
    TIDEMARK_TOPIC_NAME: 'trial',
    TIDEMARK_QUERY_CACHE_DIR: join(scratch, 'query-cache'),
    KAFKA_BOOTSTRAP_SERVERS: backends.read('kafka-address'),
  };
  // Quarkus warns of a setting that it does not know only if it is a property.
  const properties = Object.entries(settings)
    .filter(([name]) => name.startsWith('QUARKUS_'))
    .map(([name, value]) => `-D${name.toLowerCase().replaceAll('_', '.')}=${value}`);
  const args = [
    '-Xmx256m',
    '-XX:TieredStopAtLevel=1',
    ...properties,
    '-jar',
    `${application(service)}/quarkus-run.jar`,
  ];
  running[service] = await launch('java', args, { ...cleanEnv, ...settings }, LISTENING);
}

/** The modules whose settings the services share. */
const SHARED_MODULES = ['common/service', 'common/http'];

/** These are read by name, outside any @ConfigMapping. */
const SHARED_SECRETS = ['tidemark.admin-token', 'tidemark.salt-secrets'];

/** The names that the @ConfigMapping interfaces of a module declare. */
function declaredSettings(module) {
  const sources = join(module, 'src/main/java');
  const files = readdirSync(join(checkout, sources), { recursive: true }).filter((file) => /Config\.java$/.test(file));
  const mappings = files.flatMap((file) => read(join(sources, file)).split('@ConfigMapping(prefix = "').slice(1));
  return mappings.flatMap((mapping) =>
    [...mapping.matchAll(/ (\w+)\(\);/g)].map(
      ([, method]) => `${mapping.split('"')[0]}.${method.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
    ),
  );
}

/** The settings that Kafka's client knows, read from the constants in its jar. */
function kafkaSettings() {
  const libraries = join(application('ingest'), 'lib/main');
  const jar = readdirSync(libraries).find((file) => file.includes('.kafka-clients-'));
  const classes = ['clients.CommonClientConfigs', 'common.config.SaslConfigs', 'common.config.SslConfigs'];
  const args = ['-constants', '-cp', join(libraries, jar), ...classes.map((name) => `org.apache.kafka.${name}`)];
  const constants = execFileSync('javap', args, { encoding: 'utf8' });
  return [...constants.matchAll(/ = "([a-z.]+)";/g)].map(([, name]) => `kafka.${name}`);
}

before(async () => {
  await backends.up();
  backends.run(['psql', '-c', 'CREATE DATABASE trial']);
  const token = randomUUID();
  trial = render('trial', {
    TIDEMARK_ADMIN_TOKEN: token,
    TIDEMARK_SALT_SECRETS: randomUUID(),
    TIDEMARK_DATABASE_PASSWORD: backends.read('database-password'),
    BROKER_PASSWORD: backends.read('kafka-password'),
  });
  await Promise.all(SERVICES.map(start));
  running.client = new Client(token, urlOf('query'), urlOf('ingest'));
});

after(async () => {
  await Promise.all(SERVICES.map((service) => running[service]?.stop('SIGKILL')));
  await backends.stop();
});

test("with the trial's settings, events go in and are counted", async () => {
  await running.client.createSite('shop');
  await running.client.send('shop', 'pageview', 30);

  assert.deepEqual(await running.client.counts('shop'), { pageview: 30 });
});

test('every setting in the manifests is one that its service reads', () => {
  const shared = [...SHARED_SECRETS, ...SHARED_MODULES.flatMap(declaredSettings), ...kafkaSettings()];
  for (const service of SERVICES) {
    const known = [...shared, ...declaredSettings(`${service}-service`)].map(asVariable);
    const isUnknown = (name) =>
      !known.includes(name) && !/^(QUARKUS_.*|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|BROKER_PASSWORD)$/.test(name);
    const settings = { ...trial.environment(service), ...render('production').environment(service) };

    assert.deepEqual(Object.keys(settings).filter(isUnknown), []);
    assert.doesNotMatch(running[service].output, /Unrecognized configuration key/);
  }
});

test('the manual lists every setting', () => {
  const settings = [...SHARED_MODULES, ...SERVICES.map((service) => `${service}-service`)].flatMap(declaredSettings);
  const listed = [...read('docs/scaling.md').matchAll(/^\| `(TIDEMARK_\w+)`/gm)].map(([, name]) => name);

  assert.deepEqual(listed.sort(), [...SHARED_SECRETS, ...settings].map(asVariable).sort());
});

test('every probe and scrape is answered, and none of them can be reached from outside', async () => {
  const routeTables = proxies();
  for (const service of SERVICES) {
    const { container, annotations } = trial.service(service);
    const probes = [container.startupProbe, container.readinessProbe, container.livenessProbe];
    for (const path of [...probes.map(({ httpGet }) => httpGet.path), annotations['prometheus.io/path']]) {
      assert.equal((await get(service, path)).status, 200, `${service} ${path}`);
      for (const routes of routeTables) assert.equal(routeOf(routes, path), undefined, path);
    }
  }
});

test('metrics are not served under a name that a proxy would take for a public one', async () => {
  for (const service of ['ingest', 'query']) {
    for (const path of ['/assets/a%2fb/../../q/metrics', '/q/metrics/..%2f..%2fassets/x', '/v1/%2e%2e/q/metrics']) {
      const [response] = await once(request(urlOf(service), { path }).end(), 'response');
      assert.equal(response.resume().statusCode, 404, `${service} ${path}`);
    }
  }
});

test('the Ingress and the Compose proxy send every path to the service that has it', async () => {
  const page = await (await get('query', '/')).text();
  const pages = {
    ingest: ['/script.js'],
    query: ['/', '/sign-in', '/sites', '/sites/events', ...page.match(/(?<=")\/(assets|webjars)\/[^"]+\.\w+/g)],
  };
  const routeTables = proxies();
  for (const service of ['ingest', 'query']) {
    for (const path of pages[service]) assert.equal((await get(service, path)).status, 200, path);
    const templates = Object.keys((await (await get(service, '/q/openapi?format=json')).json()).paths);
    assert.ok(templates.length > 0);
    // A site may well be named "events".
    for (const path of [...pages[service], ...templates.map((template) => template.replace(/\{.*?\}/g, 'events'))]) {
      for (const routes of routeTables) assert.equal(routeOf(routes, path), service, path);
    }
  }
});

test('every metric and label value in the alert rules and the manual is exported', async () => {
  const scrapes = await Promise.all(SERVICES.map(async (service) => (await get(service, '/q/metrics')).text()));
  const exported = scrapes.join('\n');
  const rules = parse(read('deploy/prometheus/alerts.yaml')).groups.flatMap((group) => group.rules);
  const expressions = rules.map(({ expr }) => expr).join('\n');
  const metrics = `${expressions}\n${read('docs/scaling.md')}`.match(/\b(tidemark|http_server)_[a-z_]+/g);

  for (const metric of metrics) assert.match(exported, new RegExp(`^${metric}[{ ]`, 'm'));
  for (const reason of expressions.match(/reason=~"(.*?)"/)[1].split('|')) {
    assert.ok(exported.includes(`reason="${reason}"`), reason);
  }
});
