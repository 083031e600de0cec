#include "interrupt.h"
#include "options.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const Command COMMANDS[] = {
    {"new", "[TEMPLATE]", "Copy a starter scene, or list them", OPTIONS_HELP | OPTIONS_NEW, command_new},
    {"run", "SCENE", "Simulate a Lua scene and write its files",
     OPTIONS_HELP | OPTIONS_SIMULATION | OPTIONS_SCENE | OPTIONS_FILES | OPTIONS_CHECKPOINTS, command_run},
    {"render", "SCENE", "Make new pictures from a run's VDB files, without simulating",
     OPTIONS_HELP | OPTIONS_SIMULATION | OPTIONS_SCENE | OPTIONS_FILES | OPTIONS_CACHE, command_render},
    {"sweep", "SCENE", "Run every combination of some values, one folder each",
     OPTIONS_HELP | OPTIONS_SIMULATION | OPTIONS_SCENE | OPTIONS_FILES | OPTIONS_CHECKPOINTS | OPTIONS_SWEEP,
     command_sweep},
    VIEW_COMMAND(command_view_absent),
    {"check", "SCENE", "Validate a scene; print its grid, devices, memory and outputs",
     OPTIONS_HELP | OPTIONS_SIMULATION | OPTIONS_SCENE | OPTIONS_FILES | OPTIONS_CHECKPOINTS, command_check},
    {"devices", nullptr, "List every usable device", OPTIONS_HELP, command_devices},
    {"bench", "[CASE]", "Time jet, plume, picture and steady, or one of those, fields, files or a scene",
     OPTIONS_HELP | OPTIONS_SIMULATION | OPTIONS_BENCH, command_bench},
};

static void print_help(void) {
    printf("Usage: billow COMMAND [OPTIONS]\n\n  3D smoke and fire on GPUs and the CPU\n\nCommands:\n");
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT(COMMANDS); command++) {
        char usage[32];
        snprintf(usage, sizeof usage, "%s %s", command->name, command->operand ? command->operand : "");
        printf("  %-15s %s\n", usage, command->summary);
    }
    printf("\nOptions:\n"
           "  -h, --help     Print this help or, after a command, that command's options\n"
           "      --version  Print the version\n"
           "\nExit codes:\n"
           "  0  success\n"
           "  2  bad usage, scene or input file\n"
           "  3  a device is missing, failed or ran out of memory\n"
           "  4  a file could not be written\n"
           "  5  the simulation blew up, or the pressure did not converge\n");
}

static bw_status execute(const Command *command, int count, char **arguments, bw_cluster **cluster, bw_error *error) {
    /* Before parsing, since --settings may name a pipe, which can be read only once. */
    if (command->groups & OPTIONS_WINDOW)
        TRY(become_viewer(arguments, error));
    Options options;
    bw_status status = options_parse(command, count, arguments, &options, error);
    if (status == BW_OK && options.help) {
        print_command_help(command);
    } else if (status == BW_OK) {
        if (command->groups & OPTIONS_SIMULATION)
            status = bw_cluster_join(cluster, error);
        options.sim.cluster = *cluster;
        if (status == BW_OK)
            status = command->execute(&options, error);
    }
    options_free(&options);
    return status;
}

static bw_status dispatch(int count, char **arguments, bw_cluster **cluster, bw_error *error) {
    if (count < 1)
        return fail(error, BW_ERROR_INPUT, "missing command; see 'billow --help'");
    const char *word = arguments[0];
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT(COMMANDS); command++)
        if (strcmp(word, command->name) == 0)
            return execute(command, count, arguments, cluster, error);

    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        print_help();
    else if (strcmp(word, "--version") == 0)
        printf("billow %s\n", bw_version());
    else
        return fail(error, BW_ERROR_INPUT, "unknown %s '%s'; see 'billow --help'", *word == '-' ? "option" : "command",
                    word);
    return BW_OK;
}

int main(int argc, char **argv) {
    /* A file size limit then fails the write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);

    bw_error error = {0};
    bw_cluster *cluster = nullptr;
    bw_status status = flush_output(dispatch(argc - 1, argv + 1, &cluster, &error), &error);
    status = bw_cluster_agree(cluster, status, &error);
    if (status != BW_OK && (bw_cluster_rank(cluster) == 0 || bw_cluster_is_broken(cluster)))
        fprintf(stderr, "billow: %s\n", error.message);
    bw_cluster_leave(cluster, (int)status);
    if (status == BW_OK)
        interrupt_deliver();
    return (int)status;
}
