package io.tidemark.engine.scan.table;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.TextColumn;

/**
 * Short hashes of a table's texts, by which a filter finds its values among them without reading the others. Different
 * texts can share a hash, so a match must be confirmed. The hashes are kept in the disk cache, so they have no seed.
 */
public final class ValueHashes {
    /** One more than the highest hash, which makes each fit in two bytes. */
    public static final int LIMIT = 1 << Character.SIZE;

    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private ValueHashes() {}

    public static int of(byte[] utf8) {
        return (int) HASHER.hashBytesToLong(utf8) & (LIMIT - 1);
    }

    /** The hash of each code's text. The missing value has the hash of empty text. */
    static IntColumn byCode(TextColumn texts) {
        int[] hashes = new int[texts.size()];
        hashes[0] = of(new byte[0]);
        for (int code = 1; code < hashes.length; code++) {
            hashes[code] = of(texts.utf8(code));
        }
        return IntColumn.of(hashes, hashes.length);
    }
}
