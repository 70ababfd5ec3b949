-- By grain, the dimensions whose rollups are not stored while the day has its raw events, such as {"day": ["city"]}.
-- A grain is listed, perhaps with no dimension, once a worker has weighed its rollups.
ALTER TABLE days ADD pruned jsonb NOT NULL DEFAULT '{}';

-- The low 64 bits of a whole number, as Java's arithmetic on longs gives them. A bigint would overflow instead.
CREATE FUNCTION wrap_64(number numeric) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (number % 18446744073709551616 + 27670116110564327424) % 18446744073709551616 - 9223372036854775808;

CREATE FUNCTION rotate_64(bits bigint, places int) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (bits << places) | ((bits >> (64 - places)) & ((1::bigint << places) - 1));

-- The first half of MurmurHash3's 128 bits with the seed 0, which is the hash that sketches hold.
CREATE FUNCTION murmur3(bytes bytea) RETURNS bigint LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    c1 constant numeric := x'87c37b91114253d5'::bigint;
    c2 constant numeric := x'4cf5ad432745937f'::bigint;
    size constant int := length(bytes);
    h bigint[] := '{0,0}';
    k bigint[];
BEGIN
    FOR block IN 0 .. size BY 16 LOOP
        -- Two little-endian words. The last block is padded with zeros, and may be empty.
        k := '{0,0}';
        FOR byte IN 0 .. least(16, size - block) - 1 LOOP
            k[1 + byte / 8] := k[1 + byte / 8] | (get_byte(bytes, block + byte)::bigint << (byte % 8 * 8));
        END LOOP;
        h[1] := h[1] # tidemark.wrap_64(tidemark.rotate_64(tidemark.wrap_64(k[1] * c1), 31) * c2);
        IF block + 16 <= size THEN
            h[1] := tidemark.wrap_64((tidemark.rotate_64(h[1], 27)::numeric + h[2]) * 5 + x'52dce729'::int);
        END IF;
        h[2] := h[2] # tidemark.wrap_64(tidemark.rotate_64(tidemark.wrap_64(k[2] * c2), 33) * c1);
        IF block + 16 <= size THEN
            h[2] := tidemark.wrap_64((tidemark.rotate_64(h[2], 31)::numeric + h[1]) * 5 + x'38495ab5'::int);
        END IF;
    END LOOP;
    h[1] := tidemark.wrap_64((h[1] # size)::numeric + (h[2] # size));
    h[2] := tidemark.wrap_64((h[2] # size)::numeric + h[1]);
    FOR half IN 1 .. 2 LOOP
        -- The mask makes the shift an unsigned one.
        h[half] := tidemark.wrap_64((h[half] # ((h[half] >> 33) & 2147483647))::numeric * x'ff51afd7ed558ccd'::bigint);
        h[half] := tidemark.wrap_64((h[half] # ((h[half] >> 33) & 2147483647))::numeric * x'c4ceb9fe1a85ec53'::bigint);
        h[half] := h[half] # ((h[half] >> 33) & 2147483647);
    END LOOP;
    RETURN tidemark.wrap_64(h[1]::numeric + h[2]);
END $$;

-- The sketch that lists the hashes of some texts, as the class HllFormat describes it. NULL if there are none.
CREATE FUNCTION explicit_sketch(texts text[]) RETURNS bytea LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
BEGIN
    RETURN (SELECT '\x128e3f'::bytea || string_agg(int8send(hash), '' ORDER BY hash)
            FROM (SELECT DISTINCT tidemark.murmur3(convert_to(unnest(texts), 'UTF8'))) AS hashed (hash) WHERE hash <> 0);
END $$;

-- The cells of a pruned rollup, worked out from the day's events. The class RollupPruner prunes only what this can
-- work out. The rules for visits are those of the classes VisitIndex and EventOrder.
CREATE FUNCTION pruned_counts(site bigint, of_day date, starts_at timestamptz, grain text, dimension text,
                              has_sketches boolean)
RETURNS TABLE (bucket timestamptz, value text, events bigint, pageviews bigint, visitors bigint, visits bigint,
               bounces bigint, visit_ms bigint, requests bigint, status_from_300 bigint, status_from_400 bigint,
               status_from_500 bigint, users bytea, ips bytea)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 100 AS $$
DECLARE
    origin constant text[] := '{referrer, source, utm_source, utm_medium, utm_campaign, utm_term, utm_content}';
    entry_order constant text := 'time, page COLLATE "C", ' || array_to_string(origin, ' COLLATE "C", ') || ' COLLATE "C"';
    of_visit constant text := 'first_value(own) OVER (PARTITION BY visitor, visit ORDER BY is_pageview DESC, %s)';
    own_value constant text := CASE
        WHEN dimension = '' THEN 'NULL'
        WHEN dimension LIKE 'props.%' THEN format('props ->> %L', substr(dimension, length('props.') + 1))
        WHEN dimension IN ('entry_page', 'exit_page') THEN 'CASE WHEN visitor IS NOT NULL THEN page END'
        ELSE quote_ident(dimension) END;
    shown_value constant text := CASE
        WHEN dimension = 'exit_page' THEN format(of_visit, 'time DESC, page COLLATE "C" DESC')
        WHEN dimension = 'entry_page' OR dimension = ANY (origin) THEN format(of_visit, entry_order)
        ELSE 'own' END;
    of_events constant text := format($sql$
        SELECT *, (%s)::text AS own, name IS NOT DISTINCT FROM 'pageview' AS is_pageview
        FROM tidemark.events WHERE site_id = %s AND day = %L$sql$, own_value, site, of_day);
    of_any_grain constant text := format('count(status), count(*) FILTER (WHERE status >= 300),
        count(*) FILTER (WHERE status >= 400), count(*) FILTER (WHERE status >= 500),
        tidemark.explicit_sketch(array_agg(DISTINCT "user") FILTER (WHERE %L)),
        tidemark.explicit_sketch(array_agg(DISTINCT ip) FILTER (WHERE %1$L))', has_sketches);
BEGIN
    IF grain <> 'day' THEN
        RETURN QUERY EXECUTE format($sql$
            SELECT date_bin(%L, time, %L), own, count(*), count(*) FILTER (WHERE is_pageview),
                NULL::bigint, NULL::bigint, NULL::bigint, NULL::bigint, %s
            FROM (%s) AS event GROUP BY 1, 2$sql$, '1 ' || grain, starts_at, of_any_grain, of_events);
        RETURN;
    END IF;
    -- is_first picks one event of each visit in each cell, so that the visit counts there once.
    RETURN QUERY EXECUTE format($sql$
        SELECT %L::timestamptz, value, count(*), count(*) FILTER (WHERE is_pageview), count(DISTINCT visitor),
            count(*) FILTER (WHERE is_first), count(*) FILTER (WHERE is_first AND visit_events = 1),
            coalesce(sum(extract(epoch FROM duration) * 1000) FILTER (WHERE is_first), 0)::bigint, %s
        FROM (
            SELECT *, visitor IS NOT NULL AND row_number() OVER (PARTITION BY visitor, visit, value) = 1 AS is_first
            FROM (
                SELECT visitor, visit, is_pageview, status, "user", ip,
                    CASE WHEN visitor IS NULL THEN own ELSE %s END AS value,
                    count(*) OVER whole_visit AS visit_events,
                    max(time) OVER whole_visit - min(time) OVER whole_visit AS duration
                FROM (
                    SELECT *, count(*) FILTER (WHERE pause > '30 minutes') OVER (PARTITION BY visitor ORDER BY time) AS visit
                    FROM (SELECT *, time - lag(time) OVER (PARTITION BY visitor ORDER BY time) AS pause
                          FROM (%s) AS event) AS paused
                ) AS numbered
                WINDOW whole_visit AS (PARTITION BY visitor, visit)
            ) AS attributed
        ) AS picked
        GROUP BY value$sql$, starts_at, of_any_grain, shown_value, of_events);
END $$;

-- The stored cells as before, and then those of the pruned rollups. A day's totals are never pruned, so their row says
-- when the day starts. An hour with a late event has no hour or minute rollup until the worker has been back.
DO $$
BEGIN
    EXECUTE format($sql$
        CREATE OR REPLACE VIEW rollup_counts AS
        %s
        UNION ALL
        SELECT totals.site, totals.site_id, pruned.grain COLLATE "C", totals.day, bucket,
            bucket < coalesce(CASE pruned.grain WHEN 'minute' THEN marks.minute WHEN 'hour' THEN marks.hour
                                                ELSE marks.day END, 'infinity'),
            each.dimension COLLATE "C", value, cell.events, pageviews, visitors, visits, bounces, visit_ms,
            requests, status_from_300, status_from_400, status_from_500, users, ips
        FROM packed_rollups AS totals
            JOIN days ON (days.site_id, days.day) = (totals.site_id, totals.day)
            JOIN rollup_marks AS marks ON marks.site_id = totals.site_id,
            jsonb_each(days.pruned) AS pruned (grain, dimensions),
            jsonb_array_elements_text(pruned.dimensions) AS each (dimension),
            pruned_counts(totals.site_id, totals.day, totals.starts_at, pruned.grain, each.dimension,
                each.dimension = '' OR (pruned.grain = 'day' AND each.dimension = ANY (days.dimensions || 'name'::text))
            ) AS cell
        WHERE totals.grain = 'day' AND totals.dimension = '' AND (pruned.grain = 'day'
            OR days.hour_versions[1 + extract(epoch FROM bucket - totals.starts_at)::int / 3600] <= days.stamp)
        $sql$, rtrim(pg_get_viewdef('rollup_counts'), ';'));
END $$;
