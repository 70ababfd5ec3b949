package io.tidemark.engine.scan.table;

import io.tidemark.model.event.Field;
import io.tidemark.model.source.Channel;
import io.tidemark.model.source.ClickIds;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.TextColumn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Channel} of each visit of a table, classifying each distinct origin only once. */
final class VisitChannels {
    /** The names of all channels. A channel's code is one more than its ordinal. */
    static final TextColumn TEXTS = namesOfChannels();

    /** Limits the memory taken on a site where nearly every visit has a different origin. */
    private static final int MAX_CACHED_ORIGINS = 10_000;

    private final Table table;
    private final Map<Origin, Integer> channelsByOrigin = new HashMap<>();

    /** The codes of the values that decide a channel. */
    private record Origin(int source, int medium, int clickId) {}

    private VisitChannels(Table table) {
        this.table = table;
    }

    /** The code of each visit's channel. */
    static IntColumn of(Table table) {
        int count = table.visits().count();
        int[] sources = codesByVisit(table, Field.SOURCE.label(), count);
        int[] mediums = codesByVisit(table, Field.UTM_MEDIUM.label(), count);
        int[] clickIds = codesByVisit(table, ClickIds.FIELD, count);
        VisitChannels classifier = new VisitChannels(table);
        // Most visits have a source at most, and an array finds its channel faster than the map does.
        int[] channelsBySource = new int[table.texts(Field.SOURCE.label()).size()];
        int[] channels = new int[count];
        for (int visit = 0; visit < count; visit++) {
            int source = sources[visit];
            if (mediums[visit] != Dictionary.MISSING || clickIds[visit] != Dictionary.MISSING) {
                channels[visit] = classifier.cachedChannelOf(new Origin(source, mediums[visit], clickIds[visit]));
                continue;
            }
            if (channelsBySource[source] == Dictionary.MISSING) {
                channelsBySource[source] =
                        classifier.channelOf(new Origin(source, Dictionary.MISSING, Dictionary.MISSING));
            }
            channels[visit] = channelsBySource[source];
        }
        return IntColumn.of(channels, count);
    }

    private static int[] codesByVisit(Table table, String field, int visitCount) {
        return VisitColumns.attribute(table, field).toArray(visitCount);
    }

    private int cachedChannelOf(Origin origin) {
        Integer channel = channelsByOrigin.get(origin);
        if (channel == null) {
            channel = channelOf(origin);
            if (channelsByOrigin.size() < MAX_CACHED_ORIGINS) {
                channelsByOrigin.put(origin, channel);
            }
        }
        return channel;
    }

    private int channelOf(Origin origin) {
        Channel channel = Channel.of(
                text(Field.SOURCE.label(), origin.source),
                text(Field.UTM_MEDIUM.label(), origin.medium),
                text(ClickIds.FIELD, origin.clickId));
        return channel.ordinal() + 1;
    }

    private @Nullable String text(String field, int code) {
        return code == Dictionary.MISSING ? null : table.texts(field).text(code);
    }

    private static TextColumn namesOfChannels() {
        Dictionary names = new Dictionary();
        Arrays.stream(Channel.values()).forEach(channel -> names.add(channel.label()));
        return TextColumn.of(names);
    }
}
