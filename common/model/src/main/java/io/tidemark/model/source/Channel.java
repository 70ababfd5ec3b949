package io.tidemark.model.source;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The kind of place that a visit came from.
 *
 * <p>It is not stored with events but derived from their source, medium and click id, so past events have one too.
 * Rollups do store it. A change to these rules, or to the channel of a {@linkplain KnownSources known source}, must
 * therefore come with a rebuild of the rollups, and a new format of the disk cache.
 */
public enum Channel {
    DIRECT("Direct"),
    ORGANIC_SEARCH("Organic Search"),
    PAID_SEARCH("Paid Search"),
    ORGANIC_SOCIAL("Organic Social"),
    PAID_SOCIAL("Paid Social"),
    EMAIL("Email"),
    AI_ASSISTANTS("AI Assistants"),
    AFFILIATES("Affiliates"),
    DISPLAY("Display"),
    REFERRAL("Referral");

    // These sets hold tags in the form that KnownSources.normalize gives them.
    private static final Set<String> EMPTY_TAGS = Set.of("", "direct", "none", "notset");
    private static final Set<String> DISPLAY_MEDIUMS =
            Set.of("display", "paiddisplay", "banner", "expandable", "interstitial", "programmatic");
    private static final Set<String> SEARCH_AD_MEDIUMS = Set.of("cpc", "ppc", "sem", "sea", "paidsearch", "searchpaid");
    private static final Set<String> OTHER_AD_MEDIUMS = Set.of("ad", "ads", "cpa", "cpv", "retargeting", "remarketing");

    private final String label;

    Channel(String label) {
        this.label = label;
    }

    /** The name in the API. */
    public String label() {
        return label;
    }

    /**
     * The channel of a visit. docs/events.md has these rules as a table.
     *
     * @param clickId the name of the click id parameter, such as {@code gclid}
     */
    public static Channel of(@Nullable String source, @Nullable String medium, @Nullable String clickId) {
        String tag = medium == null ? "" : KnownSources.normalize(medium);
        Channel bySource = ofSource(source);
        Channel byClick = ClickIds.channelOf(clickId);
        if (isEmail(tag)) {
            return EMAIL;
        }
        if (tag.startsWith("affiliate") || byClick == AFFILIATES) {
            return AFFILIATES;
        }
        if (DISPLAY_MEDIUMS.contains(tag)) {
            return DISPLAY;
        }
        boolean socialMedium = tag.contains("social") || tag.equals("sm");
        if (isPaid(tag) || (byClick != null && byClick != ORGANIC_SOCIAL)) {
            boolean social = socialMedium || bySource == ORGANIC_SOCIAL || bySource == PAID_SOCIAL;
            return social ? PAID_SOCIAL : ofAdvertisement(tag, bySource, byClick);
        }
        if (socialMedium) {
            return ORGANIC_SOCIAL;
        }
        if (bySource != DIRECT && bySource != REFERRAL) {
            return bySource;
        }
        if (byClick != null) {
            return byClick;
        }
        if (tag.equals("organic")) {
            return ORGANIC_SEARCH;
        }
        return EMPTY_TAGS.contains(tag) ? bySource : REFERRAL;
    }

    private static Channel ofSource(@Nullable String source) {
        if (source == null) {
            return DIRECT;
        }
        String tag = KnownSources.normalize(source);
        if (EMPTY_TAGS.contains(tag)) {
            return DIRECT;
        }
        // Only a plain word can mean email. A host such as newsletter.example.com is a web page.
        return source.indexOf('.') < 0 && isEmail(tag) ? EMAIL : KnownSources.channelOf(source);
    }

    private static Channel ofAdvertisement(String medium, Channel bySource, @Nullable Channel byClick) {
        if (byClick == PAID_SOCIAL || byClick == ORGANIC_SOCIAL) {
            return PAID_SOCIAL;
        }
        if (medium.equals("cpm") || byClick == DISPLAY) {
            return DISPLAY;
        }
        boolean searchEngine = bySource == ORGANIC_SEARCH || bySource == PAID_SEARCH;
        return searchEngine || byClick == PAID_SEARCH || SEARCH_AD_MEDIUMS.contains(medium) ? PAID_SEARCH : DISPLAY;
    }

    private static boolean isEmail(String tag) {
        return tag.equals("mail") || tag.startsWith("email") || tag.endsWith("email") || tag.contains("newsletter");
    }

    private static boolean isPaid(String medium) {
        return medium.startsWith("paid")
                || (medium.endsWith("paid") && !medium.endsWith("unpaid"))
                || medium.contains("cpc")
                || medium.equals("cpm")
                || SEARCH_AD_MEDIUMS.contains(medium)
                || OTHER_AD_MEDIUMS.contains(medium);
    }
}
