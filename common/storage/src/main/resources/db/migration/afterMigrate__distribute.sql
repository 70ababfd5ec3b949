-- Runs at every start. Where Citus is installed, it spreads each table that has a site_id over the workers, with all
-- of a site's rows on one of them. Tables that already have rows are converted in place.
DO $$
DECLARE
    pending regclass;
    reader  regproc;
BEGIN
    IF NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') THEN
        RETURN;
    END IF;
    -- Giving up on a lock, as migrations do, would throw away the rows copied so far.
    SET LOCAL lock_timeout = 0;
    -- Replicas that start together take turns, and all but the first find nothing to do.
    PERFORM pg_advisory_xact_lock('sites'::regclass::oid::bigint);
    SET LOCAL citus.multi_shard_modify_mode = 'sequential';

    -- The views call these from a shard, to read one beside it.
    FOR reader IN
        SELECT oid FROM pg_proc WHERE proname IN ('stored_field', 'stored_prop_names', 'pruned_counts')
            AND pronamespace = current_schema()::regnamespace AND proconfig IS NULL
    LOOP
        EXECUTE format('ALTER FUNCTION %s SET citus.allow_nested_distributed_execution = on', reader);
    END LOOP;

    -- A copy on every node lets the views join a site's name to its rows.
    IF NOT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = 'sites'::regclass) THEN
        PERFORM create_reference_table('sites');
        PERFORM truncate_local_data_after_distributing_table('sites');
    END IF;

    FOR pending IN
        SELECT attrelid FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
        WHERE attname = 'site_id' AND relkind = 'r' AND relnamespace = current_schema()::regnamespace
            AND NOT relation_is_a_known_shard(attrelid) AND attrelid NOT IN (SELECT logicalrelid FROM pg_dist_partition)
        ORDER BY relname <> 'rollup_marks'
    LOOP
        PERFORM create_distributed_table(pending, 'site_id', colocate_with =>
            CASE pending WHEN 'rollup_marks'::regclass THEN 'none' ELSE 'rollup_marks' END);
        PERFORM truncate_local_data_after_distributing_table(pending);
    END LOOP;
END $$;
