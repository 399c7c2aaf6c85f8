package io.counters.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.logging.LogManager;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, runs one command and turns its end into an exit code. */
@Command(
        name = "counters",
        description = "Reads and changes the counters, latches, stock and quotas that processes share.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        commandListHeading = "%nCommands:%n",
        footer = {
            "",
            "Examples:",
            "  counters add orders 1",
            "  counters --store etcd://127.0.0.1:2379 latch list",
            "  counters --namespace shop backup shop.db",
            "  counters latch pending --help"
        },
        subcommands = {
            ListCommand.class,
            ValueCommands.Get.class,
            DescribeCommand.class,
            ValueCommands.Add.class,
            LookUpCommand.class,
            ValueCommands.Assign.class,
            AdminCommands.Resize.class,
            AdminCommands.Reset.class,
            AdminCommands.ReadOnly.class,
            AdminCommands.Delete.class,
            AdminCommands.Sweep.class,
            LatchCommands.class,
            StockCommands.class,
            QuotaCommands.class,
            SequenceCommands.class,
            NamespacesCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            CopyCommand.class,
            DemoCommand.class,
            DemoWorker.class
        })
public final class Main {
    private static final Pattern SECRET = Pattern.compile("(?is)(?<=://).+|(?<=password=).+");

    @Mixin
    private final CommonOptions options = new CommonOptions();

    @Option(names = "--version", versionHelp = true, order = 109, description = "Show the version.")
    boolean version;

    private Main() {}

    /** Runs the command and ends the JVM. */
    public static void main(String[] arguments) {
        // gRPC and PostgreSQL's driver log here, with stack traces, what the command reports in one line.
        LogManager.getLogManager().reset();
        System.exit(run(Terminal.system(), System.getenv(), arguments));
    }

    static int run(Terminal terminal, Map<String, String> environment, String... arguments) {
        Main main = new Main();
        CommandLine root = parser(main).setOut(terminal.out()).setErr(terminal.err());
        try {
            ParseResult parsed = root.parseArgs(arguments);
            if (!CommandLine.printHelpIfRequested(parsed)) {
                List<CommandLine> path = parsed.asCommandLineList();
                CommandLine command = path.get(path.size() - 1);
                if (!(command.getCommand() instanceof Action action)) {
                    command.usage(terminal.err());
                    return Exit.USAGE.code;
                }
                try (Invocation invocation = new Invocation(main.options, terminal, environment)) {
                    action.run(invocation);
                }
            }
            return Exit.DONE.code;
        } catch (ParameterException e) {
            explain(e, terminal, arguments);
            return Exit.USAGE.code;
        } catch (Exception | LinkageError | ServiceConfigurationError e) {
            boolean wrapped = e instanceof CompletionException || e instanceof ExecutionException;
            Throwable cause = wrapped ? requireNonNullElse(e.getCause(), e) : e;
            Exit exit = Exit.of(cause);
            boolean foreseen = exit != Exit.FAILED || cause instanceof Failure;
            terminal.note("counters: " + (foreseen ? cause.getMessage() : cause.toString()));
            return exit.code;
        } finally {
            terminal.out().flush();
        }
    }

    private static CommandLine parser(Main main) {
        CommandLine parser = new CommandLine(main)
                .setExpandAtFiles(false)
                .registerConverter(Kind.class, Kind::parse)
                .registerConverter(Duration.class, Arguments::duration)
                .registerConverter(ChronoUnit.class, Arguments::calendarUnit)
                .registerConverter(ZoneId.class, Arguments::zone)
                .registerConverter(Long.class, Arguments::number)
                .registerConverter(long.class, Arguments::number)
                .registerConverter(int.class, Arguments::smallNumber);
        Map<String, String> exits = new LinkedHashMap<>();
        for (Exit exit : Exit.values()) {
            exits.put(Integer.toString(exit.code), exit.meaning);
        }
        parser.getCommandSpec().usageMessage().exitCodeList(exits);
        parser.getCommandSpec().version("counters " + Main.class.getPackage().getImplementationVersion());
        shortenHelp(parser);
        return parser;
    }

    private static void shortenHelp(CommandLine command) {
        command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
        command.getSubcommands().values().forEach(Main::shortenHelp);
    }

    private static void explain(ParameterException e, Terminal terminal, String[] arguments) {
        // The parser quotes what it could not place, which may be a URI with its password.
        String message = String.valueOf(e.getMessage());
        for (String argument : arguments) {
            Matcher secret = SECRET.matcher(argument);
            if (secret.find()) {
                message = message.replace(secret.group(), "...");
            }
        }
        terminal.note("counters: " + message);
        if (e instanceof UnmatchedArgumentException unmatched) {
            unmatched.printSuggestions(terminal.err());
        }
        terminal.note("Try '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    }
}
