package io.tidemark.model.event;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in fields. Any other field is a prop, and its name starts with {@link #PROPS}. */
public enum Field {
    NAME,
    USER,
    HOSTNAME,
    PAGE,
    REFERRER,
    SOURCE,
    UTM_SOURCE,
    UTM_MEDIUM,
    UTM_CAMPAIGN,
    UTM_TERM,
    UTM_CONTENT,
    COUNTRY,
    REGION,
    CITY,
    DEVICE,
    BROWSER,
    OS,
    METHOD,
    STATUS,
    STATUS_CLASS,
    DURATION_MS,
    /** A keyed hash of the address, kept only by sites that count addresses. */
    IP,
    /**
     * Names the salt or key file with which the visitor was hashed from an IP address. Such a visitor gets a different
     * hash on each day. Events whose visitor came from an id have no value here.
     */
    HASH_KEY,
    // The fields below are not stored. Queries derive them.
    ENTRY_PAGE,
    EXIT_PAGE,
    CHANNEL,
    GOAL;

    /** The prefix of the name of every prop. */
    public static final String PROPS = "props.";
    /** The {@link #NAME} of a page view. */
    public static final String PAGEVIEW = "pageview";
    /** The {@link #NAME} of a request that an HTTP service handled. */
    public static final String REQUEST = "request";

    /**
     * The fields that say where a visit came from. In queries, every event of a visit has the values of the visit's
     * landing event.
     */
    public static final List<Field> ORIGIN =
            List.of(REFERRER, SOURCE, UTM_SOURCE, UTM_MEDIUM, UTM_CAMPAIGN, UTM_TERM, UTM_CONTENT);

    /** Consulted for each member of each event that is sent. A HashMap is quicker at that than an unmodifiable map. */
    private static final Map<String, Field> FIELDS_BY_LABEL =
            Arrays.stream(values()).collect(toMap(Field::label, field -> field));

    private static final Set<String> VISIT_LABELS = Stream.concat(
                    ORIGIN.stream(), Stream.of(ENTRY_PAGE, EXIT_PAGE, CHANNEL))
            .map(Field::label)
            .collect(toCollection(HashSet::new));

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The built-in field with that label, or null if there is none. */
    public static @Nullable Field named(String label) {
        return FIELDS_BY_LABEL.get(label);
    }

    public static boolean isProp(String label) {
        return label.startsWith(PROPS);
    }

    /** Whether an event's value for this field depends on the other events of its visit. */
    public static boolean belongsToVisit(String label) {
        return VISIT_LABELS.contains(label);
    }

    /** Whether only holders of a key may see this field, even on a public site. */
    public static boolean isPrivate(String label) {
        return isProp(label) || label.equals(USER.label);
    }

    /** The name in the API and in storage. */
    public String label() {
        return label;
    }

    /** Whether senders set it and exports show it. */
    public boolean isSent() {
        return isStored() && this != HASH_KEY;
    }

    /** Whether queries may group and filter by it. */
    public boolean isQueryable() {
        return this != IP && this != HASH_KEY;
    }

    /** Whether it is stored with each event. Queries derive the other fields. */
    public boolean isStored() {
        return this != ENTRY_PAGE && this != EXIT_PAGE && this != CHANNEL && this != GOAL;
    }
}
