package io.counters.core.config;

import java.util.regex.Pattern;

/** The variables that Kubernetes sets in every pod of a namespace that has a service whose name starts with "counters". */
public final class ServiceLinks {
    private static final Pattern OPTION = Pattern.compile("(.*-)?(service-host|service-port(-.*)?|port(-\\d.*)?)");

    private ServiceLinks() {}

    /** Returns whether one of them would be read as this option, such as {@code service-host}. */
    public static boolean includes(String option) {
        return OPTION.matcher(option).matches();
    }
}
