/* Streams, events and graphs. */
#include <stdlib.h>
#include <string.h>

#include "tests/double/double.h"

struct Graph {
    int device;
    Work *first, *last;
};

struct Stream {
    struct Graph queue;
    long queued, done;
    struct Graph *capture;
    bool is_open;
};

struct Event {
    int device;
    cudaStream_t stream; /* NULL until it is recorded */
    long position;
};

/* Never reused, since a wait may outlive its stream. */
enum { MAX_STREAMS = 256 };
static struct Stream streams[MAX_STREAMS];
static int stream_count;
static thread_local bool capturing;

static void *create(size_t bytes) {
    void *object = calloc(1, bytes);
    REQUIRE(object);
    runtime.objects++;
    return object;
}

static void destroy(void *object) {
    runtime.objects--;
    free(object);
}

static void append(struct Graph *list, const Work *work) {
    Work *copy = memcpy(create(sizeof *copy), work, sizeof *copy);
    copy->next = nullptr;
    *(list->first ? &list->last->next : &list->first) = copy;
    list->last = copy;
}

static void run_until(cudaStream_t stream, long position) {
    for (; stream->done < position; stream->done++) {
        Work *work = stream->queue.first;
        if (work->type == WAIT)
            run_until(work->other, work->position);
        else if (work->type == FILL)
            memset(work->to, 0, work->bytes);
        else if (work->type == COPY)
            memcpy(work->to, work->from, work->bytes);
        else
            run_kernel(work);
        stream->queue.first = work->next;
        destroy(work);
    }
}

int device_of_stream(cudaStream_t stream) {
    REQUIRE(stream && stream->is_open);
    return stream->queue.device;
}

void enqueue(cudaStream_t stream, const Work *work) {
    REQUIRE(capturing == (stream->capture != nullptr));
    append(stream->capture ? stream->capture : &stream->queue, work);
    stream->queued += !stream->capture;
    static unsigned seed = 1;
    cudaStream_t lucky = &streams[rand_r(&seed) % stream_count];
    if (rand_r(&seed) % 8 == 0)
        run_until(lucky, lucky->queued);
}

void finish_stream(cudaStream_t stream) {
    REQUIRE(!capturing && !stream->capture);
    run_until(stream, stream->queued);
}

/* A capture in thread-local mode restricts only its own thread. */
void finish_device(int device) {
    REQUIRE(!capturing);
    for (cudaStream_t stream = streams; stream < streams + stream_count; stream++)
        if (device == PINNED || stream->queue.device == device)
            run_until(stream, stream->queued);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    enter();
    REQUIRE(flags == cudaStreamNonBlocking && priority <= 0 && stream_count < MAX_STREAMS);
    *stream = &streams[stream_count++];
    **stream = (struct Stream){.queue.device = current, .is_open = true};
    runtime.objects++;
    return leave();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    enter();
    REQUIRE(device_of_stream(stream) == current);
    finish_stream(stream);
    stream->is_open = false;
    runtime.objects--;
    return leave();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    enter();
    REQUIRE(device_of_stream(stream) == current);
    finish_stream(stream);
    return leave();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    enter();
    REQUIRE(flags == cudaEventDisableTiming);
    if (runtime.gpus[current].error == cudaSuccess) {
        *event = create(sizeof **event);
        (*event)->device = current;
    }
    return leave();
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    enter();
    REQUIRE(event->device == current);
    destroy(event);
    return leave();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    enter();
    REQUIRE(event->device == current && device_of_stream(stream) == current && !stream->capture);
    event->stream = stream;
    event->position = stream->queued;
    return leave();
}

/* The event may be any device's. */
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    enter();
    REQUIRE(flags == 0 && device_of_stream(stream) == current && !stream->capture);
    REQUIRE(event->stream || runtime.gpus[event->device].error != cudaSuccess);
    if (event->stream)
        enqueue(stream, &(Work){WAIT, .other = event->stream, .position = event->position});
    return leave();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    enter();
    REQUIRE(event->device == current && !capturing);
    if (event->stream)
        run_until(event->stream, event->position);
    return leave();
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int mode) {
    enter();
    REQUIRE(mode == cudaStreamCaptureModeThreadLocal && device_of_stream(stream) == current && !stream->capture);
    if (runtime.gpus[current].error == cudaSuccess) {
        stream->capture = create(sizeof *stream->capture);
        stream->capture->device = current;
        capturing = true;
    }
    return leave();
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    enter();
    REQUIRE(capturing && stream->capture);
    *graph = stream->capture;
    stream->capture = nullptr;
    capturing = false;
    return leave();
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph, unsigned long long flags) {
    enter();
    REQUIRE(flags == 0 && graph->device == current);
    *ready = create(sizeof **ready);
    (*ready)->device = current;
    for (const Work *work = graph->first; work; work = work->next)
        append(*ready, work);
    return leave();
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    enter();
    REQUIRE(ready->device == current && device_of_stream(stream) == current);
    for (const Work *work = ready->first; work; work = work->next)
        enqueue(stream, work);
    runtime.graph_launches++;
    return leave();
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    enter();
    REQUIRE(graph->device == current);
    for (Work *work = graph->first, *next; work; work = next) {
        next = work->next;
        destroy(work);
    }
    destroy(graph);
    return leave();
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return cudaGraphDestroy(ready); }
