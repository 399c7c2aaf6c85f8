package io.counters.spring;

import static java.util.stream.Collectors.joining;

import io.counters.core.config.ServiceLinks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.PropertySources;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Takes each property under {@code counters} that is no setting as an option of the store, which the builder uses or
 * refuses. Binding a map would not do: {@code counters.options.tls-ca} and {@code COUNTERS_TLS_CA} are unrelated names
 * to Spring, so the one from the higher source would not win.
 */
final class StoreOptions {
    private static final ConfigurationPropertyName COUNTERS = ConfigurationPropertyName.of("counters");
    private static final ConfigurationPropertyName OPTIONS = COUNTERS.append("options");
    private static final ConfigurationPropertyName TEST_KIT = COUNTERS.append("tck");

    /** Asked for by name, since a source of secrets may be unable to list what it has. */
    private static final List<String> CREDENTIALS = List.of("user", "password", "password-file");

    private StoreOptions() {}

    /** Returns the value of each option from the first source that has it. */
    static Map<String, String> read(PropertySources sources) {
        var placeholders = new PropertySourcesPlaceholdersResolver(sources);
        Map<String, String> options = new LinkedHashMap<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.from(sources)) {
            for (ConfigurationPropertyName name : names(source)) {
                ConfigurationProperty property = source.getConfigurationProperty(name);
                String option = option(name);
                if (property == null || isSetting(source, name) || isServiceLink(source, option)) {
                    continue;
                }
                String value = String.valueOf(placeholders.resolvePlaceholders(property.getValue()));
                // An empty COUNTERS_TLS, as a template leaves it, must not hide the setting of a lower source.
                if (!value.isBlank() || OPTIONS.isAncestorOf(name) || CREDENTIALS.contains(option)) {
                    options.putIfAbsent(option, value);
                }
            }
        }
        CREDENTIALS.forEach(option -> options.computeIfPresent(option, (key, value) -> value.isBlank() ? null : value));
        return options;
    }

    /** Within one source, {@code counters.options.user} comes before {@code counters.user}. */
    private static List<ConfigurationPropertyName> names(ConfigurationPropertySource source) {
        List<ConfigurationPropertyName> listed = source instanceof IterableConfigurationPropertySource iterable
                ? iterable.stream().filter(COUNTERS::isAncestorOf).toList()
                : List.of();
        return Stream.of(
                        listed.stream().filter(OPTIONS::isAncestorOf),
                        CREDENTIALS.stream().map(COUNTERS::append),
                        listed.stream())
                .flatMap(names -> names)
                .filter(name -> !name.equals(OPTIONS) && !TEST_KIT.isAncestorOf(name))
                .distinct()
                .toList();
    }

    private static String option(ConfigurationPropertyName name) {
        return IntStream.range(OPTIONS.isAncestorOf(name) ? 2 : 1, name.getNumberOfElements())
                .mapToObj(index -> name.getElement(index, Form.ORIGINAL))
                .collect(joining("-"))
                .replaceAll("[._]|(?<=[a-z])(?=[A-Z])", "-")
                .toLowerCase(Locale.ROOT);
    }

    /** Spring binds COUNTERS_POLL_INTERVAL, which it lists as counters.poll.interval, but no property of that name. */
    private static boolean isSetting(ConfigurationPropertySource source, ConfigurationPropertyName name) {
        return CountersProperties.NAMES.stream()
                .map(COUNTERS::append)
                .anyMatch(setting ->
                        letters(setting).equals(letters(name)) && source.getConfigurationProperty(setting) != null);
    }

    private static String letters(ConfigurationPropertyName name) {
        return name.toString().replaceAll("[.-]", "");
    }

    private static boolean isServiceLink(ConfigurationPropertySource source, String option) {
        return source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource && ServiceLinks.includes(option);
    }
}
