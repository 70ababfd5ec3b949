-- A segment of format 2 with a column in each encoding, and a day whose rollup by page is pruned. It lacks the rollups
-- that no test asks for. Do not edit: EncodedFormatTest must read it as it is.
--
-- 31 January 2026  12:00:00  request  /api
--                  10:00:00  pageview /      visitor 11  DE  mobile  source ads
--                  10:00:05  signup   /      visitor 11  DE  mobile  plan pro
--                  11:00:00  pageview /café  visitor 22  US  mobile
--                  11:00:01  pageview /café  visitor 22  US  mobile  plan free

INSERT INTO tidemark.sites (id, name, revision, settings, write_key, read_key_digest, secret) VALUES
	(77, 'fixture', 1, '{"timezone":"UTC"}', 'unused', 'unused', 'unused');

INSERT INTO tidemark.rollup_marks (site_id, timezone, revision) VALUES (77, 'UTC', 1775000000000001);

INSERT INTO tidemark.days (site_id, day, revision, hour_versions, events, fresh_events, stale_since, stamp, grains, dimensions, measures, sealed, pruned) VALUES
	(77, '2026-01-31', 1775000000000001, '{0,0,0,0,0,0,0,0,0,0,1769864400000000,1769864400000000,1769864400000000}', 5, 0, 0, 1775000000000000, '{day}', '{}', '{}', false, '{"day": ["page"]}');

INSERT INTO tidemark.segments (site_id, day, id, run, format, events, anonymous, bytes, first_visitor, last_visitor, first_time, last_time) VALUES
	(77, '2026-01-31', 5, 3539728800000000, 2, 5, 1, 167, 11, 22, '2026-01-31 10:00:00+00', '2026-01-31 12:00:00+00');

INSERT INTO tidemark.encoded_columns (site_id, segment_id, field, dictionary, codes, positions, encoding) VALUES
	(77, 5, 'time', '\x1700000003dbba00000001b77400', '\x0d000000029c40fa00', '\x0100000004d0', 'steps'),
	(77, 5, 'visitor', '\x04000000030bb0', '\x', '\x0100000004d0', 'visitors'),
	(77, 5, 'name', '\x7061676576696577ff72657175657374ff7369676e7570ff', '\x02000000036c', '\x0100000003a0', 'exceptions'),
	(77, 5, 'page', '\x2fff2f617069ff2f636166c3a9ff', '\x020000000597c0', NULL, 'plain'),
	(77, 5, 'country', '\x4445ff5553ff', '\x020000000318', NULL, 'runs'),
	(77, 5, 'device', '\x6d6f62696c65ff', '\x010000000240', '\x0100000002c0', 'runs'),
	(77, 5, 'source', '\x616473ff', '\x010000000180', '\x010000000180', 'plain'),
	(77, 5, 'props.plan', '\x66726565ff70726fff', '\x020000000324', '\x010000000528', 'exceptions');

INSERT INTO tidemark.rollups (site_id, grain, dimension, starts_at, part, format, slots, dictionary, codes, names, vectors) VALUES
	(77, 'day', '', '2026-01-31 00:00:00+00', 0, 1, '\x', '\x', '\x', '{events,pageviews,visitors,visits,visit_ms}', '{"\\x0300000001a0","\\x0200000001c0","\\x020000000180","\\x020000000180","\\x0d00000001bb80"}');
