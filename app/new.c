/* billow new. The starter scenes are in the program, so that it finds them wherever it is. */
#include "app.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct Template {
    const char *name, *file, *text;
} templates[] = {
#include "templates.h"
};

static bw_status copy(const struct Template *template, const char *path, bw_error *error) {
    FILE *file = fopen(path, "wxe");
    if (!file && errno == EEXIST)
        return fail(error, BW_ERROR_INPUT, "%s exists already; name another file with -o", path);
    if (file && (fputs(template->text, file) < 0) + (fclose(file) != 0) == 0) {
        printf("wrote %s\n", path);
        return BW_OK;
    }
    fail(error, BW_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
    if (file)
        remove(path);
    return error->status;
}

bw_status command_new(const Options *options, bw_error *error) {
    for (const struct Template *t = templates; t < templates + COUNT(templates); t++) {
        const char *summary = t->text + strspn(t->text, "- ");
        if (!options->operand)
            printf("%-10s %.*s\n", t->name, (int)strcspn(summary, "\n"), summary);
        else if (strcmp(options->operand, t->name) == 0 || strcmp(options->operand, t->file) == 0)
            return copy(t, options->folder ? options->folder : t->file, error);
    }
    return options->operand
               ? fail(error, BW_ERROR_INPUT, "there is no template '%s'; 'billow new' lists them", options->operand)
               : BW_OK;
}
