-- Rows of segment_columns are soon compacted or encoded, and compressing their codes would take more of PostgreSQL's
-- time than all else that storing events involves. Texts are still compressed, since they can be of any size.
DO $$
BEGIN
    ALTER TABLE segment_columns ALTER codes SET STORAGE EXTERNAL, ALTER positions SET STORAGE EXTERNAL;
EXCEPTION WHEN feature_not_supported THEN
    -- Citus cannot change this for a table that is already distributed. Such a cluster keeps compressing.
    NULL;
END $$;
