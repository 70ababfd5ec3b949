-- The columns of segments of format 2, and the views over both formats. docs/storage.md describes the encodings.

-- Rows of segment_columns are short-lived, and these mostly stay. Kept apart, these are not mixed with dead space, and
-- vacuum can give back the whole of the other table after an import or an upgrade.
CREATE TABLE encoded_columns (
    site_id    bigint NOT NULL,
    segment_id bigint NOT NULL,
    field      text   COLLATE "C" NOT NULL,
    dictionary bytea  NOT NULL,
    codes      bytea  NOT NULL,
    positions  bytea,
    encoding   text   COLLATE "C" NOT NULL,
    PRIMARY KEY (site_id, segment_id, field)
) WITH (autovacuum_vacuum_scale_factor = 0.05, toast.autovacuum_vacuum_scale_factor = 0.05);

-- The columns of both formats. Runs that are stored without positions are the segment's visitors, and get theirs.
CREATE VIEW stored_columns AS
SELECT site_id, segment_id, field, 'plain' COLLATE "C" AS encoding, dictionary, codes, positions FROM segment_columns
UNION ALL
SELECT site_id, segment_id, field, encoding, dictionary, codes,
    CASE WHEN encoding = 'runs' AND positions IS NULL THEN (
        SELECT visitor.positions FROM encoded_columns AS visitor
        WHERE (visitor.site_id, visitor.segment_id, visitor.field) = (own.site_id, own.segment_id, 'visitor')
    ) ELSE positions END
FROM encoded_columns AS own;

-- Packed numbers that fit in an int. Narrowing the result of unpack would take another pass over them.
CREATE FUNCTION unpack_ints(packed bytea) RETURNS int[] LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    bits  varbit := ('x' || encode(packed, 'hex'))::varbit;
    width int := substring(bits FOR 8)::int;
    count int := substring(bits FROM 9 FOR 32)::int;
BEGIN
    RETURN ARRAY(SELECT substring(bits FROM generate_series(41, 40 + count * width, width) FOR width)::int);
END $$;

-- A bitmap as a text of zeros and ones, one for each event.
CREATE FUNCTION unpack_bitmap(packed bytea, events int) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN rpad(substring(('x' || encode(packed, 'hex'))::varbit FROM 41)::text, events, '0');

-- The lengths of the runs whose first events a bitmap marks: 1011 and five events give {2,1,2}.
CREATE FUNCTION run_lengths(packed bytea, events int) RETURNS int[] LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    -- The bitmap starts with a mark, and each mark is followed by the zeros of its run.
    RETURN (ARRAY(SELECT octet_length(string_to_table(tidemark.unpack_bitmap(packed, events), '1')) + 1))[2:];
END $$;

-- Each value as many times as its number says: {7,8} and {2,1} give {7,7,8}.
CREATE FUNCTION repeat_each(numbers int[], times int[]) RETURNS int[] LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
    RETURN ARRAY(SELECT number FROM (
        SELECT number, generate_series(1, count) FROM (SELECT unnest(numbers), unnest(times)) AS run (number, count)
    ) AS repeated);
END $$;

-- The events that a bitmap marks, numbered from 1.
CREATE FUNCTION marked_events(packed bytea, events int) RETURNS int[] LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN coalesce(array_positions(string_to_array(unpack_bitmap(packed, events), NULL), '1' COLLATE "C"), '{}');

