/* MP4 through ffmpeg. It reads and writes open descriptors, so no name of the user's reaches its arguments. */
#include "io/output/formats.h"
#include "sim/error.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* In its own process group, so that Ctrl-C is Billow's to handle. Returns 0 or an errno value. */
static int spawn(const char *const *words, int input, int output, int messages, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int files[] = {input, output, messages};
    for (int k = 0; k < BW_COUNT(files); k++) {
        if (files[k] < 0)
            posix_spawn_file_actions_addopen(&actions, k, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, files[k], k);
    }
    int cause = posix_spawnp(child, words[0], &actions, &attributes, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static bool succeeds(pid_t child) {
    int status = -1;
    return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

bw_status bw_video_check(bw_error *error) {
    pid_t child;
    int cause = spawn((const char *[]){"ffmpeg", "-version", nullptr}, -1, -1, -1, &child);
    if (cause || !succeeds(child))
        return bw_fail(error, BW_ERROR_INPUT, "mp4 needs the program ffmpeg, which the package ffmpeg brings: %s",
                       cause ? strerror(cause) : "it fails to start");
    return BW_OK;
}

/* A socket, unlike a pipe, can be written without a signal if the reader has gone. ffmpeg then says why. */
static bw_status send_frames(const bw_reel *reel, int socket, bw_error *error) {
    bool listens = true;
    for (int k = 0; k < reel->count && listens; k++) {
        bw_file_name name = bw_name_of(reel->folder->run, reel->series->kind, 0, reel->numbers[k]);
        FILE *file = bw_folder_stream(reel->folder, name.text, O_RDONLY, "r");
        if (!file)
            return bw_folder_fail(reel->folder, "read", name.text, errno, error);
        char buffer[1 << 16];
        while (listens && !feof(file) && !ferror(file)) {
            size_t size = fread(buffer, 1, sizeof buffer, file);
            for (size_t done = 0; done < size && listens;) {
                ssize_t sent = TEMP_FAILURE_RETRY(send(socket, buffer + done, size - done, MSG_NOSIGNAL));
                listens = sent >= 0;
                done += (size_t)sent;
            }
        }
        bool failed = ferror(file);
        fclose(file);
        if (failed)
            return bw_folder_fail(reel->folder, "read", name.text, EIO, error);
    }
    return BW_OK;
}

static int encode_with(const bw_reel *reel, int file, int messages, const int sockets[2], bw_error *error) {
    bw_file_name rate = bw_file_name_make("%.0f/1001000", fmax(reel->fps * 1001000, 1));
    /* Over black, with even sides, and in the colours that players assume. */
    const char *filters = "format=gbrap,premultiply=inplace=1,pad=ceil(iw/2)*2:ceil(ih/2)*2,"
                          "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p";
    /* clang-format off */
    const char *words[] = {
        "ffmpeg", "-v", "error", "-xerror", "-f", "image2pipe", "-c:v", "png", "-framerate", rate.text, "-i", "pipe:0",
        "-vf", filters, "-c:v", "libx264", "-crf", "16", "-threads", "8",
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-movflags", "+faststart", "-f", "mp4", "-y", "file:/proc/self/fd/1", nullptr};
    /* clang-format on */
    pid_t child;
    int cause = spawn(words, sockets[0], file, messages, &child);
    close(sockets[0]);
    bw_status status = cause ? BW_OK : send_frames(reel, sockets[1], error);
    close(sockets[1]);
    if (cause)
        return cause;
    char said[400] = "";
    bool ended_well = succeeds(child);
    /* It prints only errors, and does not fail for all of them. */
    if ((pread(messages, said, sizeof said - 1, 0) > 0 || !ended_well) && status == BW_OK)
        status = bw_fail(error, BW_ERROR_FILE, "ffmpeg could not write %s/%s.mp4: %.*s", reel->folder->path,
                         reel->folder->run, (int)strcspn(said, "\n"), said);
    return status == BW_OK ? 0 : -1;
}

static int encode(int file, const void *reel, bw_error *error) {
    int sockets[2], messages = memfd_create("ffmpeg", MFD_CLOEXEC);
    if (messages < 0)
        return errno;
    int cause = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0
                    ? errno
                    : encode_with(reel, file, messages, sockets, error);
    close(messages);
    return cause;
}

bw_status bw_video_make(const bw_reel *reel, bw_error *error) {
    return bw_folder_fill(reel->folder, bw_name_of(reel->folder->run, BW_FILE_VIDEO, 0, 0).text, encode, reel, error);
}