-- A field's code for each event, at least up to the last event that has one.
CREATE FUNCTION decode_codes(encoding text, codes bytea, positions bytea, events int) RETURNS int[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    stored   int[];
    by_event int[];
    event    int;
    place    int := 1;
BEGIN
    IF encoding = 'plain' AND positions IS NOT NULL THEN
        RETURN tidemark.unpack_codes(codes, positions);
    END IF;
    stored := tidemark.unpack_ints(codes);
    CASE encoding
    WHEN 'plain' THEN
        RETURN stored;
    WHEN 'runs' THEN
        RETURN tidemark.repeat_each(stored, tidemark.run_lengths(positions, events));
    WHEN 'exceptions' THEN
        by_event := array_fill(stored[1], ARRAY[events]);
        FOREACH event IN ARRAY tidemark.marked_events(positions, events) LOOP
            place := place + 1;
            by_event[event] := stored[place];
        END LOOP;
        RETURN by_event;
    END CASE;
END $$;

-- The value of each event that has one. Events are numbered from 1.
CREATE FUNCTION decode_column(encoding text, dictionary bytea, codes bytea, positions bytea, events int)
RETURNS TABLE (event int, value text) LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    texts  jsonb := tidemark.unpack_dictionary(dictionary);
    stored int[];
    places int[];  -- the event of each stored code, or NULL if every event has one
BEGIN
    IF encoding = 'plain' THEN
        stored := tidemark.unpack_ints(codes);
        places := CASE WHEN positions IS NOT NULL THEN ARRAY(SELECT unnest(tidemark.unpack_gaps(positions)) + 1) END;
    ELSIF encoding = 'exceptions' THEN
        stored := tidemark.unpack_ints(codes);
        IF stored[1] = 0 THEN
            stored := stored[2:];
            places := tidemark.marked_events(positions, events);
        END IF;
    END IF;
    IF encoding <> 'plain' AND places IS NULL THEN
        stored := tidemark.decode_codes(encoding, codes, positions, events);
    END IF;
    RETURN QUERY SELECT coalesce(places[place], place), texts ->> code
                 FROM (SELECT unnest(stored), generate_series(1, cardinality(stored))) AS cell (code, place)
                 WHERE code > 0;
END $$;

-- Each event's milliseconds since its segment's first_time.
CREATE FUNCTION decode_times(encoding text, dictionary bytea, codes bytea, positions bytea, events int) RETURNS int[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    marks  text[] COLLATE "C";
    bits   varbit;
    width  int;
    places int[];
    millis int[];
BEGIN
    IF encoding = 'plain' THEN
        RETURN tidemark.unpack_ints(codes);
    END IF;
    marks := string_to_array(tidemark.unpack_bitmap(positions, events), NULL);
    millis := array_fill(0, ARRAY[events]);
    -- The loops cut each number from the bits themselves, which is faster than unpacking an array first.
    bits := ('x' || encode(substring(dictionary FROM 6), 'hex'))::varbit;
    width := get_byte(dictionary, 0);
    places := array_positions(marks, '1');
    FOR each IN 1 .. cardinality(places) LOOP
        millis[places[each]] := substring(bits FROM (each - 1) * width + 1 FOR width)::int;
    END LOOP;
    bits := ('x' || encode(substring(codes FROM 6), 'hex'))::varbit;
    width := get_byte(codes, 0);
    places := array_positions(marks, '0');
    FOR each IN 1 .. cardinality(places) LOOP
        millis[places[each]] := millis[places[each] - 1] + substring(bits FROM (each - 1) * width + 1 FOR width)::int;
    END LOOP;
    RETURN millis;
END $$;

-- For each event, the place of its visitor among the hashes. The first hash is 0, and may have no events.
CREATE FUNCTION decode_visitors(encoding text, dictionary bytea, codes bytea, positions bytea, events int) RETURNS int[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    hashes  int := ('x' || encode(substring(dictionary FROM 2 FOR 4), 'hex'))::bit(32)::int;
    lengths int[] := CASE encoding WHEN 'plain' THEN tidemark.unpack_ints(codes)
                                   ELSE tidemark.run_lengths(positions, events) END;
BEGIN
    RETURN tidemark.repeat_each(ARRAY(SELECT generate_series(hashes - cardinality(lengths) + 1, hashes)), lengths);
END $$;

-- Some columns of a segment. Citus cannot plan the views with these look-ups in them, but can call them on each node.
CREATE FUNCTION stored_field(site bigint, segment bigint, name text)
RETURNS TABLE (encoding text, dictionary bytea, codes bytea, positions bytea)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
BEGIN
    RETURN QUERY SELECT stored.encoding, stored.dictionary, stored.codes, stored.positions
                 FROM tidemark.stored_columns AS stored
                 WHERE site_id = site AND segment_id = segment AND field = name COLLATE "C";
END $$;

CREATE FUNCTION stored_prop_names(site bigint, segment bigint) RETURNS TABLE (field text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 AS $$
BEGIN
    RETURN QUERY SELECT stored.field FROM tidemark.stored_columns AS stored
                 WHERE site_id = site AND segment_id = segment AND stored.field LIKE 'props.%';
END $$;

-- The views events and event_props, whose lists of columns are written out here for each built-in field.
-- A segment's columns are decoded once, and only those that a query uses: OFFSET 0 keeps the planner from repeating
-- that for each event. It must not carry whole columns through a sort or a join either. So they are looked up by
-- sites.id, which makes it join sites first, and leaves only the loop over the events to follow.
DO $$
DECLARE
    stored constant text := 'FROM stored_field(sites.id, segments.id, %L)';
    fresh constant text := 'sites JOIN (SELECT site_id, day, time, visitor, fields::jsonb FROM fresh_events) AS fresh
                            ON site_id = sites.id';
    unpacked text := format('segments.events,
        (SELECT decode_times(encoding, dictionary, codes, positions, segments.events) %s) AS millis,
        (SELECT unpack_gaps(dictionary) %s) AS visitors,
        (SELECT decode_visitors(encoding, dictionary, codes, positions, segments.events) %2$s) AS visitor_codes',
        format(stored, 'time'), format(stored, 'visitor'));
    of_segment text := $sql$first_time + millis[event] * interval '1 millisecond' AS time,
                            nullif(visitors[visitor_codes[event]], 0) AS visitor$sql$;
    of_fresh text := 'sites.name, site_id, day, time, nullif(visitor, 0)';
    field text;
    conversion text;
BEGIN
    FOREACH field IN ARRAY '{name, user, hostname, page, referrer, source, utm_source, utm_medium, utm_campaign,
                             utm_term, utm_content, country, region, city, device, browser, os, method, status,
                             status_class, duration_ms, ip}'::text[] LOOP
        conversion := CASE field WHEN 'status' THEN 'int4' WHEN 'duration_ms' THEN 'as_number' ELSE '' END;
        unpacked := unpacked || format(', (SELECT unpack_dictionary(dictionary) %1$s) AS %2$s_texts,
            (SELECT decode_codes(encoding, codes, positions, segments.events) %1$s) AS %2$s_codes',
            format(stored, field), field);
        of_segment := of_segment || format(', %s(%s_texts ->> %2$s_codes[event]) AS %2$I', conversion, field);
        of_fresh := of_fresh || format(', %s(fields ->> %L)', conversion, field);
    END LOOP;

    EXECUTE format($sql$
        CREATE OR REPLACE VIEW events AS
        SELECT sites.name AS site, segments.site_id, segments.day, %2$s, coalesce(props, '{}') AS props
        FROM sites JOIN segments ON segments.site_id = sites.id,
            LATERAL (SELECT %1$s OFFSET 0) AS unpacked, LATERAL (
                SELECT event, props FROM (SELECT generate_series(1, unpacked.events)) AS every (event) LEFT JOIN (
                    SELECT event, jsonb_object_agg(substr(field, length('props.') + 1), value) AS props
                    FROM stored_prop_names(sites.id, segments.id), stored_field(sites.id, segments.id, field),
                        decode_column(encoding, dictionary, codes, positions, unpacked.events)
                    GROUP BY event
                ) AS gathered USING (event)
                OFFSET 0
            ) AS numbered
        UNION ALL
        SELECT %3$s, (SELECT coalesce(jsonb_object_agg(substr(key, length('props.') + 1), value), '{}')
                      FROM jsonb_each(fields) WHERE key LIKE 'props.%%')
        FROM %4$s;

        CREATE OR REPLACE VIEW event_props AS
        SELECT sites.name AS site, segments.site_id, segments.day, event.*,
            substr(prop.field, length('props.') + 1) COLLATE "default" AS prop
        FROM sites JOIN segments ON segments.site_id = sites.id,
            stored_prop_names(segments.site_id, segments.id) AS prop, LATERAL (
            SELECT %2$s, value
            FROM (SELECT %1$s, own.* FROM stored_field(segments.site_id, segments.id, prop.field) AS own OFFSET 0)
                    AS unpacked,
                decode_column(unpacked.encoding, unpacked.dictionary, unpacked.codes, unpacked.positions, unpacked.events)
            OFFSET 0
        ) AS event
        UNION ALL
        SELECT %3$s, value, substr(key, length('props.') + 1)
        FROM %4$s, jsonb_each_text(fields) WHERE key LIKE 'props.%%'
        $sql$, unpacked, of_segment, of_fresh, fresh);
END $$;

-- They would see only the segments of format 1.
DROP FUNCTION stored_column, stored_props;
